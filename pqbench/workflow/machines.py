"""`pqbench machines`: a paper from several stored runs."""

import warnings
from collections.abc import Sequence
from pathlib import Path
from string import ascii_uppercase

from pqbench.analysis.machines import Survey, survey
from pqbench.analysis.machines.machine import Machine, open_machine
from pqbench.config import Config
from pqbench.errors import InputError
from pqbench.locks import share_machine
from pqbench.records import folder as stored
from pqbench.records.provenance import Missing
from pqbench.records.store import load
from pqbench.report.machines import write_paper
from pqbench.report.machines.context import SurveyContext
from pqbench.report.paper.pdf import compile_pdf
from pqbench.report.paper.phrases import duration
from pqbench.report.selection import records
from pqbench.report.text import interval, times, to_plain
from pqbench.terminal import say
from pqbench.terminal_table import print_table
from pqbench.yaml_file import validate

MOST_MACHINES = len(ascii_uppercase)


def compare_machines(runs: Sequence[str], name: str, folder: Path) -> None:
    check_destination(name, folder)
    if not 2 <= len(runs) <= MOST_MACHINES:
        raise InputError(
            f"Give 2 to {MOST_MACHINES} runs, not {len(runs)}. "
            "`pqbench run --name NAME` writes the paper of one."
        )
    paths = [_find(run, folder) for run in runs]
    seen: dict[object, str] = {}
    for run, path in zip(runs, paths, strict=True):
        stored.read_setup(path)
        # A copy has the same checksums.
        identity = (path / stored.INDEX).read_text() if stored.is_finished(path) else path.resolve()
        if identity in seen:
            raise InputError(f"{seen[identity]} and {run} are the same run. Give each once.")
        seen[identity] = run
    publish(paths, name, folder)


def check_destination(name: str, folder: Path) -> None:
    if validate(Config, {"run": name}, "name").run is None:
        raise InputError(f"{name!r} cannot name the paper. Give --name a word, such as machines.")
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Give --dir a folder.")
    if (folder / "data" / name).exists():
        raise InputError(
            f"{name} is the name of a run, whose figures and paper this would replace. "
            "Choose another --name."
        )


def publish(
    paths: Sequence[Path], name: str, folder: Path, missing: Sequence[Missing] = ()
) -> None:
    """Writes the paper, and says what it found and where it is."""
    figures, paper = folder / "figures" / name, folder / "paper" / "build" / name
    with share_machine():
        found = survey(list(map(_open, paths, ascii_uppercase, _names(paths))), missing)
        write_paper(found, figures, paper)
        no_pdf = compile_pdf(paper)
    _show(found)
    say(f"\nFigures  {figures.absolute()}\nReport   {(paper / 'report.html').absolute()}")
    say(f"Paper    {(paper / ('paper.tex' if no_pdf else 'paper.pdf')).absolute()}")
    if no_pdf:
        say(no_pdf)


def _find(run: str, folder: Path) -> Path:
    """A run's folder, or its name under data/."""
    named = folder / "data" / run
    return named if not (Path(run) / stored.SETUP).exists() and named.is_dir() else Path(run)


def _names(paths: Sequence[Path]) -> list[str]:
    """Each folder's name, with as many of its parents as tell it from the others."""
    parts = [path.resolve().parts for path in paths]

    def name(own: tuple[str, ...]) -> str:
        ends = (own[-depth:] for depth in range(1, len(own)))
        unique = (end for end in ends if sum(other[-len(end) :] == end for other in parts) == 1)
        return Path(*next(unique, own)).as_posix()

    return list(map(name, parts))


def _open(path: Path, label: str, name: str) -> Machine:
    with warnings.catch_warnings():
        # The paper says so, and so does the line below.
        warnings.filterwarnings("ignore", ".* is unfinished")
        machine = open_machine(load(path), label, name)
    done = machine.setup.plan.progress(len(machine.processes))
    state = "" if machine.is_whole else f", unfinished: {done}"
    say(f"{label}: {name}, on {machine.setup.host.cpu}{state}")
    return machine


def _show(found: Survey) -> None:
    facts = SurveyContext(found)
    if found.best.empty:
        lack = (
            "other run has an operation in common" if found.machines[1:] else "other run finished"
        )
        say(f"There are no ratios between machines: no {lack}.")
        return
    headers = ["Machine", "Scheme", "Operation", f"Best on {facts.first}", "Its best"]
    rows = (
        [
            *(row[c] for c in ("machine", "scheme", "operation", "baseline_variant", "variant")),
            *(duration(row["baseline_seconds"]), duration(row["seconds"])),
            *(times(row["speedup"]), interval(row["low"], row["high"]), row["verdict"]),
        ]
        for row in records(found.best[found.best["headline"]])
    )
    numbers = [f"Time on {facts.first}", "Its time", "Ratio", "95% CI", "Verdict"]
    print_table([*headers, *numbers], rows, left=len(headers))
    for row in facts.rows("best_means"):
        say(f"{to_plain(facts.ratio(row))}.")
    also = ", ".join(dict.fromkeys(found.differences["property"]))
    say(
        "Warning: the runs are unpaired, so a ratio also holds any change of clock or load."
        + (f" They differ in: {also}." if also else "")
    )
