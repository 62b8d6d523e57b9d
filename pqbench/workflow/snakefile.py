"""The Snakefile's logic, and `pqbench run`, which starts it."""

import json
import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from pqbench.errors import InputError, unknown_name
from pqbench.locks import hold_file
from pqbench.registry import STANDALONE, STUDY
from pqbench.report.index import index_name
from pqbench.report.tex import missing_tex
from pqbench.resources import PACKAGE, PAPER_TEMPLATES, PROFILES, SNAKEFILE
from pqbench.terminal import clear_errors, say
from pqbench.workflow.study import Study, Targets, find_study, find_targets, subfolder

# The start of every rule's command. -P keeps a folder named pqbench from shadowing ours.
STAGE = shlex.join([sys.executable, "-P", "-m", "pqbench.workflow.stages"])
# The experiment of each list of figures and tables.
INDEXES = {index_name(name): name for name in (STUDY, *STANDALONE)}
_held_until_exit = ExitStack()


@contextmanager
def _without_traceback() -> Iterator[None]:
    """Ends the program on a user's error at once, since Snakemake would add a traceback."""
    try:
        with clear_errors():
            yield
    except SystemExit as stop:
        os._exit(int(stop.code or 1))


def open_study(overrides: Mapping[str, Any]) -> Study:
    """The study of the working folder, under Snakemake's config."""
    with _without_traceback():
        study = find_study(Path(), overrides)
    if study.request is None:
        say(
            f"Using the samples in {study.data}, which are never measured again; a new name "
            f"makes a new run. The paper is in {study.paper}."
        )
    return study


def open_targets(study: Study, named: Callable[[], Collection[str]]) -> Callable[[], Targets]:
    """For input functions: Snakemake knows its targets only after it has read the Snakefile."""

    @cache
    def targets() -> Targets:
        with _without_traceback():
            return find_targets(study, named())

    return targets


def unmeasured(study: Study) -> dict[str, str]:
    """The experiments that have no finished run, by their subfolder of the study's data."""
    names = (name for name in (STUDY, *STANDALONE) if not study.samples(name).exists())
    return {subfolder(name): name for name in names}


def before_measuring(study: Study, targets: Targets, experiment: str) -> dict[str, list[Path]]:
    """The inputs of the measure rule. A standalone experiment builds its few variants itself.

    The study comes last, so that one that is stored has all that it was to have.
    """
    if experiment in STANDALONE or not study.request:
        return {"prepared": []}
    verified = map(study.verification, range(len(study.request.plan.variants)))
    return {
        "prepared": [study.request_file, *verified],
        "experiments": [study.samples(name) for name in targets.experiments],
    }


def claim(study: Study) -> None:
    """Stands in for Snakemake's lock, which a killed run would leave behind."""
    waiting = f"Waiting for another workflow on the run {study.name} to end..."
    _held_until_exit.enter_context(hold_file(study.work / "lock", waiting=waiting))


def analysis_code() -> list[Path]:
    """Inputs of the analyse rule, since Snakemake does not see an edit to an imported module."""
    files = _files("stats", "analysis", "records", "schemes", "experiments", "variants.py")
    draws = {"figures", "figures.py", "tables", "tables.py"}
    return [
        f for f in files if f.suffix == ".py" and draws.isdisjoint(f.relative_to(PACKAGE).parts)
    ]


def report_code() -> list[Path]:
    """Inputs of the rules that draw and write, for the same reason."""
    return [file for file in _files("report", "experiments") if file.suffix == ".py"]


def templates() -> list[Path]:
    """The paper's text: the study's, and each experiment's own."""
    return [file for file in _files(PAPER_TEMPLATES, "experiments") if file.suffix != ".py"]


def _files(*places: str | Path) -> list[Path]:
    paths = [PACKAGE / place for place in places]
    found = (file for path in paths for file in (path, *path.rglob("*")))
    return sorted(file for file in found if file.is_file() and file.suffix != ".pyc")


def papers(folder: Path) -> list[Path]:
    """The forms of a paper that this machine can make."""
    return [folder / "report.html", *([] if missing_tex() else [folder / "paper.pdf"])]


def launch(folder: Path, settings: Mapping[str, str | None], targets: Sequence[str] = ()) -> int:
    """Runs the workflow in `folder`, and returns the exit status."""
    overrides = {key: value for key, value in settings.items() if value is not None}
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Give --dir a folder.")
    for target in targets:
        if target not in STANDALONE:
            raise unknown_name("experiment", target, STANDALONE)
    find_targets(find_study(folder, overrides), targets, folder)
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="pqbench-") as scratch:
        # A file, since --config would read the name 007 as a number.
        settings_file = Path(scratch, "settings.json")
        settings_file.write_text(json.dumps(overrides))
        command = [
            *(sys.executable, "-P", "-m", "snakemake", "--snakefile", str(SNAKEFILE)),
            *("--workflow-profile", str(PROFILES / "default")),
            *("--cores", "4", "--configfile", str(settings_file), "--", *targets),
        ]
        return min(abs(subprocess.run(command, cwd=folder).returncode), 2)
