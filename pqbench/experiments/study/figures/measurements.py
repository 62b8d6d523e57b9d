"""Tables of times and speedups, operation by operation."""

import math

import pandas as pd

from pqbench.analysis.comparisons import between
from pqbench.analysis.results import Results
from pqbench.report import grid, selection
from pqbench.report.selection import Record, names, where
from pqbench.report.table import Cell, Column, Row, Section, Table
from pqbench.report.text import MINUS, UNKNOWN, code, listing, significant
from pqbench.variants import BASELINE

_SIDES = ("Baseline", "Candidate")
_TIMES = ("centre", "low", "high")
_VERDICTS = {
    "slower": "Verdict: slower.",
    "same": "Verdict: same. The whole interval is within the threshold.",
    "inconclusive": "Verdict: inconclusive. Neither a difference nor sameness is established.",
    "untestable": "Verdict: untestable.",
}


def hand_simd(results: Results) -> Table:
    variant, data = selection.hand_written(results)
    columns, rows = grid.by_scheme(
        data,
        {
            "Speedup": _speedup,
            "95% CI": grid.bounds,
            "δ": lambda row: _fixed(row["cliffs_delta"], 2),
            "log p": lambda row: _fixed(row["log10_p"], 0 if row["log10_p"] < -9.95 else 1),
        },
    )
    caption = (
        f"Speedup of {code(variant)} over {code(BASELINE)}, with its 95% bootstrap interval over "
        "processes (CI). The verdict is “faster” unless a footnote gives another. Cliff's δ "
        "and the Mann-Whitney p, as its base-10 logarithm, are over the pooled samples: they "
        "describe, and do not decide."
    )
    return Table(caption, columns, rows, data)


def whole_calls(results: Results) -> Table:
    calls = selection.family(results).whole_calls
    reason = f"the run measures none of {listing(map(code, calls))}"
    centres = selection.require(where(results.centres, operation=calls), reason)
    compared = where(results.comparisons, baseline=BASELINE, operation=calls)
    speedups = selection.keyed(compared, "scheme", "operation", "candidate")
    found = selection.keyed(results.shown(centres, *_TIMES), "scheme", "operation", "variant")
    variants, unit = selection.featured(results, centres), results.shown_unit.split()[-1]
    columns = [Column("Call", left=True), Column("Variant", left=True)]
    columns += [Column(h, group="One call") for h in (unit, "95% CI", "µs", "per second")]
    if speedups:
        against = f"Against {code(BASELINE)}"
        columns += [Column(heading, group=against) for heading in ("Speedup", "95% CI")]
        columns.append(Column("Verdict", left=True, group=against))
    rows: list[Row] = []
    for scheme in names(centres, "scheme"):
        rows.append(Section(grid.scheme_cell(scheme)))
        for call in names(centres, "operation"):
            keys = [(scheme, call, v) for v in variants if (scheme, call, v) in found]
            for key in keys:
                label = grid.name_cell(call) if key == keys[0] else ""
                cells = [label, *_time_cells(found[key]), *_verdict_cells(speedups.get(key))]
                rows.append(cells[: len(columns)])
    caption = "Time of whole calls, with 95% bootstrap intervals over processes (CI)."
    if results.setup.cycles_source == "calibrated":
        caption += " Cycles are calibrated by a probe of the clock."
    if speedups:
        caption += (
            " Speedups are paired within processes, so their intervals do not follow from those "
            "of the times."
        )
    return Table(caption, columns, rows, _with_speedups(centres, compared))


def manifests(results: Results) -> Table:
    data = selection.manifest_rows(results)
    times = selection.keyed(
        results.shown(results.centres, *_TIMES), "scheme", "operation", "variant"
    )
    rows: list[Row] = []
    for pair in selection.pairs(data):
        rows.append(Section(f"{grid.name_cell(pair[1])} against {grid.name_cell(pair[0])}"))
        for row in selection.records(between(data, pair)):
            scheme, operation = row["scheme"], row["operation"]
            sides = [significant(times[scheme, operation, variant]["centre"]) for variant in pair]
            cell = [grid.scheme_cell(scheme), grid.name_cell(operation)]
            rows.append([*cell, *sides, *_verdict_cells(row)])
    columns = [Column("Scheme", left=True), Column("Operation", left=True)]
    columns += [Column(side, group=f"One call, in {results.shown_unit}") for side in _SIDES]
    columns += [Column("Speedup"), Column("95% CI"), Column("Verdict", left=True)]
    caption = (
        "The implementations that manifests describe. The speedup is the baseline's time over the "
        "candidate's, paired within processes, with its 95% bootstrap interval (CI)."
    )
    return Table(caption, columns, rows, data)


def all_operations(results: Results) -> Table:
    data = selection.require(results.centres, "the run has no samples")
    variants = selection.without_peers(results, data)
    shown = results.shown(where(data, variant=variants), *_TIMES)
    cells: grid.CellMakers = {"Time": _centre, "±%": _half_width}
    rows: list[Row] = []
    for scheme in names(shown, "scheme"):
        rows.append(Section(grid.scheme_cell(scheme)))
        rows += grid.operation_rows(where(shown, scheme=scheme), "variant", variants, cells)
    columns = grid.grouped_columns(list(map(grid.name_cell, variants)), list(cells))
    caption = (
        f"Time of one call in {results.shown_unit}, for every operation, with the half-width of "
        "its 95% bootstrap interval over processes as a percentage. These intervals include "
        "changes in the machine's speed between processes, which a paired speedup cancels."
    )
    if len(shown) < len(data):
        caption += " The CSV file adds any twins and peers."
    return Table(caption, columns, rows, data, long=True)


def _fixed(value: float, decimals: int) -> str:
    return f"{value:z,.{decimals}f}".replace("-", MINUS) if math.isfinite(value) else UNKNOWN


def _speedup(row: Record) -> Cell:
    verdict = [_VERDICTS[row["verdict"]]] if row["verdict"] != "faster" else []
    return Cell(grid.ratio(row), (*verdict, *grid.warnings(row)))


def _centre(row: Record) -> Cell:
    return Cell(significant(row["centre"]), grid.warnings(row))


def _half_width(row: Record) -> str:
    return grid.half_width(row["centre"], row["low"], row["high"])


def _time_cells(row: Record) -> list[Cell | str]:
    return [
        grid.name_cell(row["variant"]),
        _centre(row),
        grid.bounds(row),
        significant(row["seconds"] * 1e6),
        significant(row["per_second"]),
    ]


def _verdict_cells(row: Record | None) -> list[Cell | str]:
    if row is None:
        return [""] * 3
    verdict = Cell(row["verdict"], grid.warnings(row))
    return [grid.ratio(row), grid.bounds(row), verdict]


def _with_speedups(centres: pd.DataFrame, compared: pd.DataFrame) -> pd.DataFrame:
    keys = ["scheme", "operation", "variant"]
    wanted = [*keys, "baseline", "speedup", "low", "high", "verdict", "warnings"]
    speedups = compared.rename(columns={"candidate": "variant"})[wanted]
    return centres.merge(speedups, how="left", on=keys, suffixes=("", "_of_speedup"))
