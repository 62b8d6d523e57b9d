"""What each rule of the Snakefile runs.

    python -m pqbench.workflow.stages LOG OUTPUT STAGE ARGUMENT...

Each stage returns a line for the log. It imports its own work, so that measuring needs no plotting
library, and reporting no compiler.
"""

import json
import sys
import time
from collections.abc import Callable
from contextlib import nullcontext, suppress
from functools import partial
from pathlib import Path

from pqbench.errors import PqbenchError
from pqbench.files import write_atomically
from pqbench.locks import share_machine
from pqbench.resources import PAPER_TEMPLATES
from pqbench.terminal import Progress, clear_errors, exit_when_terminated, say, show_status
from pqbench.workflow.progress import Steps

# A file in work/<run>/, which says that a stage ended with the exit status of a failed check.
CHECK_FAILED = "check-failed"


def verify(request_file: str, position: str, output: str) -> str:
    """Compiles one variant of the study into the cache, and checks its answers."""
    from pqbench.workflow.request import Request

    request = Request.read(request_file)
    variant = request.plan.variants[int(position)]
    verification = request.open_toolchain().verify(variant, request.plan.schemes)
    write_atomically(Path(output), verification.model_dump_json())
    return str(verification)


def measure(
    name: str, settings: str, index_file: str, stamp: str, request_file: str = "", *verified: str
) -> str:
    """Measures one experiment. The study's variants come with their request, and verified."""
    from pqbench.analysis.precision import widest_half_width
    from pqbench.config import Config
    from pqbench.experiments.measuring import measure
    from pqbench.timing.fingerprint import fingerprint
    from pqbench.timing.runner import Runner
    from pqbench.timing.toolchain import Toolchain, Verification
    from pqbench.workflow.request import Request
    from pqbench.workflow.stamps import write_stamp

    config, folder = Config.model_validate_json(settings), Path(index_file).parent
    request = Request.read(request_file) if request_file else None
    toolchain = request.open_toolchain() if request else Toolchain(config.compiler)
    if request and fingerprint(toolchain, request.plan) != request.fingerprint:
        raise PqbenchError("The code changed while the study was building. Run it again.")
    verifications = [Verification.model_validate_json(Path(f).read_bytes()) for f in verified]
    try:
        measure(name, Runner(folder, config, toolchain, verifications, widest_half_width))
    except Exception:
        # What stopped the run may have failed these checks too, so the next attempt repeats them.
        for file, verification in zip(verified, verifications, strict=True):
            if verification.skipped:
                Path(file).unlink(missing_ok=True)
        raise
    write_stamp(Path(stamp), [Path(index_file)])
    return f"Stored the samples in {folder}"


def analyse(index_file: str, results_file: str) -> str:
    """From an experiment's samples to its results, whose folder has the experiment's name."""
    from pqbench.experiments.reporting import analyse
    from pqbench.records.store import load

    folder = Path(results_file).parent
    results = analyse(folder.name, load(Path(index_file).parent))
    results.save(folder)
    # The report lists all that is missing; here is only what the user can do something about.
    curable = [missing for missing in results.missing if missing.cure]
    for missing in curable:
        say(f"Not measured in {folder.name}: {missing}")
    if curable:
        say("A stored run never changes: after following a hint, measure under a new name.")
    return f"Analysed {folder.name}"


def figures(results_file: str, index_file: str, settings: str) -> str:
    """From an experiment's results to its figures and tables."""
    from pqbench.analysis.results import Results
    from pqbench.experiments.reporting import write_figures

    folder = Path(results_file).parent
    made = write_figures(
        folder.name, Results.load(folder), Path(index_file).parent, **json.loads(settings)
    )
    return f"Made {sum(not each.missing for each in made)} figures and tables of {folder.name}"


def paper(figures_folder: str, source: str, settings: str, *results_files: str) -> str:
    """From the results of some experiments to paper.tex and report.html."""
    from pqbench.analysis.results import Results
    from pqbench.experiments.reporting import write_paper

    folders = [Path(file).parent for file in results_files]
    results = {folder.name: Results.load(folder) for folder in folders}
    own = json.loads(settings)
    templates = Path(own.pop("templates") or PAPER_TEMPLATES)
    write_paper(results, Path(figures_folder), Path(source).parent, templates, **own)
    return f"Wrote {source}"


def pdf(source: str) -> str:
    """From a LaTeX source to its PDF."""
    from pqbench.report.paper.pdf import compile_pdf

    if hint := compile_pdf(Path(source).parent, Path(source).stem):
        raise PqbenchError(hint)
    return f"Set {Path(source).stem}.pdf"


_STAGES: dict[str, Callable[..., str]] = {
    stage.__name__: stage for stage in (verify, measure, analyse, figures, paper, pdf)
}


def main(log: str, output: str, name: str, *arguments: str) -> None:
    stage, began, work = _STAGES[name], time.monotonic(), Path(*Path(log).parts[:2])
    steps = Steps.read(work) or Steps(began=0, steps=())
    Progress.wording = partial(steps.line, Path(output))
    if stage is measure:
        show_status(steps.line(Path(output), "preparing"))
    try:
        # The runner takes the machine's lock itself.
        with nullcontext() if stage is measure else share_machine():
            outcome = stage(*arguments)
    except (PqbenchError, OSError, MemoryError) as error:
        with suppress(OSError):
            write_atomically(Path(log), f"{error}\n")
            if isinstance(error, PqbenchError) and error.exit_status == PqbenchError.exit_status:
                (work / CHECK_FAILED).touch()
        raise
    line = f"{outcome} ({time.monotonic() - began:.0f} s)"
    write_atomically(Path(log), f"{line}\n")
    if stage is verify and ": passed" not in outcome:
        say(outcome)
    elif outcome:
        # A variant's list of schemes would push the time left off the line.
        show_status(steps.line(Path(output), outcome.partition(", ")[0]))


if __name__ == "__main__":
    exit_when_terminated()
    with clear_errors():
        main(*sys.argv[1:])
