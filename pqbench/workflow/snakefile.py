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
from pqbench.records.folder import finished_experiments
from pqbench.records.migration import EXPERIMENTS
from pqbench.report.tex import missing_tex
from pqbench.resources import PAPER_TEMPLATES, ROOT, SNAKEFILE
from pqbench.terminal import clear_errors, say
from pqbench.workflow.study import Study, find_study
from pqbench.workflow.targets import Agenda, draw_up

# The start of every rule's command. -P keeps a folder named pqbench from shadowing ours.
STAGE = shlex.join([sys.executable, "-P", "-m", "pqbench.workflow.stages"])
_PACKAGE = Path(__file__).resolve().parents[1]
_held_until_exit = ExitStack()


@contextmanager
def _without_traceback() -> Iterator[None]:
    """Snakemake would add one to any exception."""
    try:
        with clear_errors():
            yield
    except SystemExit as stop:
        os._exit(int(stop.code or 1))


def open_study(overrides: Mapping[str, Any]) -> Study:
    with _without_traceback():
        study = find_study(Path(), overrides)
    if study.request is None:
        say(
            f"Using the samples in {study.data}, which are never measured again; a new name "
            f"makes a new run. The paper is in {study.paper}."
        )
    return study


def open_agenda(study: Study, targets: Callable[[], Collection[str]]) -> Callable[[], Agenda]:
    """For input functions: Snakemake knows its targets only after it has read the Snakefile."""

    @cache
    def agenda() -> Agenda:
        with _without_traceback():
            return draw_up(study, targets())

    return agenda


def unmeasured(study: Study) -> list[str]:
    return [name for name in EXPERIMENTS if name not in finished_experiments(study.data)]


def claim(study: Study) -> None:
    """Stands in for Snakemake's lock, which a killed run would leave behind."""
    waiting = f"Waiting for another workflow on the run {study.name} to end..."
    _held_until_exit.enter_context(hold_file(study.work / "lock", waiting=waiting))


def code(*parts: str) -> list[str]:
    """Our source files for a rule's inputs: Snakemake does not see an edit to an import."""
    paths = (_PACKAGE / part for part in parts)
    return sorted(
        str(f) for path in paths for f in (path.rglob("*.py") if path.is_dir() else [path])
    )


def templates() -> list[str]:
    return sorted(str(path) for path in PAPER_TEMPLATES.rglob("*") if path.is_file())


def papers(folder: Path) -> list[Path]:
    return [folder / "report.html", *([] if missing_tex() else [folder / "paper.pdf"])]


def launch(folder: Path, settings: Mapping[str, str | None], targets: Sequence[str] = ()) -> int:
    """Runs the workflow in `folder`, and returns the exit status."""
    overrides = {key: value for key, value in settings.items() if value is not None}
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Give --dir a folder.")
    for target in targets:
        if target not in EXPERIMENTS:
            raise unknown_name("experiment", target, EXPERIMENTS)
    draw_up(find_study(folder, overrides), targets, folder)
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="pqbench-") as scratch:
        # A file, since --config would read the name 007 as a number.
        settings_file = Path(scratch, "settings.json")
        settings_file.write_text(json.dumps(overrides))
        command = [
            *(sys.executable, "-P", "-m", "snakemake", "--snakefile", str(SNAKEFILE)),
            *("--workflow-profile", str(ROOT / "profiles" / "default")),
            *("--cores", "4", "--configfile", str(settings_file), "--", *targets),
        ]
        return min(abs(subprocess.run(command, cwd=folder).returncode), 2)
