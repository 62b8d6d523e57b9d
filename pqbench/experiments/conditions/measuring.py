"""The `conditions` supplement: times with cold caches, and on fixed inputs."""

from pqbench.experiments.gaps import nothing
from pqbench.experiments.replicas import comparable_operations, replicate, whole_calls
from pqbench.experiments.scope import examined_builds
from pqbench.records.provenance import Build, Setup
from pqbench.records.supplements import Missing, Supplement
from pqbench.schemes import DEFAULT_SCHEME, SCHEMES, describe
from pqbench.timing.conditions import (
    CONDITIONS,
    MAPS,
    NO_MAPS,
    STREAM_BYTES,
    Contrasts,
)
from pqbench.timing.toolchain import Toolchain
from pqbench.variants import platform_of

_ROUNDS = 16
# What the published study's explanations are about.
_NTT, _SHAKE = "ntt", ("keccak", "gen_a")


def conditions(toolchain: Toolchain, setup: Setup) -> Supplement:
    what = "cold caches and fixed inputs"
    if setup.plan.profile == "quick":
        return nothing(what)
    if not MAPS.exists():
        return Supplement(missing=(Missing(what=what, reason=NO_MAPS),))
    simd = platform_of(setup.host.architecture).simd
    ours = [b for b in setup.builds if b.variant in ("o3", simd) and b.origin == "own"]
    wanted = {b.scheme: _contrasted(setup, b) for b in ours}
    if not any(wanted.values()):
        reason = f"the run has neither o3 nor {simd} on ntt, keccak, gen_a or a whole call"
        return Supplement(missing=(Missing(what=what, reason=reason),))
    preceding = {s: _user_of_ntt(s) for s, names in wanted.items() if _NTT in names}
    preceding = {scheme: call for scheme, call in preceding.items() if call}
    contrasts = {
        (scheme, name): tuple(
            c for c in CONDITIONS if c != "after_call" or (name == _NTT and scheme in preceding)
        )
        for scheme, names in wanted.items()
        for name in names
    }
    entries = [(b, (*wanted[b.scheme], preceding.get(b.scheme, ""))) for b in ours]
    entries = [(record, names) for record, names in entries if wanted[record.scheme]]
    experiment = Contrasts(contrasts, preceding)
    table = replicate(toolchain, setup, entries, experiment, _ROUNDS, timed=True)
    return Supplement(table, (), {"stream_bytes": STREAM_BYTES, "preceding": preceding})


def _contrasted(setup: Setup, record: Build) -> tuple[str, ...]:
    """The NTT in every parameter set that the study measured; the rest in the middle ones."""
    scheme, timed = record.scheme, comparable_operations(setup.plan, record)
    if record in examined_builds(setup):
        names = (_NTT, *_SHAKE, *whole_calls(scheme, timed))
    else:
        names = (_NTT,) * (SCHEMES[scheme].family == SCHEMES[DEFAULT_SCHEME].family)
    # One fixed input cannot stand for a call whose time depends on its input.
    return tuple(n for n in names if n in timed and describe(scheme, n).centre == "middle")


def _user_of_ntt(scheme: str) -> str:
    return next((call for call, parts in SCHEMES[scheme].parts.items() if _NTT in parts), "")
