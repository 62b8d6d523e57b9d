"""Variants built again by another compiler or with more flags. They have tables of their own."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from pqbench.analysis.cells import distinct, split_cells
from pqbench.analysis.comparisons import comparable, compare_cells, with_cautions
from pqbench.analysis.overview import overview
from pqbench.analysis.results import table
from pqbench.analysis.variants import RunVariants
from pqbench.records.run import Run
from pqbench.variants import Platform


def bases(run: Run) -> dict[str, str]:
    """By rebuild. One whose base has no samples is an entrant like any other."""
    timed = {build.variant for build in run.setup.builds} - {skip.variant for skip in run.skipped}
    return {name: base for name, base in run.setup.plan.rebuilds.items() if {name, base} <= timed}


def without_rebuilds(run: Run) -> Run:
    """So that no league, ladder or claim depends on which compilers a machine has."""
    apart = list(bases(run))
    if not apart:
        return run
    return replace(run, raw=run.raw[~run.raw["variant"].isin(apart)].reset_index(drop=True))


def compare_rebuilds(run: Run) -> dict[str, pd.DataFrame]:
    """A row without a `finding` sets a rebuild against its base."""
    base_of = bases(run)
    involved = run.raw["variant"].isin([*base_of, *base_of.values()]).to_numpy()
    involved = involved & run.planned & ~run.marked("single")
    cells = comparable(split_cells(run, involved)) if base_of else {}
    roster, columns = RunVariants(run.setup, ()), ["baseline", "candidate", "change", "finding"]
    pairs = pd.DataFrame(_pairs(base_of, roster.platform), columns=columns).drop_duplicates()
    wanted = list(zip(pairs["baseline"], pairs["candidate"], strict=True))
    compared, means = [], []
    for scheme in distinct(key.scheme for key in cells if key.variant in base_of):
        within = {key: cell for key, cell in cells.items() if key.scheme == scheme}
        rows = with_cautions(compare_cells(within, wanted, run.setup), roster)
        compared.append(rows.merge(pairs))
        means.append(pairs.merge(overview(rows, within)).assign(scheme=scheme))
    parts = {"rebuilds": compared, "rebuild_means": means}
    return {name: table(name, pd.concat(found) if found else ()) for name, found in parts.items()}


def _pairs(base_of: dict[str, str], platform: Platform) -> Iterator[tuple[str, str, str, str]]:
    """Each with the change, which is the end of a rebuild's name, and the finding."""
    changes = {name: name.removeprefix(base) for name, base in base_of.items()}
    yield from ((base, name, changes[name], "") for name, base in base_of.items())
    for step in platform.findings:
        first, second, finding = step.baseline, step.candidate, step.isolates
        for change in distinct(changes.values()):
            if {first + change, second + change} <= base_of.keys():
                yield first, second, "", finding
                yield first + change, second + change, change, finding
