"""Measures ML-KEM beside RSA, ECDH and other KEMs, then has Callgrind estimate their cycles."""

import os
import pickle
import sys
import tempfile
import warnings
from collections import defaultdict
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import pandas as pd

from pqbench.builds.build import build
from pqbench.builds.target import Target
from pqbench.experiments.classical.simulation import Simulation
from pqbench.experiments.classical.task import TimeExchanges
from pqbench.experiments.migration import algorithms
from pqbench.experiments.migration.algorithms import Exchange
from pqbench.experiments.migration.parties import check_exchange
from pqbench.experiments.migration.preparation import Preparation
from pqbench.experiments.supplements import left_out
from pqbench.inspection.counts import callgrind
from pqbench.inspection.valgrind import INSTALL, find_valgrind, not_emulated, valgrind_version
from pqbench.processes import ChildFailed, run_child
from pqbench.records.migration import ESTIMATES, KEM_CALLS, SLOW_SECONDS
from pqbench.records.provenance import Missing
from pqbench.records.run import Run
from pqbench.records.store import load
from pqbench.records.supplements import Supplement
from pqbench.schemes import DEFAULT_SCHEME, mlkem
from pqbench.system import allowed_cpus
from pqbench.timing.runner import Runner
from pqbench.variants import X86_64, twin_of

_SLOWEST_KEYGEN = "RSA-7680"
_WHAT = "Callgrind's estimates"
_QUICK_CALLS = 8
# Callgrind takes some hundred times as long.
_LONGEST_CALL_SECONDS, _LONGEST_SECONDS = 0.25, 900


def measure(runner: Runner) -> None:
    preparation = Preparation(runner)
    # Our fastest variant has every parameter set; the others only the middle one.
    fastest, *others = preparation.variants()
    exchanges = [algorithms.ml_kem(name, fastest) for name in mlkem.PARAMETERS]
    exchanges += [algorithms.ml_kem(DEFAULT_SCHEME, variant) for variant in others]
    if preparation.has_openssl:
        exchanges += [algorithms.hybrid(fastest), *algorithms.CLASSICAL]
    exchanges += preparation.other_kems()
    untimed = []
    if preparation.has_openssl and not runner.config.defaults.exhaustive:
        untimed.append(_SLOWEST_KEYGEN)
        what, reason = f"{_SLOWEST_KEYGEN}'s keygen", "one key can take a minute"
        preparation.missing.append(Missing(what=what, reason=reason, cure="Use the full profile."))
    passed = preparation.begin(exchanges, check_exchange, rounds=20, samples_per_round=3)
    if passed:
        runner.sample(TimeExchanges(preparation.bridge, passed, untimed))
    runner.supplement(ESTIMATES, lambda: estimates(runner, passed, preparation.bridge))


def estimates(runner: Runner, exchanges: Sequence[Exchange], bridge: Target) -> Supplement:
    """Runs the exchanges' calls under Callgrind. The runner holds their samples already."""
    if not runner.config.defaults.slow_supplements:
        return left_out(runner, _WHAT)
    with warnings.catch_warnings(action="ignore"):  # That it is unfinished.
        run, toolchain = load(runner.folder), runner.toolchain
    harness = toolchain.harness.path
    targets = [build(toolchain.recipe(b.variant, b.scheme)).target() for b in run.setup.builds]
    if run.setup.host.architecture != X86_64:
        return _nothing("pqbench steers Callgrind on x86-64 only")
    if not (valgrind := find_valgrind()) or not (version := valgrind_version(valgrind)):
        return _nothing("Valgrind was not found", INSTALL)
    calls, missing = _choose(run, exchanges)
    if not calls:
        return Supplement(missing=missing)
    # Two halves of about equal length, side by side: nothing is timed here.
    subjects = list(dict.fromkeys(exchange for exchange, _ in calls))
    halves = [{k: n for k, n in calls.items() if k[0] in subjects[half::2]} for half in (0, 1)]
    jobs = [Simulation(harness, bridge, _needed(targets, half), half) for half in halves if half]
    with ThreadPoolExecutor(len(allowed_cpus())) as pool:
        found = list(pool.map(partial(_simulate, valgrind), jobs))
    if not all(found):
        return _nothing(f"the key exchanges did not run to the end under {version}")
    rows = (
        {"scheme": exchange.name, "operation": operation, "variant": exchange.variant} | means
        for job, each in zip(jobs, found, strict=True)
        for (exchange, operation), means in zip(job.calls, each, strict=True)
    )
    return Supplement(pd.DataFrame(rows), missing, {"valgrind": version, **callgrind.CACHES})


def _needed(targets: Sequence[Target], calls: Iterable[tuple[Exchange, str]]) -> tuple[Target, ...]:
    used = {(exchange.variant, exchange.scheme) for exchange, _ in calls}
    return tuple(target for target in targets if (target.variant, target.scheme) in used)


def _choose(
    run: Run, exchanges: Sequence[Exchange]
) -> tuple[dict[tuple[Exchange, str], int], tuple[Missing, ...]]:
    times = run.samples.groupby(["scheme", "variant", "operation"], observed=True)["value"].min()
    seconds = (times / run.setup.timer.rate_hz).to_dict()
    foreign = {(b.variant, b.scheme): not_emulated(b.instruction_sets) for b in run.setup.builds}
    calls, omitted = {}, defaultdict(list)
    for exchange in (each for each in exchanges if not twin_of(each.variant)):
        if lacking := foreign.get((exchange.variant, exchange.scheme)):
            reason = f"Valgrind cannot run {lacking[0]}"
            omitted[reason].append(f"{exchange.name} ({exchange.variant})")
            continue
        for operation in (*KEM_CALLS, "derive"):
            time = seconds.get((exchange.name, exchange.variant, operation))
            if (exchange.kind, operation) == ("rsa", "keygen"):
                reason = "one key takes minutes to simulate, and its work is a matter of luck"
                omitted[reason] = ["RSA's keygen"]
            elif time and time > _LONGEST_CALL_SECONDS:
                omitted["the call is too long"].append(f"{operation} of {exchange.name}")
            elif time:
                calls[exchange, operation] = 1 if time > SLOW_SECONDS else _QUICK_CALLS
    return calls, tuple(
        Missing(what=f"{_WHAT} of {', '.join(names)}", reason=reason)
        for reason, names in omitted.items()
    )


def _simulate(valgrind: str, job: Simulation) -> list[dict[str, float]]:
    """Empty if it fails."""
    with tempfile.TemporaryDirectory(prefix="pqbench-") as name:
        Path(name, "job").write_bytes(pickle.dumps(job))
        # The stack of Classic McEliece looks like a switch of stacks to Valgrind.
        options = (*callgrind.OPTIONS, "--instr-atstart=no", "--max-stackframe=16777216")
        program = (sys.executable, "-P", "-m", Simulation.__module__, "job")
        environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
        try:
            command = [valgrind, *options, *program]
            run_child(command, Path(name), seconds=_LONGEST_SECONDS, environment=environment)
        except ChildFailed:
            return []
        reports = Path(name).glob("callgrind.*.*")
        dumps = dict(callgrind.read_dump(path, Path(sys.executable)) for path in reports)
    counts = dict(enumerate(job.calls.values()))
    if not all(dumps.get(str(index)) for index in counts):
        return []
    return [callgrind.means(dumps[str(index)], calls) for index, calls in counts.items()]


def _nothing(reason: str, hint: str = "") -> Supplement:
    return Supplement(missing=(Missing(what=_WHAT, reason=reason, cure=hint),))
