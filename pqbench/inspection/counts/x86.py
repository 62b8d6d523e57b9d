"""Counts on x86-64 Linux: by the probe, and by Callgrind."""

import platform
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import pandas as pd

from pqbench.builds.build import build
from pqbench.inspection.counts import callgrind
from pqbench.inspection.counts.blocks import X86Execution, means_by_function, run_counted, tally
from pqbench.inspection.counts.inputs import SEED, SIMULATION, CountRequest, calls_to_count
from pqbench.inspection.counts.rows import (
    CachedCounts,
    Counted,
    Figures,
    counts_table,
    rows_and_gaps,
)
from pqbench.inspection.monitor import Monitor
from pqbench.inspection.valgrind import INSTALL, find_valgrind, not_emulated, valgrind_version
from pqbench.locks import share_machine
from pqbench.records.provenance import Build, Missing
from pqbench.records.supplements import Supplement
from pqbench.schemes.calls import Calls
from pqbench.system import allowed_cpus
from pqbench.timing.toolchain import Toolchain


def count_on_x86(
    toolchain: Toolchain, requests: Sequence[CountRequest], by_function: bool = False
) -> Supplement:
    wants_valgrind = any(request.simulated for request in requests)
    valgrind = find_valgrind() if wants_valgrind else None
    version = valgrind and valgrind_version(valgrind)
    counter = _Counter(toolchain, valgrind if version else None, version or "")
    with share_machine():
        # Built here: a thread would wait for the machine's lock, which this one may hold.
        recipes = (toolchain.recipe(each.record.variant, each.record.scheme) for each in requests)
        monitors = [Monitor(toolchain.compiler, build(recipe)) for recipe in recipes]
        with ThreadPoolExecutor(len(allowed_cpus())) as pool:
            outcomes = list(pool.map(counter.count, requests, monitors))
    table = counts_table(row for rows, _ in outcomes for row in rows)
    if by_function:
        table["functions"] = pd.Series([row["functions"] for rows, _ in outcomes for row in rows])
    missing = [gap for _, gaps in outcomes for gap in gaps]
    if wants_valgrind and not version:
        missing.append(Missing(what=SIMULATION, reason="no working Valgrind", cure=INSTALL))
    facts = {"seed": SEED, "valgrind": version or None, "caches": callgrind.CACHES}
    return Supplement(table, _merged(missing), facts)


@dataclass(frozen=True)
class _Counter:
    toolchain: Toolchain
    valgrind: str | None
    valgrind_version: str

    def count(self, request: CountRequest, monitor: Monitor) -> Counted:
        record, host = request.record, self.toolchain.host
        cached = CachedCounts(
            monitor.built, monitor.program.name, host.cpu, host.features, platform.libc_ver()
        )

        def find(operations: Sequence[str]) -> list[Figures]:
            return list(map(_figures, run_counted(monitor, self._subjects(monitor, operations))))

        exact, failures = cached.recall("blocks", request.operations, find)
        wanted = [operation for operation in request.simulated if operation in exact]
        simulated, gaps = self._simulate(record, wanted, monitor, cached)
        found = {name: _joined(figures, simulated.get(name)) for name, figures in exact.items()}
        rows, missing = rows_and_gaps(record.scheme, record.variant, found, failures, record.notes)
        return rows, missing + gaps

    def _simulate(
        self, record: Build, operations: Sequence[str], monitor: Monitor, cached: CachedCounts
    ) -> tuple[Mapping[str, Figures], list[Missing]]:
        valgrind, what = self.valgrind, f"{SIMULATION} of {record.variant}"
        if not valgrind or not operations:
            return {}, []
        if beyond := not_emulated(record.instruction_sets):
            reason = "AVX-512" if "AVX-512" in beyond else ", ".join(beyond)
            return {}, [Missing(what=what, reason=f"Valgrind does not emulate {reason}")]

        def find(batch: Sequence[str]) -> list[Figures]:
            return callgrind.simulate(valgrind, monitor, self._subjects(monitor, batch))

        found, failures = cached.recall(self.valgrind_version, operations, find)
        # A library may abort on the CPU that Valgrind shows it. Its backtrace would help nobody.
        reasons = (
            "it crashes under Valgrind" if "it crashed" in reason else f"in {name}, {reason}"
            for name, reason in failures.items()
        )
        return found, [Missing(what=what, reason=r, cure="Try a newer Valgrind.") for r in reasons]

    def _subjects(self, monitor: Monitor, operations: Iterable[str]) -> list[tuple[str, Calls]]:
        target, harness = monitor.built.target(), self.toolchain.harness
        return [(name, calls_to_count(target, name, harness)) for name in operations]


def _figures(execution: X86Execution) -> Figures:
    first = slice(callgrind.simulated_inputs(len(execution.instructions)))
    return {
        **tally(execution),
        "on_simulated_inputs": float(execution.instructions[first].mean()),
        "functions": means_by_function(execution),
    }


def _joined(exact: Figures, simulated: Figures | None) -> Figures:
    if simulated is None:
        return exact
    difference = exact["on_simulated_inputs"] / simulated["callgrind_instructions"] - 1
    return {**exact, **simulated, "callgrind_difference": difference}


def _merged(missing: Iterable[Missing]) -> tuple[Missing, ...]:
    """One entry for all the variants that Callgrind leaves out for the same reason."""
    prefix = f"{SIMULATION} of "
    variants, others = defaultdict(list), []
    for gap in dict.fromkeys(missing):
        if gap.what.startswith(prefix):
            variants[gap.reason, gap.cure].append(gap.what.removeprefix(prefix))
        else:
            others.append(gap)
    return *others, *(
        Missing(what=prefix + ", ".join(names), reason=reason, cure=cure)
        for (reason, cure), names in variants.items()
    )
