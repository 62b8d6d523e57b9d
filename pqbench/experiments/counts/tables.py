"""Tables of what the variants execute, and of how that explains their speedups."""

from collections.abc import Callable, Mapping

import pandas as pd

from pqbench.analysis.results import Results
from pqbench.experiments.counts import shown as counted
from pqbench.experiments.counts.analysis import PEER, WIDEST
from pqbench.report import grid
from pqbench.report.selection import Record, keyed, names, records, require, where
from pqbench.report.table import Cell, Column, Row, Section, Table
from pqbench.report.text import code, listing, literal, percent, significant, times
from pqbench.schemes import describe

_GROUPS = {"whole": "Whole calls", "arithmetic": "Arithmetic", "sampling": "Sampling"}
_FACTORS = {"speedup": "Speedup", "fewer": "Fewer", "quicker": "Quicker"}
_CHECKS = "The peer checks its key in this call, and ours does not."


def mechanism(results: Results) -> Table:
    reason = "the run has no speedup of a scheme whose two sides were counted"
    data = require(where(results.mechanism_means, group=list(_GROUPS)), reason)
    groups = [group for group in _GROUPS if group in names(data, "group")]
    rows: list[Row] = []
    for scheme in counted.shown_schemes(data):
        rows.append(Section(grid.scheme_cell(scheme)))
        found = keyed(where(data, scheme=scheme), "kind", "baseline", "candidate", "group")
        for kind, baseline, candidate in dict.fromkeys(key[:3] for key in found):
            means = (found.get((kind, baseline, candidate, group)) for group in groups)
            cells = (times(m[factor]) if m else grid.ABSENT for m in means for factor in _FACTORS)
            over = "fastest peer" if kind == PEER else grid.name_cell(baseline)
            rows.append([over, grid.name_cell(candidate), *cells])
    _, *grouped = grid.grouped_columns([_GROUPS[g] for g in groups], list(_FACTORS.values()))
    caption = (
        "Geometric means of the speedups, and of their factors: fewer retired instructions, and "
        "less time for each (“Quicker”). A factor below 1 is a loss. The CSV file has every scheme."
    )
    columns = [Column("From", left=True), Column("To", left=True), *grouped]
    return Table(caption, columns, rows, data)


def _whole(column: str) -> Callable[[Record], str]:
    return lambda row: f"{row[column]:,.0f}"


def _by_variant(
    results: Results, data: pd.DataFrame, cells: Mapping[str, Callable[[Record], str]], inputs: str
) -> tuple[list[Column], list[Row]]:
    rows: list[Row] = []
    for scheme, block in counted.calls_by_scheme(data).items():
        block = counted.main_call(block)
        call, number = block["operation"].iloc[0], int(block[inputs].iloc[0])
        plural = "s" * (number > 1)
        rows.append(Section(f"{code(call)} of {grid.scheme_cell(scheme)}, {number} input{plural}"))
        found = keyed(block, "variant")
        for variant in counted.variants(results, block):
            row = found[variant,]
            name = Cell(grid.name_cell(variant), (literal(row["note"]),) if row["note"] else ())
            rows.append([name, *(cell(row) for cell in cells.values())])
    return [Column("Variant", left=True), *map(Column, cells)], rows


def counts(results: Results) -> Table:
    cells = {
        "Instructions": _whole("retired_instructions"),
        "Time each": lambda row: significant(row["time_per_instruction"] * results.scale),
        "Branches": _whole("branches"),
        "Memory operands": _whole("memory_operands"),
        "Stack": _whole("stack_bytes"),
        "Code": _whole("code_bytes"),
    }
    caption = (
        "What one call executes, as means over the same inputs. “Time each” is the measured time "
        f"over the retired instructions, in {results.shown_unit}. Stack and code are in bytes. "
        "The CSV file has every operation and build that was counted."
    )
    return Table(caption, *_by_variant(results, results.counts, cells, "inputs"), results.counts)


def simulation(results: Results) -> Table:
    simulated = results.counts.dropna(subset="estimated_cycles")
    data = require(where(simulated, group=counted.CALLS), "Callgrind ran no whole call")

    def measured(row: Record) -> str:
        """Not where the time is a mean over other inputs than the few that were simulated."""
        is_mean = describe(row["scheme"], row["operation"]).centre == "mean"
        return grid.ABSENT if is_mean else significant(row["centre"] * results.scale)

    cells = {
        "I1 misses": _whole("simulated_i1_misses"),
        "D1 misses": _whole("simulated_d1_misses"),
        "LL misses": _whole("simulated_ll_misses"),
        "Mispredictions": _whole("simulated_branch_misses"),
        "Estimated cycles": lambda row: significant(row["estimated_cycles"]),
        "Measured": measured,
    }
    caption = (
        "Callgrind's simulation of one warm call: misses in the first-level instruction (I1) and "
        "data (D1) caches of 32 KiB, and in a last level (LL) of 8 MiB. Estimated cycles are an "
        "estimate and no measurement: 1 for each instruction or data access that hits the first "
        "level, 5 for the last, and 35 for memory. The measured time is in "
        f"{results.shown_unit}, and is left out for signing, which was timed on other messages."
    )
    return Table(caption, *_by_variant(results, data, cells, "simulated_inputs"), simulated)


def reductions(results: Results) -> Table:
    reason = f"the run does not count whole calls of both {code(WIDEST)} and PQClean or liboqs"
    data = require(results.reductions, reason)
    shares = (
        *("instructions", "published_instructions"),
        *("memory_operands", "published_memory_operands", "branches"),
    )
    rows: list[Row] = []
    for _, block in data.groupby(["scheme", "baseline"], sort=False):
        first = records(block)[0]
        rows.append(Section(f"{literal(first['scheme'])} against {code(first['baseline'])}"))
        for row in records(block):
            call = Cell(code(row["operation"]), (_CHECKS,) * row["baseline_checks_key"])
            rows.append([call, *(percent(row[share]) for share in shares)])
    columns = grid.grouped_columns(
        ["Instructions", "Memory operands"], ["Here", "Published"], "Call"
    )
    caption = (
        f"How much less {code(WIDEST)} executes than a peer, beside what PQMagic's authors "
        f"published for their own AVX-512 code on {listing(names(data, 'published_scheme'))}, "
        "against pq-crystals (which PQClean adapts) and liboqs. A negative figure is an "
        "increase."
    )
    return Table(caption, [*columns, Column("Here", group="Branches")], rows, data)
