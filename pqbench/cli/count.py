"""`pqbench count`: counting what calls execute, here or under qemu, and printing the counts."""

import json
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from pqbench.builds.implementations import Implementation, resolve
from pqbench.builds.revisions import at_revisions
from pqbench.builds.selection import SchemeOperation, choose_cells
from pqbench.cli.check import with_emulation_hint
from pqbench.cli.functions import describe_functions
from pqbench.errors import InputError, VariantError
from pqbench.inspection.counts import SIMULATION, CountRequest, count
from pqbench.inspection.counts.arm import COUNTING_CPU, EMULATION, Countable, count_emulated
from pqbench.inspection.emulation.emulator import Emulator, arm_variants
from pqbench.records.counts import CLASSES, WIDTHS
from pqbench.records.provenance import Skipped
from pqbench.records.supplements import Supplement
from pqbench.report.text import percent
from pqbench.terminal import say
from pqbench.terminal_table import print_table
from pqbench.timing.toolchain import Toolchain
from pqbench.workflow.comparison import with_needed_symbols

Row = Mapping[Any, Any]
_Wanted = dict[str, list[str]]
_Counted = tuple[Supplement, list[Skipped]]
_EMULATED = (
    "64-bit Arm, under emulation: instructions are counted, and nothing is timed.\n"
    "{emulator}, CPU {cpu}; built by {compiler}"
)
_HAS_NONE = "it has none of these operations"
_EXPLAINED_ROWS, _EXPLAINED_FUNCTIONS = 2, 5
_NAMES = ("scheme", "operation", "variant")
_EXACT = (
    *("instructions", "retired_instructions", "branches", "memory_operands"),
    *("stack_bytes", "code_bytes", "inputs"),
)
_SIMULATED = {
    "simulated_i1_misses": "I1 misses",
    "simulated_d1_misses": "D1 misses",
    "simulated_ll_misses": "LL misses",
    "simulated_branch_misses": "branch misses",
    "estimated_cycles": "cycles (an estimate)",
}


def count_variants(
    variants: list[str],
    schemes: list[str],
    operations: list[str],
    as_json: bool,
    emulate: bool,
    by_function: bool = False,
    revisions: Sequence[str] | None = None,
) -> int:
    if emulate and (by_function or revisions):
        raise InputError("--by-function and --revisions are for this machine. Leave out --emulate.")
    if revisions and len(variants) != 1:
        raise InputError("Name one manifest, as in: pqbench count DIR --revisions main HEAD")
    resolved: Iterable[Implementation]
    if revisions:
        resolved, remarks = at_revisions(variants[0], revisions, same_manifest=None)
    else:
        resolved = map(Implementation, arm_variants(variants)) if emulate else resolve(variants)
        remarks = []
    implementations = list({each.name: each for each in resolved}.values())
    cells, warnings = choose_cells(implementations, schemes, operations)
    warnings += remarks
    if emulate:
        found, skipped = _count_emulated(implementations, cells)
    else:
        found, skipped = _count_here(implementations, cells, by_function)
    rows = _in_order(found, cells)
    if by_function and "functions" not in found.table:
        warnings.append("Counts by function need x86-64 Linux.")
    gaps = [gap for gap in found.missing if not gap.what.startswith(SIMULATION)]
    settled = {row["variant"] for row in rows} | {skip.variant for skip in skipped}
    for variant in (each.name for each in implementations if each.name not in settled):
        own = (gap for gap in gaps if gap.what.endswith(f" in {variant}"))
        skipped.append(Skipped(variant=variant, reason=next(own, gaps[0]).reason))
    emulation = found.facts.get(EMULATION)
    if as_json:
        report = {
            "counts": [{name: _plain(value) for name, value in row.items()} for row in rows],
            "skipped": [skip.model_dump(include={"variant", "reason"}) for skip in skipped],
        }
        labelled = report | {EMULATION: emulation} if emulation else report
        print(json.dumps(labelled, indent=2, allow_nan=False))
    else:
        if emulation:
            print(_EMULATED.format_map(emulation))
        if "functions" in found.table:
            print(*describe_functions(rows), sep="\n")
        else:
            _print_counts(rows, is_arm=bool(emulation))
        for skip in skipped:
            print(f"Skipped {skip.variant}: {skip.reason}")
    for warning in [*(f"Not measured: {gap}" for gap in found.missing), *warnings]:
        (say if as_json else print)(warning)
    return int(any(skip.failed for skip in skipped))


def explain_regressions(
    implementations: Sequence[Implementation], comparisons: Iterable[Row]
) -> None:
    """Says which functions changed most in the slowest of the rows of a comparison."""
    slower = sorted(
        (r for r in comparisons if r["verdict"] == "slower"), key=lambda r: r["speedup"]
    )
    for row in slower[:_EXPLAINED_ROWS]:
        cells, sides = [(row["scheme"], row["operation"])], (row["baseline"], row["candidate"])
        found, _ = _count_here(
            [each for each in implementations if each.name in sides], cells, True
        )
        if "functions" in found.table and len(found.table) == len(sides):
            say("\n".join(describe_functions(_in_order(found, cells), _EXPLAINED_FUNCTIONS)))


def _in_order(found: Supplement, cells: Sequence[SchemeOperation]) -> Sequence[Row]:
    rows = found.table.to_dict("records")
    return sorted(rows, key=lambda row: cells.index((row["scheme"], row["operation"])))


def _count_here(
    implementations: Sequence[Implementation], cells: Sequence[SchemeOperation], by_function: bool
) -> _Counted:
    """Counts `by_function` leave out Callgrind, which is slow."""
    schemes, operations = zip(*cells, strict=True)
    implementations = [with_needed_symbols(each, schemes, operations) for each in implementations]
    toolchain = Toolchain(implementations=implementations)
    say(f"Building, checking and counting {', '.join(each.name for each in implementations)}")
    requests, skipped = [], []
    for implementation in implementations:
        if not (wanted := _by_scheme(implementation, cells)):
            skipped.append(Skipped(variant=implementation.name, reason=_HAS_NONE))
            continue
        verification = toolchain.verify(implementation.name, list(wanted))
        if skip := with_emulation_hint(verification.skipped):
            skipped.append(skip)
        for record in verification.builds:
            own = wanted[record.scheme]
            requests.append(CountRequest(record, own, () if by_function else own))
    return count(toolchain, requests, by_function), skipped


def _count_emulated(
    implementations: Sequence[Implementation], cells: Sequence[SchemeOperation]
) -> _Counted:
    emulator, variants = Emulator(), [each.name for each in implementations]
    say(f"Building, checking and counting {', '.join(variants)} for Arm")
    builds: list[Countable] = []
    skipped = []
    for variant in variants:
        if not (wanted := _by_scheme(Implementation(variant), cells)):
            skipped.append(Skipped(variant=variant, reason=_HAS_NONE))
        try:
            for scheme in wanted:
                with emulator.running(variant, scheme, COUNTING_CPU) as guest:
                    emulator.verify(guest, scheme)
        except VariantError as error:
            skipped.append(Skipped(variant=variant, reason=str(error), failed=True))
        else:
            builds += [(emulator.build(variant, s, COUNTING_CPU), wanted[s], {}) for s in wanted]
    return count_emulated(emulator.tools, builds), skipped


def _by_scheme(implementation: Implementation, cells: Sequence[SchemeOperation]) -> _Wanted:
    """The operations among `cells` that the implementation has."""
    had, wanted = implementation.operations, _Wanted()
    for scheme, operation in cells:
        if operation in had.get(scheme, ()):
            wanted.setdefault(scheme, []).append(operation)
    return wanted


def _plain(value: object) -> object:
    """Null for what is unknown, and a whole number where the mean is one."""
    if not isinstance(value, float):
        return value
    if math.isnan(value):
        return None
    return int(value) if value.is_integer() else value


def _figure(row: Row, column: str) -> str:
    return f"{row[column]:,.1f}".removesuffix(".0")


def _share(row: Row, column: str) -> str:
    return percent(row[column] / row["retired_instructions"], 0)


def _print_counts(rows: Sequence[Row], is_arm: bool) -> None:
    def show(
        title: str, some: Sequence[Row], columns: dict[str, str], cell: Callable[[Row, str], str]
    ) -> None:
        if some:
            print(f"\n{title}")
            lines = [[*(r[n] for n in _NAMES), *(cell(r, c) for c in columns), ""] for r in some]
            print_table([*_NAMES, *columns.values(), ""], lines, left=len(_NAMES))

    exact = {column: column.removesuffix("_instructions").replace("_", " ") for column in _EXACT}
    title = "Executed in a call: exact means over the inputs"
    show(title if is_arm else f"{title}. A rep loop retires once", rows, exact, _figure)
    mix = {column: column.partition("_")[2] for column in (*CLASSES, *WIDTHS)}
    show("Retired instructions by class, and by register width in bits", rows, mix, _share)
    simulated = [row for row in rows if not math.isnan(row["estimated_cycles"])]
    show(f"{SIMULATION} of a warm call: a model, not a measurement", simulated, _SIMULATED, _figure)
    for row in rows:
        if row["note"]:
            print(f"{row['operation']} of {row['scheme']} in {row['variant']}: {row['note']}.")
