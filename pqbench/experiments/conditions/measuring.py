"""Measures times with cold caches, on fixed inputs, and straight after a whole call."""

from dataclasses import replace

from pqbench.experiments.conditions.task import AFTER_CALL, CONDITIONS, TimeConditions
from pqbench.experiments.supplements import (
    comparable_operations,
    examined_builds,
    left_out,
    tabulate,
    whole_calls,
)
from pqbench.records.provenance import Build, Missing
from pqbench.records.supplements import Supplement
from pqbench.schemes import DEFAULT_SCHEME, SCHEMES, describe
from pqbench.timing.conditions import MAPS, NO_MAPS, STREAM_BYTES
from pqbench.timing.runner import Runner
from pqbench.variants import BASELINE, platform_of

_WHAT = "cold caches and fixed inputs"
_ROUNDS = 16
# What the published study's explanations are about.
_NTT, _SHAKE = "ntt", ("keccak", "gen_a")


def measure(runner: Runner) -> Supplement:
    if not runner.config.defaults.slow_supplements:
        return left_out(runner, _WHAT)
    if not MAPS.exists():
        return Supplement(missing=(Missing(what=_WHAT, reason=NO_MAPS),))
    simd, examined = platform_of(runner.setup.host.architecture).simd, examined_builds(runner)
    ours = [b for b in runner.timed_builds() if b.variant in (BASELINE, simd) and b.origin == "own"]
    wanted = {b.scheme: _operations(runner, b, is_examined=b in examined) for b in ours}
    if not any(wanted.values()):
        reason = f"the run has neither {BASELINE} nor {simd} on ntt, keccak, gen_a or a whole call"
        return Supplement(missing=(Missing(what=_WHAT, reason=reason),))
    preceding = {
        scheme: call
        for scheme, names in wanted.items()
        if _NTT in names and (call := _user_of_ntt(scheme))
    }
    usual = tuple(name for name in CONDITIONS if name != AFTER_CALL)
    conditions = {
        (scheme, name): tuple(CONDITIONS) if name == _NTT and scheme in preceding else usual
        for scheme, names in wanted.items()
        for name in names
    }
    for scheme, call in preceding.items():
        wanted[scheme] += (call,)
    operations = [(record, wanted[record.scheme]) for record in ours]
    found = tabulate(runner, TimeConditions(conditions, preceding), operations, _ROUNDS, timed=True)
    return replace(found, facts={"stream_bytes": STREAM_BYTES, "preceding": preceding})


def _operations(runner: Runner, record: Build, *, is_examined: bool) -> tuple[str, ...]:
    """The NTT in every parameter set of the default family; the rest in the examined ones."""
    scheme, timed = record.scheme, comparable_operations(runner.setup.plan, record)
    names: tuple[str, ...] = ()
    if is_examined:
        names = (_NTT, *_SHAKE, *whole_calls(scheme, timed))
    elif SCHEMES[scheme].family == SCHEMES[DEFAULT_SCHEME].family:
        names = (_NTT,)
    # One fixed input cannot stand for a call whose time depends on its input.
    return tuple(n for n in names if n in timed and describe(scheme, n).centre == "middle")


def _user_of_ntt(scheme: str) -> str:
    return next((call for call, parts in SCHEMES[scheme].parts.items() if _NTT in parts), "")
