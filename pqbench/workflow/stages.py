"""What each rule of the Snakefile runs: python -m pqbench.workflow.stages LOG STAGE ARGUMENT...

Each stage imports its own work, so that measuring needs no plotting library and the reverse.
"""

import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from pqbench.errors import PqbenchError, VariantError
from pqbench.files import write_atomically
from pqbench.locks import own_machine, share_machine
from pqbench.terminal import clear_errors, say, with_progress
from pqbench.workflow.experiments import experiment, experiment_figures, findings_of, short_paper

if TYPE_CHECKING:
    from pqbench.records.provenance import Setup
    from pqbench.timing.toolchain import Toolchain
    from pqbench.workflow.study import Request


def _open_request(path: str) -> tuple["Request", "Toolchain"]:
    from pqbench.workflow.study import Request

    request = Request.model_validate_json(Path(path).read_bytes())
    return request, request.open_toolchain()


def build(request_file: str, position: str, output: str) -> str:
    from pqbench.builds.build import build

    request, toolchain = _open_request(request_file)
    variant = request.plan.variants[int(position)]
    builds = []
    # The verify stage reports a variant that does not build; the others go on.
    with suppress(VariantError):
        if not toolchain.cannot_run(variant):
            schemes = toolchain.schemes(variant, request.plan.schemes)
            builds = [build(toolchain.recipe(variant, scheme)) for scheme in schemes]
    commands = [" ".join(command) for built in builds for command in built.commands]
    write_atomically(Path(output), "".join(f"{command}\n" for command in commands))
    return f"Built {variant}" if builds else ""


def verify(request_file: str, position: str, output: str) -> str:
    from pqbench.cli.check import describe_verification

    request, toolchain = _open_request(request_file)
    variant = request.plan.variants[int(position)]
    verification = toolchain.verify(variant, request.plan.schemes)
    write_atomically(Path(output), verification.model_dump_json())
    return describe_verification(verification)


def measure(request_file: str, index_file: str, *verification_files: str) -> str:
    from pqbench.records import folder, store
    from pqbench.timing.fingerprint import fingerprint
    from pqbench.timing.runner import Campaign, make_setup
    from pqbench.timing.toolchain import Verification
    from pqbench.workflow.study import begun_setup

    request, toolchain = _open_request(request_file)
    data = Path(index_file).parent
    if fingerprint(toolchain, request.plan) != request.fingerprint:
        raise PqbenchError("The code changed while the study was building. Run it again.")
    with own_machine():
        setup = begun_setup(data, request)
        if setup is None:
            verifications = [
                Verification.model_validate_json(Path(f).read_bytes()) for f in verification_files
            ]
            if not any(verification.builds for verification in verifications):
                raise PqbenchError("No variant can be measured, for the reasons above.")
            setup = make_setup(toolchain, request.plan, verifications)
            folder.write_setup(data, setup)
        finished = [process for process, _ in store.read_processes(data)]
        if finished:
            say(f"Resuming: {len(finished)} finished processes are kept.")
        remaining = Campaign(toolchain, setup, finished).processes()
        for process, samples in with_progress(remaining, len(finished), setup.plan.processes):
            store.write_process(data, process, samples)
        if not folder.is_finished(data):
            _add_supplements(data, toolchain, setup)
            folder.finish(data)
    return f"Stored the samples in {data}"


def _add_supplements(data: Path, toolchain: "Toolchain", setup: "Setup") -> None:
    from pqbench.experiments.supplements import PRODUCERS, produce
    from pqbench.records import folder, store
    from pqbench.records.supplements import write_supplement

    failed = {skip.variant for process, _ in store.read_processes(data) for skip in process.failed}
    timed = tuple(build for build in setup.builds if build.variant not in failed)
    for name in PRODUCERS:
        if folder.supplement_file(data, name).exists():
            continue
        began = time.monotonic()
        supplement = produce(name, toolchain, setup.model_copy(update={"builds": timed}))
        write_supplement(data, name, supplement)
        if rows := len(supplement.table):
            say(f"Stored {name}: {rows} rows ({time.monotonic() - began:.0f} s)")
        for missing in supplement.missing:
            say(f"Not measured: {missing}")


def analyse(index_file: str, results_file: str) -> str:
    from pqbench.experiments.study.analysis import analyse
    from pqbench.records.store import load

    results = analyse(load(Path(index_file).parent))
    results.save(Path(results_file).parent)
    return f"Analysed {len(results.centres)} cells"


def figures(results_file: str, index_file: str, pgf: str) -> str:
    from pqbench.analysis.results import Results
    from pqbench.report.exhibits import write_exhibits

    results = Results.load(Path(results_file).parent)
    exhibits = write_exhibits(results, Path(index_file).parent, pgf=pgf == "True")
    return f"Made {sum(not exhibit.missing for exhibit in exhibits)} figures and tables"


def paper(results_file: str, index_file: str, source: str, *experiment_files: str) -> str:
    from pqbench.analysis.results import Results
    from pqbench.report.paper import write_sources

    results = Results.load(Path(results_file).parent)
    folders = (Path(index_file).parent, Path(source).parent)
    write_sources(results, *folders, experiments=findings_of(experiment_files))
    return "Wrote the paper"


def pdf(source: str) -> str:
    from pqbench.report.paper import compile_pdf

    if hint := compile_pdf(Path(source).parent):
        raise PqbenchError(hint)
    return "Set the PDF"


_STAGES: dict[str, Callable[..., str]] = {
    stage.__name__: stage
    for stage in (build, verify, analyse, figures, paper, pdf, experiment_figures, short_paper)
}
# These take the machine's lock themselves.
_MEASURING: dict[str, Callable[..., str]] = {"measure": measure, "experiment": experiment}


def main(log: str, stage: str, *arguments: str) -> None:
    began = time.monotonic()
    try:
        if stage in _MEASURING:
            outcome = _MEASURING[stage](*arguments)
        else:
            with share_machine():
                outcome = _STAGES[stage](*arguments)
    except (PqbenchError, OSError) as error:
        with suppress(OSError):
            Path(log).write_text(f"{error}\n")
        raise
    line = f"{outcome} ({time.monotonic() - began:.0f} s)"
    Path(log).write_text(f"{line}\n")
    if outcome:
        say(line)


if __name__ == "__main__":
    with clear_errors():
        main(*sys.argv[1:])
