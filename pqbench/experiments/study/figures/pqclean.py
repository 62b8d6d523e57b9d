"""Tables of PQClean's code: beside the published study, on the ladder, and as a yardstick."""

import pandas as pd

from pqbench.analysis.comparisons import between
from pqbench.analysis.results import Results
from pqbench.analysis.variants import AVX2, PQCLEAN
from pqbench.errors import Unavailable
from pqbench.experiments.study.analysis.pairs import (
    PQCLEAN_SIMD,
    SHARED_STEPS,
    yardstick_operations,
)
from pqbench.report import grid, selection
from pqbench.report.selection import Record, keyed, names, where
from pqbench.report.table import Cell, Row, Section, Table
from pqbench.report.text import code, literal, times


def close_replication(results: Results) -> Table:
    reason = selection.why_not_compared(results, *PQCLEAN_SIMD)
    theirs = selection.require(results.close_replication, reason)
    ours = keyed(results.replication, "scheme", "operation")

    def our_speedup(row: Record) -> str:
        found = ours.get((row["scheme"], row["operation"]))
        return times(found["speedup"]) if found else grid.ABSENT

    cells: grid.CellMakers = {
        "Study": lambda row: f"{row['published']}×",
        "PQClean": grid.noted_ratio,
        "95% CI": grid.bounds,
    }
    columns, rows = grid.by_scheme(theirs, {**cells, "Ours": our_speedup} if ours else cells)
    caption = (
        f"The published speedups, and those of {code(PQCLEAN_SIMD[1])} over "
        f"{code(PQCLEAN_SIMD[0])} on this machine, with their 95% intervals (CI)."
    )
    if ours:
        baseline, candidate = map(code, results.roster.as_published)
        caption += f" “Ours” is {candidate} over {baseline}."
    return Table(caption, columns, rows, pd.concat([theirs, results.replication]))


def ladder(results: Results) -> Table:
    compared = where(results.comparisons, operation=selection.family(results).main_operations)
    blocks = {
        (a, b): between(compared, (PQCLEAN[a], PQCLEAN[b])).assign(step=f"`{a}` to `{b}`")
        for a, b in SHARED_STEPS
    }
    blocks = {pair: block for pair, block in blocks.items() if len(block)}
    if not blocks:
        raise Unavailable("the run measures no two neighbours on PQClean's ladder")
    theirs = pd.concat(blocks.values())
    scheme = selection.lead_scheme(theirs)
    theirs = where(theirs, scheme=scheme)
    last = results.roster.as_published[1]
    ours = pd.concat(
        between(compared, (a, last if b == AVX2 else b)).assign(step=f"`{a}` to `{b}`")
        for a, b in blocks
    )
    ours = where(ours, scheme=scheme)
    found = keyed(ours, "operation", "step")

    def our_speedup(row: Record) -> str:
        own = found.get((row["operation"], row["step"]))
        return grid.ratio(own) if own else grid.ABSENT

    def their_speedup(row: Record) -> Cell:
        """Every rung has the same notes, so they go unnamed and share a footnote."""
        notes = results.roster.cautions(scheme, row["operation"], row["baseline"], "PQClean")
        return Cell(grid.ratio(row), tuple(map(literal, notes)))

    cells: grid.CellMakers = {"PQClean": their_speedup, "Ours": our_speedup}
    steps = names(theirs, "step")
    rows = grid.operation_rows(theirs, "step", steps, cells)
    caption = (
        f"Speedup of each step of the ladder in {literal(scheme)}, on PQClean's code and on ours. "
        "The CSV file has the intervals and the warnings."
    )
    if last != AVX2:
        caption += f" Our AVX2 code here is {code(last)}."
    columns = grid.grouped_columns(steps, list(cells))
    return Table(caption, columns, rows, pd.concat([theirs, ours]).drop(columns="step"))


def yardsticks(results: Results) -> Table:
    blocks = {
        pair: where(between(results.comparisons, pair), operation=operations)
        for pair, operations in yardstick_operations(selection.family(results)).items()
    }
    reason = "the run measures none of our operations beside PQClean's"
    data = selection.require(pd.concat(blocks.values()), reason)
    schemes = names(data, "scheme")
    cells: grid.CellMakers = {"Time ratio": grid.noted_ratio, "95% CI": grid.bounds}
    rows: list[Row] = []
    for (ours, theirs), block in blocks.items():
        if len(block):
            rows.append(Section(f"Time of {code(ours)} over time of {code(theirs)}"))
            rows += grid.operation_rows(block, "scheme", schemes, cells)
    columns = grid.grouped_columns(list(map(grid.scheme_cell, schemes)), list(cells))
    caption = (
        "Our time over PQClean's, with its paired 95% interval (CI): above one, ours takes longer."
    )
    return Table(caption, columns, rows, data)
