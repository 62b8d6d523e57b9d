"""What each experiment measures, for one study's settings on this machine."""

from collections.abc import Sequence
from dataclasses import dataclass

from pqbench.config import Config
from pqbench.experiments.migration import algorithms
from pqbench.experiments.migration.algorithms import Exchange, Suite
from pqbench.experiments.migration.other_kems import OtherKem
from pqbench.experiments.migration.parties import OPERATIONS
from pqbench.records.migration import CLASSICAL, HANDSHAKE, OPENSSL, THREADS
from pqbench.records.provenance import Plan
from pqbench.schemes import DEFAULT_SCHEME, mldsa, mlkem
from pqbench.timing.toolchain import Toolchain
from pqbench.variants import TWIN_SUFFIX, VARIANTS, best

_PORTABLE = "o3"
# Rounds, and samples in each. On threads, these are the calls alone.
_SAMPLES = {CLASSICAL: (20, 3), HANDSHAKE: (10, 8), THREADS: (10, 3)}


@dataclass(frozen=True)
class Programme:
    subjects: tuple[Exchange, ...] | tuple[Suite, ...]
    plan: Plan

    def schemes(self, variant: str) -> list[str]:
        return _schemes([subject for subject in self.subjects if subject.variant == variant])


def draw_up(
    name: str, config: Config, toolchain: Toolchain, others: Sequence[OtherKem], *, openssl: bool
) -> Programme:
    variants = _ours(config, toolchain)
    subjects: tuple[Exchange, ...] | tuple[Suite, ...]
    if name == HANDSHAKE:
        subjects = tuple(algorithms.suites(variants)) if openssl else ()
    else:
        exchanges = _exchanges(variants) if name == CLASSICAL else _threaded(variants[0], config)
        subjects = (*(e for e in exchanges if openssl or not e.needs_openssl), *map(_other, others))
    rounds, samples = _SAMPLES[name]
    plan = Plan(
        profile=config.profile,
        schemes=tuple(_schemes(subjects)),
        variants=tuple(dict.fromkeys(s.variant for s in subjects if s.variant != OPENSSL)),
        operations=OPERATIONS,
        processes=config.experiment_processes,
        rounds=config.rounds or rounds,
        samples_per_round=config.samples_per_round or samples,
        seed=config.seed,
        cpu=config.cpu,
    )
    return Programme(subjects, plan)


def _ours(config: Config, toolchain: Toolchain) -> list[str]:
    """The fastest that the study and the CPU allow, its twin, and the portable C."""
    runnable = [name for name in VARIANTS if not toolchain.cannot_run(name)]
    allowed = [name for name in runnable if name in (config.variants or ())] or runnable
    leader = best(allowed) or allowed[-1]
    # Callgrind cannot run AVX-512, so AVX2 stays in for the estimates.
    further = [name for name in ("avx2", _PORTABLE) if name in allowed and name != leader]
    return [leader, leader + TWIN_SUFFIX, *further]


def _exchanges(variants: Sequence[str]) -> list[Exchange]:
    """The first variant has every parameter set; the others only the middle one."""
    ours = [algorithms.ml_kem(name, variants[0]) for name in mlkem.PARAMETERS]
    ours += [algorithms.ml_kem(DEFAULT_SCHEME, variant) for variant in variants[1:]]
    return [*ours, algorithms.hybrid(variants[0]), *algorithms.CLASSICAL]


def _threaded(variant: str, config: Config) -> list[Exchange]:
    names = mlkem.PARAMETERS if config.profile == "full" else [DEFAULT_SCHEME]
    return [algorithms.ml_kem(name, variant) for name in names]


def _other(kem: OtherKem) -> Exchange:
    sizes = (kem.public_key, kem.secret_key, kem.ciphertext, kem.shared_secret)
    return Exchange(kem.scheme, kem.variant, "other", algorithms.STRENGTHS[kem.level], sizes)


def _schemes(subjects: Sequence[Exchange | Suite]) -> list[str]:
    """Those that need a library of ours, a peer's or a user's."""
    exchanges = (s.exchange if isinstance(s, Suite) else s for s in subjects)
    signatures = (s.signature for s in subjects if isinstance(s, Suite))
    kems = (exchange.scheme for exchange in exchanges if exchange.variant != OPENSSL)
    return list(dict.fromkeys([*kems, *(name for name in signatures if name in mldsa.PARAMETERS)]))
