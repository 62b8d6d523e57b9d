"""A run that pqbench stored."""

import warnings
from pathlib import Path

import numpy as np

from pqbench.analysis.cells import split_cells
from pqbench.comparison.readers.series import Format, Name, Omission, Reading, Series
from pqbench.records import folder as files
from pqbench.records import store
from pqbench.records.provenance import Build
from pqbench.schemes import describe

FORMAT = Format("pqbench", "Measure with 5 processes or more, as every profile does.")


def is_run(folder: Path) -> bool:
    """Whether it holds a run, or what is left of one, whose experiments are no repeats."""
    indexed = files.is_finished(folder) and (folder / files.SETUP).is_file()
    return indexed or bool(files.process_files(folder) or files.finished_experiments(folder))


def read(folder: Path) -> Reading:
    with warnings.catch_warnings(record=True) as unfinished:
        warnings.simplefilter("always", UserWarning)
        run = store.load(folder)
    setup = run.setup
    builds = {(build.scheme, build.variant): build for build in setup.builds}
    refused = {skip.variant: skip for skip in run.skipped}
    rate = setup.timer.rate_hz if run.unit == "ticks" else None
    series, cpu = [], setup.host.cpu
    for key, cell in split_cells(run).items():
        name, sizes = Name(*key), np.array([each.size for each in cell.processes.values()])
        notes = _notes(builds.get((name.scheme, name.variant)), name.operation)
        notes += (cell.warning,) if cell.warning else ()
        series.append(
            Series(
                name, FORMAT, run.unit, cell.pooled, sizes, notes=notes, rate_hz=rate, machine=cpu
            )
        )
    # Each variant's operations together.
    order = {
        Name(build.scheme, operation, build.variant): (at, index)
        for at, build in enumerate(setup.builds)
        for index, operation in enumerate(build.operations)
    }
    series.sort(key=lambda each: (order.get(each.name, (len(builds), 0)), each.name))
    omitted = [
        Omission(Name(variant=name), f"was skipped: {skip.reason}", skip.failed)
        for name, skip in refused.items()
    ]
    notes_of_run = [str(each.message) for each in unfinished if each.category is UserWarning]
    return Reading(series, omitted, notes_of_run)


def _notes(build: Build | None, operation: str) -> tuple[str, ...]:
    if build is None:
        return ()
    notes = []
    if operation in build.unchecked:
        notes.append(f"Unchecked: the answers of {build.variant} could not be judged.")
    if note := build.notes.get(operation, "").strip().rstrip("."):
        notes.append(f"In {build.variant}: {note}.")
    if operation in build.key_checks and describe(build.scheme, operation).is_plain:
        notes.append(f"{build.variant} checks the key in this call.")
    return tuple(notes)
