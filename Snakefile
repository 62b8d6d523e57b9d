"""The study: build, verify, measure, analyse, figures, paper. See docs/configuration.md."""

from pqbench.registry import STANDALONE, STUDY
from pqbench.workflow import snakefile
from pqbench.workflow.snakefile import STAGE, wanted

study = snakefile.open_study(config)
targets = snakefile.open_targets(study, lambda: workflow.dag_settings.targets)
WORK = study.work


wildcard_constraints:
    variant=r"\d+",
    experiment="|".join([STUDY, *STANDALONE]),
    index="|".join(snakefile.INDEXES),
    paper=f"|{study.short_paper.name}/",


onstart:
    snakefile.claim(study)


onsuccess:
    from pqbench.workflow.summary import summarise

    summarise(study, targets())


onerror:
    snakefile.fail(study)


rule all:
    input:
        lambda _: wanted(study, targets(), short=False),


for target in STANDALONE:

    rule:
        name: target
        input:
            lambda _: wanted(study, targets(), short=True),


if study.request:

    rule plan:
        output:
            study.request_file,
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
            study.verification("{variant}"),
        log:
            WORK / "logs/verify-{variant}.log",
        shell:
            "{STAGE} {log:q} verify {input.request:q} {wildcards.variant} {output:q}"


# No rule makes a finished run, so no flag of Snakemake's can delete or redo it. Nor are the samples
# declared: Snakemake deletes a failed job's outputs. The stage holds a machine-wide lock that all
# others wait for, whatever --cores and --jobs say.
if unmeasured := snakefile.unmeasured(study):

    rule measure:
        input:
            unpack(lambda w: snakefile.before_measuring(study, targets(), unmeasured[w.folder])),
        output:
            study.data / "{folder}run.json",
        wildcard_constraints:
            # The study's own folder is "", and Snakemake would read that as no constraint.
            folder=f"(?:{'|'.join(unmeasured)})",
        params:
            experiment=lambda w: unmeasured[w.folder],
            settings=lambda _: study.config.model_dump_json(),
            stamp=lambda w: study.stamp(unmeasured[w.folder]),
        log:
            WORK / "logs/{folder}measure.log",
        shell:
            "{STAGE} {log:q} measure {params.experiment} {params.settings:q} {output:q}"
            " {params.stamp:q} {input.prepared:q}"


rule analyse:
    input:
        samples=lambda w: study.samples(w.experiment),
        stamps=lambda w: [study.stamp(w.experiment), study.stamp("analysis")],
    output:
        study.results("{experiment}"),
    log:
        WORK / "logs/analyse-{experiment}.log",
    shell:
        "{STAGE} {log:q} analyse {input.samples:q} {output:q}"


rule figures:
    input:
        results=lambda w: study.results(snakefile.INDEXES[w.index]),
        stamp=study.stamp("report"),
    output:
        study.figures / "{index}.json",
    params:
        pgf=study.config.pgf,
    log:
        WORK / "logs/figures-{index}.log",
    shell:
        "{STAGE} {log:q} figures {input.results:q} {output:q} {params.pgf}"


rule paper:
    input:
        results=lambda w: [study.results(name) for name in targets().shown(short=bool(w.paper))],
        figures=lambda w: [study.index(name) for name in targets().shown(short=bool(w.paper))],
        stamps=[study.stamp(name) for name in ("report", "text", *STANDALONE)],
    output:
        source=study.paper / "{paper}paper.tex",
        report=study.paper / "{paper}report.html",
    params:
        figures=lambda _: study.figures,
    log:
        WORK / "logs/{paper}paper.log",
    shell:
        "{STAGE} {log:q} paper {params.figures:q} {output.source:q} {input.results:q}"


rule pdf:
    input:
        source=rules.paper.output.source,
    output:
        study.paper / "{paper}paper.pdf",
    log:
        WORK / "logs/{paper}pdf.log",
    shell:
        "{STAGE} {log:q} pdf {input.source:q}"
