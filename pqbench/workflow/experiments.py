"""The workflow's stages for the experiments on migration. See stages.py."""

from pathlib import Path
from typing import TYPE_CHECKING

from pqbench.locks import own_machine, share_machine
from pqbench.terminal import say, with_progress

if TYPE_CHECKING:
    from pqbench.experiments.migration.analysis import Findings


def experiment(settings: str, index_file: str) -> str:
    from pqbench.builds.implementations import resolve
    from pqbench.builds.rebuilds import Changes
    from pqbench.config import Config
    from pqbench.experiments.migration.conduct import Conductor

    config, folder = Config.model_validate_json(settings), Path(index_file).parent
    implementations = resolve(
        config.variants or (), changes=Changes(Path(), lambda: config.flag_sets)
    )
    with share_machine():
        conductor = Conductor(
            folder.name, config, [e for e in implementations if e.manifest], folder
        )
    with own_machine():
        done, wanted = conductor.begin()
        if wanted:
            say(f"The experiment {folder.name}" + f", resumed after {done} processes" * bool(done))
        for _ in with_progress(conductor.processes(), done, wanted):
            pass
        conductor.finish()
    return f"Stored the samples in {folder}"


def findings_of(index_files: tuple[str, ...]) -> dict[str, "Findings"]:
    """By experiment. Their analysis is too quick to be worth storing."""
    from pqbench.experiments.migration.analysis import analyse_experiment
    from pqbench.records.store import load

    folders = [Path(index_file).parent for index_file in index_files]
    return {folder.name: analyse_experiment(folder.name, load(folder)) for folder in folders}


def experiment_figures(index_file: str, output: str, pgf: str) -> str:
    from pqbench.experiments.migration.figures import write_experiment

    ((name, findings),) = findings_of((index_file,)).items()
    exhibits = write_experiment(name, findings, Path(output), pgf=pgf == "True")
    for missing in findings.missing:
        say(f"Not measured in {name}: {missing}")
    return f"Made {sum(not exhibit.missing for exhibit in exhibits)} figures and tables of {name}"


def short_paper(figures: str, source: str, *index_files: str) -> str:
    from pqbench.report.paper.sources import write_short_paper

    write_short_paper(findings_of(index_files), Path(figures), Path(source).parent)
    return "Wrote the paper on migration"
