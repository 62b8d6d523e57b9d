"""The Snakefile's logic, and `pqbench run`, which starts it."""

import errno
import json
import logging
import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from itertools import compress, takewhile
from pathlib import Path
from typing import Any, NoReturn

import psutil

from pqbench.errors import InputError, MachineError, PqbenchError, unknown_name
from pqbench.files import write_atomically
from pqbench.locks import hold_file
from pqbench.processes import raise_if_killed
from pqbench.registry import STANDALONE, STUDY
from pqbench.report.index import index_name
from pqbench.report.tex import missing_tex
from pqbench.resources import PROFILES, SNAKEFILE
from pqbench.terminal import clear_errors, exit_when_terminated, say
from pqbench.workflow.progress import Step, Steps
from pqbench.workflow.stages import CHECK_FAILED
from pqbench.workflow.stamps import refresh_stamps
from pqbench.workflow.study import Study, Targets, find_study, find_targets, subfolder

# The start of every rule's command. -P keeps a folder named pqbench from shadowing ours.
STAGE = shlex.join([sys.executable, "-P", "-m", "pqbench.workflow.stages"])
# The experiment of each list of figures and tables.
INDEXES = {index_name(name): name for name in (STUDY, *STANDALONE)}
_SECONDS_TO_TIDY_UP = 5
# What Snakemake says of its own scheduling, however quiet it is told to be.
_CHATTER = re.compile(
    r"Select jobs|Execute \d+ jobs|Building DAG|Using shell|Provided |Rules cl|Complete log|Elapsed"
)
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
    # On a full disk, each line of Snakemake's log would bring a traceback.
    logging.raiseExceptions = False
    logging.getLogger("snakemake.logging").addFilter(
        lambda record: not _CHATTER.match(str(record.msg))
    )
    with _without_traceback():
        study = find_study(Path(), overrides)
        refresh_stamps(study)
    if study.request is None:
        paper = study.paper if study.samples(STUDY).exists() else study.short_paper
        say(
            f"Using the samples in {study.data}, which are never measured again; a new name "
            f"makes a new run. The paper is in {paper}."
        )
    return study


def open_targets(study: Study, named: Callable[[], Collection[str]]) -> Callable[[], Targets]:
    """For input functions: Snakemake knows its targets only after it has read the Snakefile."""

    @cache
    def targets() -> Targets:
        with _without_traceback():
            found = find_targets(study, named())
        for name in STANDALONE:
            if name in named() and study.samples(name).exists():
                say(
                    f"{study.samples(name).parent} is stored, and is never measured again. To add "
                    f"what it lists as not measured, follow the hint and use a new name: "
                    f"pqbench run {name} --name NEW"
                )
        return found

    return targets


def unmeasured(study: Study) -> dict[str, str]:
    """The experiments that have no finished run, by their subfolder of the study's data."""
    possible = (STUDY, *STANDALONE) if study.request else STANDALONE
    names = (name for name in possible if not study.samples(name).exists())
    return {subfolder(name): name for name in names}


def before_measuring(study: Study, targets: Targets, experiment: str) -> dict[str, list[Path]]:
    """The inputs of the measure rule.

    The study comes last, so that one that is stored has all that it was to have. Its variants are
    built first, side by side, and the standalone experiments find theirs in the cache.
    """
    before = takewhile(lambda name: name != experiment, targets.experiments)
    earlier = [study.samples(name) for name in before]
    if not study.request or not targets.has_paper:
        return {"prepared": [], "earlier": earlier}
    verified = [study.verification(at) for at in range(len(study.request.plan.variants))]
    if experiment in STANDALONE:
        return {"prepared": [], "earlier": [*verified, *earlier]}
    return {"prepared": [study.request_file, *verified], "earlier": earlier}


def claim(study: Study) -> None:
    """Stands in for Snakemake's lock, which a killed run would leave behind."""
    waiting = f"Waiting for another workflow on the run {study.name} to end..."
    _held_until_exit.enter_context(hold_file(study.work / "lock", waiting=waiting))
    (study.work / CHECK_FAILED).unlink(missing_ok=True)


def fail(study: Study) -> NoReturn:
    """Ends a workflow in which a stage failed, with our exit status: Snakemake's is always 1."""
    os._exit(_status_of_failure(study.work))


def _status_of_failure(work: Path) -> int:
    # A fault of the machine is the default, since it may leave no room to write anything.
    return (PqbenchError if (work / CHECK_FAILED).exists() else MachineError).exit_status


def document_folders(study: Study) -> list[tuple[str, Path, tuple[str, ...]]]:
    """For the study's paper and for the short one: its rule, its folder and its LaTeX documents."""
    return [
        ("paper", study.paper, ("paper", "supplement")),
        ("short_paper", study.short_paper, ("paper",)),
    ]


def before_writing(
    study: Study, targets: Callable[[], Targets], folder: Path, _wildcards: object
) -> dict[str, list[Path]]:
    """The inputs of the paper in a folder."""
    shown = targets().shown(short=folder == study.short_paper)
    return {
        "results": [study.results(name) for name in shown],
        "figures": [study.index(name) for name in shown],
        "stamps": [study.stamp(name) for name in ("report", "text", *STANDALONE)],
    }


def figure_settings(study: Study) -> str:
    return json.dumps({"pgf": study.config.pgf, "width": study.config.figure_width})


def paper_settings(study: Study) -> str:
    return study.config.model_dump_json(include={"title", "authors", "templates"})


def wanted(study: Study, targets: Targets) -> list[Path]:
    """What a target stands for. It names the samples too, or else deleted ones go unnoticed."""
    samples = map(study.samples, targets.shown(short=not targets.has_paper))
    return [*samples, *_papers(study, targets)]


def _papers(study: Study, targets: Targets) -> Iterator[Path]:
    """Each paper that the run has, in the forms that this machine can make."""
    has = (targets.has_paper, targets.experiments)
    for _, folder, documents in compress(document_folders(study), has):
        yield folder / "report.html"
        if not missing_tex():
            yield from (folder / f"{name}.pdf" for name in documents)


def begin_progress(study: Study, targets: Targets) -> None:
    """Lists the steps ahead for the stages, which show where they are among them."""
    shown = targets.shown(short=not targets.has_paper)
    to_measure = [
        name
        for name in (*targets.experiments, STUDY)
        if name in shown and not study.samples(name).exists()
    ]
    steps, seconds = [], dict.fromkeys(to_measure, 40.0)
    if study.request and STUDY in to_measure:
        plan = study.request.plan
        files = map(study.verification, range(len(plan.variants)))
        unmade = [file for file in files if not file.exists()]
        steps.append(Step(title="Building", outputs=dict.fromkeys(unmade, 1.1 * len(plan.schemes))))
        sampling = 0.15 * min(plan.processes, 24) * len(plan.variants) * len(plan.schemes)
        seconds[STUDY] = 10 + 1.5 * min(sampling, plan.max_time or sampling)
    steps += [
        Step(title=f"Measuring {name}", outputs={study.samples(name): seconds[name]})
        for name in to_measure
    ]
    usual = {
        file: 15.0 if name == STUDY else 2.0
        for name in shown
        for file in (study.results(name), study.index(name))
    }
    steps.append(Step(title="Analysing", outputs=usual))
    steps.append(Step(title="Writing", outputs=dict.fromkeys(_papers(study, targets), 3.0)))
    Steps.begin(steps, study.work)


def launch(folder: Path, settings: Mapping[str, str | None], targets: Sequence[str] = ()) -> int:
    """Runs the workflow in `folder`, and returns the exit status."""
    overrides = {key: value for key, value in settings.items() if value is not None}
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Give --dir a folder.")
    for target in targets:
        if target not in STANDALONE:
            raise unknown_name("experiment", target, STANDALONE)
    study = find_study(folder, overrides)
    find_targets(study, targets, folder)
    _require_writable(folder / ".snakemake")
    exit_when_terminated()
    with tempfile.TemporaryDirectory(prefix="pqbench-") as scratch:
        # A file, since --config would read the name 007 as a number.
        settings_file = Path(scratch, "settings.json")
        settings_file.write_text(json.dumps(overrides))
        command = [
            *(sys.executable, "-P", "-m", "snakemake", "--snakefile", str(SNAKEFILE)),
            *("--workflow-profile", str(PROFILES / "default")),
            *("--cores", "4", "--configfile", str(settings_file), "--", *targets),
        ]
        with subprocess.Popen(command, cwd=folder) as snakemake:
            try:
                status = snakemake.wait()
            except BaseException:
                _stop(snakemake.pid)
                raise
    raise_if_killed(status, "Snakemake")
    return _status_of_failure(folder / study.work) if status == 1 else min(abs(status), 2)


def _require_writable(folder: Path) -> None:
    """Snakemake writes here before it reads the Snakefile, and would fail with a traceback."""
    probe = folder / "writable"
    try:
        write_atomically(probe, "yes")
        probe.unlink(missing_ok=True)
    except OSError as error:
        if error.errno not in (errno.EACCES, errno.EPERM, errno.EROFS):
            raise
        raise MachineError(
            f"{folder.absolute().parent} cannot be written to ({error.strerror}). "
            "Give --dir a folder for the outputs, with your config.yaml and any stored run."
        ) from error


def _stop(pid: int) -> None:
    """Ends Snakemake and its stages now. Asked to end, it would let a measurement finish first."""
    started = []
    with suppress(psutil.NoSuchProcess):
        snakemake = psutil.Process(pid)
        snakemake.suspend()
        try:
            started = snakemake.children(recursive=True)
        finally:
            snakemake.kill()
    for end in (psutil.Process.terminate, psutil.Process.kill):
        for process in started:
            with suppress(psutil.NoSuchProcess):
                end(process)
        deadline = time.monotonic() + _SECONDS_TO_TIDY_UP
        while any(map(_is_alive, started)) and time.monotonic() < deadline:
            time.sleep(0.05)


def _is_alive(process: psutil.Process) -> bool:
    """In a container, nothing may ever reap an orphan."""
    with suppress(psutil.NoSuchProcess):
        return bool(process.is_running() and process.status() != psutil.STATUS_ZOMBIE)
    return False
