"""The study: build, verify, measure, analyse, figures, paper. See docs/configuration.md."""

from functools import partial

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
    document=f"paper|supplement|{study.short_paper.name}/paper",


onstart:
    snakefile.claim(study)
    snakefile.begin_progress(study, targets())


onsuccess:
    from pqbench.workflow.summary import summarise

    summarise(study, targets(), workflow.dag_settings.targets)


onerror:
    snakefile.fail(study)


rule all:
    input:
        lambda _: wanted(study, targets()),


for target in STANDALONE:

    rule:
        name: target
        input:
            lambda _: wanted(study, targets()),


if study.request:

    rule plan:
        output:
            study.request_file,
        params:
            request=lambda _: study.request.model_dump_json(),
        shell:
            "printf %s {params.request:q} > {output:q}"

    rule verify:
        input:
            request=rules.plan.output[0],
        output:
            study.verification("{variant}"),
        log:
            WORK / "logs/verify-{variant}.log",
        shell:
            "{STAGE} {log:q} {output:q} verify {input.request:q} {wildcards.variant} {output:q}"

    # The first variant is usually o0, whose check takes longest. Begun last, it would end alone.
    use rule verify as verify_first with:
        wildcard_constraints:
            variant="0",
        priority: 1

    ruleorder: verify_first > verify


# No rule makes a finished run, so no flag of Snakemake's can delete or redo it. Nor are the samples
# declared: Snakemake deletes a failed job's outputs. The stage holds a machine-wide lock that all
# others wait for, whatever --cores and --jobs say; the resource only keeps them from starting.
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
        priority: 1
        resources:
            machine=100,
        log:
            WORK / "logs/{folder}measure.log",
        shell:
            "{STAGE} {log:q} {output:q} measure {params.experiment} {params.settings:q} {output:q}"
            " {params.stamp:q} {input.prepared:q}"


rule analyse:
    input:
        samples=lambda w: study.samples(w.experiment),
        stamps=lambda w: [study.stamp(w.experiment), study.stamp("analysis")],
    output:
        study.results("{experiment}"),
    resources:
        machine=1,
    log:
        WORK / "logs/analyse-{experiment}.log",
    shell:
        "{STAGE} {log:q} {output:q} analyse {input.samples:q} {output:q}"


rule figures:
    input:
        results=lambda w: study.results(snakefile.INDEXES[w.index]),
        stamp=study.stamp("report"),
    output:
        study.figures / "{index}.json",
    params:
        settings=lambda _: snakefile.figure_settings(study),
    log:
        WORK / "logs/figures-{index}.log",
    shell:
        "{STAGE} {log:q} {output:q} figures {input.results:q} {output:q} {params.settings:q}"


# The study's paper comes with its supplement, and the short one on migration has none.
for rule_name, folder, documents in snakefile.document_folders(study):

    rule:
        name: rule_name
        input:
            unpack(partial(snakefile.before_writing, study, targets, folder)),
        output:
            sources=[folder / f"{name}.tex" for name in documents],
            report=folder / "report.html",
        params:
            figures=lambda _: study.figures,
            settings=lambda _: snakefile.paper_settings(study),
        log:
            WORK / f"logs/{rule_name}.log",
        shell:
            "{STAGE} {log:q} {output.report:q} paper {params.figures:q} {output.sources[0]:q}"
            " {params.settings:q} {input.results:q}"


rule pdf:
    input:
        study.paper / "{document}.tex",
    output:
        study.paper / "{document}.pdf",
    log:
        WORK / "logs/{document}-pdf.log",
    shell:
        "{STAGE} {log:q} {output:q} pdf {input:q}"
