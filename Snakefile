"""The study: build, verify, measure, analyse, figures, paper. See docs/configuration.md."""

from pqbench.workflow.snakefile import STAGE, claim, code, open_agenda, open_study, papers
from pqbench.workflow.snakefile import templates, unmeasured
from pqbench.records.migration import EXPERIMENTS

study = open_study(config)
agenda = open_agenda(study, lambda: workflow.dag_settings.targets)
WORK = study.work
SAMPLES = study.data / "run.json"
RESULTS = WORK / "results/results.json"
EXHIBITS = study.figures / "exhibits.json"


def experiment_samples(_):
    return [study.data / name / "run.json" for name in agenda().experiments]


def experiment_exhibits(_):
    return [study.figures / f"{name}.json" for name in agenda().experiments]


wildcard_constraints:
    variant=r"\d+",
    experiment="|".join(EXPERIMENTS),


onstart:
    claim(study)


onsuccess:
    from pqbench.workflow.summary import summarise

    summarise(study, agenda())


rule all:
    input:
        papers(study.paper),


for target in EXPERIMENTS:

    rule:
        name: target
        input:
            study.data / target / "run.json",
            papers(study.short_paper),
            lambda _: papers(study.paper) if agenda().has_paper else [],


# A finished run has no rule that makes it, so no flag of Snakemake's can delete or redo it.
if unmeasured(study):

    rule experiment:
        output:
            study.data / "{experiment}/run.json",
        wildcard_constraints:
            experiment="|".join(unmeasured(study)),
        params:
            settings=lambda _: study.config.model_dump_json(),
        log:
            WORK / "logs/{experiment}.log",
        shell:
            "{STAGE} {log:q} experiment {params.settings:q} {output:q}"


if study.request:

    rule plan:
        output:
            WORK / "request.json",
        params:
            request=lambda _: study.request.model_dump_json(),
        shell:
            "printf %s {params.request:q} > {output:q}"

    rule build:
        input:
            request=rules.plan.output[0],
        output:
            WORK / "builds/{variant}.txt",
        log:
            WORK / "logs/build-{variant}.log",
        shell:
            "{STAGE} {log:q} build {input.request:q} {wildcards.variant} {output:q}"

    rule verify:
        input:
            request=rules.plan.output[0],
            build=rules.build.output[0],
        output:
            WORK / "verified/{variant}.json",
        log:
            WORK / "logs/verify-{variant}.log",
        shell:
            "{STAGE} {log:q} verify {input.request:q} {wildcards.variant} {output:q}"

    # The samples are not declared: Snakemake deletes a failed job's outputs. The stage holds a
    # machine-wide lock that all others wait for, whatever --cores and --jobs say.
    rule measure:
        input:
            request=rules.plan.output[0],
            verified=expand(rules.verify.output, variant=range(len(study.request.plan.variants))),
            # First, so that a study that is stored has all that it was to have.
            experiments=experiment_samples,
        output:
            SAMPLES,
        log:
            WORK / "logs/measure.log",
        shell:
            "{STAGE} {log:q} measure {input.request:q} {output:q} {input.verified:q}"


rule analyse:
    input:
        samples=SAMPLES,
        code=code("stats", "analysis", "experiments", "records", "schemes", "variants.py"),
    output:
        RESULTS,
    log:
        WORK / "logs/analyse.log",
    shell:
        "{STAGE} {log:q} analyse {input.samples:q} {output:q}"


rule figures:
    input:
        results=RESULTS,
        code=code("report", "experiments"),
    output:
        EXHIBITS,
    params:
        pgf=study.config.pgf,
    log:
        WORK / "logs/figures.log",
    shell:
        "{STAGE} {log:q} figures {input.results:q} {output:q} {params.pgf}"


rule experiment_figures:
    input:
        samples=study.data / "{experiment}/run.json",
        code=code("stats", "analysis", "records", "report", "variants.py"),
    output:
        study.figures / "{experiment}.json",
    params:
        pgf=study.config.pgf,
    log:
        WORK / "logs/{experiment}-figures.log",
    shell:
        "{STAGE} {log:q} experiment_figures {input.samples:q} {output:q} {params.pgf}"


rule paper:
    input:
        results=RESULTS,
        exhibits=EXHIBITS,
        experiments=experiment_samples,
        more_exhibits=experiment_exhibits,
        code=code("report") + templates(),
    output:
        source=study.paper / "paper.tex",
        report=study.paper / "report.html",
    log:
        WORK / "logs/paper.log",
    shell:
        "{STAGE} {log:q} paper {input.results:q} {input.exhibits:q} {output.source:q}"
        " {input.experiments:q}"


rule short_paper:
    input:
        experiments=experiment_samples,
        exhibits=experiment_exhibits,
        code=code("report") + templates(),
    output:
        source=study.short_paper / "paper.tex",
        report=study.short_paper / "report.html",
    params:
        figures=lambda _: study.figures,
    log:
        WORK / "logs/short-paper.log",
    shell:
        "{STAGE} {log:q} short_paper {params.figures:q} {output.source:q} {input.experiments:q}"


rule pdf:
    input:
        source=rules.paper.output.source,
    output:
        study.paper / "paper.pdf",
    log:
        WORK / "logs/pdf.log",
    shell:
        "{STAGE} {log:q} pdf {input.source:q}"


use rule pdf as short_pdf with:
    input:
        source=rules.short_paper.output.source,
    output:
        study.short_paper / "paper.pdf",
    log:
        WORK / "logs/short-pdf.log",
