"""Tables of Keccak's lanes: what they cost, what scheduling them gains, and what is left."""

import math

import pandas as pd

from pqbench.analysis.comparisons import between
from pqbench.analysis.results import Results
from pqbench.analysis.variants import BATCHED_KECCAK, LONE_KECCAK
from pqbench.errors import Unavailable
from pqbench.report import grid, selection
from pqbench.report.selection import Record, keyed, names, records, where
from pqbench.report.table import Column, Row, Section, Table
from pqbench.report.text import code, interval, literal, significant, times


def permutations(results: Results) -> Table:
    data = results.permutations
    batched = where(data, operation=BATCHED_KECCAK)
    selection.require(batched, f"the run does not measure {code(BATCHED_KECCAK)}")
    scheme = selection.lead_scheme(batched)
    found = keyed(
        results.shown(where(data, scheme=scheme), "centre", "low", "high", "per_lane"),
        "variant",
        "operation",
    )
    variants = selection.featured(results, where(batched, scheme=scheme))
    batches = {variant: found[variant, BATCHED_KECCAK] for variant in variants}

    def time_cells(row: Record | None) -> list[str]:
        if row is None:
            return [grid.ABSENT] * 2
        return [significant(row["centre"]), interval(row["low"], row["high"])]

    rows: list[Row] = [
        [
            grid.name_cell(variant),
            *time_cells(found.get((variant, LONE_KECCAK))),
            str(batch["lanes"]),
            *time_cells(batch),
            significant(batch["per_lane"]),
        ]
        for variant, batch in batches.items()
    ]
    columns = [Column("Variant", left=True)]
    columns += [Column(heading, group="One state") for heading in ("Time", "95% CI")]
    columns += [Column(h, group="All lanes") for h in ("Lanes", "Time", "95% CI", "Per lane")]
    caption = (
        f"Time of one Keccak permutation in {results.shown_unit}, of one state "
        f"({code(LONE_KECCAK)}) and "
        f"of all the variant's lanes ({code(BATCHED_KECCAK)}), with 95% intervals (CI), in the "
        f"library of {literal(scheme)}."
    )
    return Table(caption, columns, rows, data)


def scheduling(results: Results) -> Table:
    roster = results.roster
    titles = dict.fromkeys(roster.scheduling_pairs, "lane scheduling")
    titles |= dict.fromkeys(roster.width_pairs, "wider instructions")
    titles |= dict.fromkeys(roster.sha3_pairs, "the SHA3 instructions")
    family = selection.family(results)
    compared = where(results.comparisons, operation=family.whole_calls)
    blocks = {pair: block for pair in titles if len(block := between(compared, pair))}
    if not blocks:
        raise Unavailable("the run has whole calls of no two variants that differ in these alone")
    data = pd.concat(blocks.values())
    calls = names(data, "operation")
    means = keyed(where(results.overview, group=family.calls_group), "baseline", "candidate")
    cells: grid.CellMakers = {"Speedup": grid.noted_ratio, "95% CI": grid.bounds}
    rows: list[Row] = []
    for pair, block in blocks.items():
        mean = f"{times(means[pair]['geomean'])} {grid.bounds(means[pair])}"
        rows.append(Section(f"{code(pair[0])} to {code(pair[1])}: {titles[pair]}, mean {mean}"))
        rows += grid.named_rows(block, "scheme", "operation", calls, cells, grid.scheme_cell)
    columns = grid.grouped_columns(list(map(code, calls)), list(cells), "Scheme")
    has_wider = set(roster.width_pairs) & set(selection.pairs(data))
    wider = ", and from wider instructions with the scheduling held fixed" * bool(has_wider)
    caption = (
        f"Speedup of whole calls from lane scheduling with the kernels held fixed{wider}. Means "
        "are geometric, and intervals (CI) are 95%."
    )
    return Table(caption, columns, rows, data)


def floors(results: Results) -> Table:
    reason = f"the run measures no hand-written whole call together with {code(LONE_KECCAK)}"
    data = selection.require(results.floors, reason)
    variants = selection.in_plan_order(results, names(data, "variant"))
    cells: grid.CellMakers = {
        "Floor": lambda row: times(row["over_floor"]),
        "±%": lambda row: grid.half_width(row["over_floor"], row["floor_low"], row["floor_high"]),
        "Lanes": lambda row: grid.ABSENT if math.isnan(row["bound"]) else times(row["over_bound"]),
    }
    rows: list[Row] = []
    for scheme in names(data, "scheme"):
        block = where(data, scheme=scheme)
        counts = records(block.drop_duplicates("operation"))
        lines = grid.operation_rows(block, "variant", variants, cells)
        rows.append(Section(grid.scheme_cell(scheme)))
        rows += [
            [name, str(count["critical_path"]), str(count["permutations"]), *rest]
            for (name, *rest), count in zip(lines, counts, strict=True)
        ]
    call, *groups = grid.grouped_columns(list(map(code, variants)), list(cells), "Call")
    caption = (
        "Time of whole calls as multiples of what their Keccak permutations need. “Chain” is the "
        "longest run of permutations that depend on each other, and “All” counts them all. "
        f"“Floor” divides by the chain times the variant's {code(LONE_KECCAK)}, with the "
        "half-width of the paired 95% interval. “Lanes” divides by the fewest full batches that "
        f"hold them all, times its {code(BATCHED_KECCAK)}. The smaller multiple is the tighter "
        "limit. The CSV file has the times."
    )
    return Table(caption, [call, Column("Chain"), Column("All"), *groups], rows, data)
