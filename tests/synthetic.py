"""Made-up runs with known answers, for tests of everything downstream of measuring."""

from dataclasses import replace

import numpy as np
import pandas as pd

from pqbench.records.provenance import Build, Host, Plan, Probes, Process, Setup, Timer
from pqbench.records.run import NAME_COLUMNS, RAW_COLUMNS, Run
from pqbench.schemes import SCHEMES, describe
from pqbench.variants import NEON_SHA3, platform_of, twin_of

# Made-up runs are the same whichever machine makes them up.
X86, ARM = platform_of("x86_64"), platform_of("aarch64", NEON_SHA3)
VARIANTS = X86.variants
ALL_VARIANTS = X86.default_study
ODD_NAMES = ("a_b&c<i>", "_$x^{\\y}%#`é中", "=SUM(1)" + "long" * 20)
TIMER = Timer(unit="ticks", source="rdtsc", rate_hz=2.5e9, step=2, overhead=30, note="no counter")
ARM_TIMER = Timer(unit="ticks", source="cntvct_el0", rate_hz=24e6, step=1, overhead=0.4)
_O3_COSTS = {"arithmetic": 8000, "coding": 1200, "sampling": 12000, "hashing": 1000}
_SPEEDUPS = {"o0": 0.3, "o3-novec": 0.97, "o3": 1.0, "lto-novec": 1.2, "lto": 1.8}
_SIMD_SPEEDUPS = {"arithmetic": 40, "coding": 20, "sampling": 2.5, "hashing": 1.2}
KEM_SETS = tuple(name for name, scheme in SCHEMES.items() if scheme.family == "mlkem")
# Signing costs one verification, and this much of one for each attempt.
ATTEMPT_COST, SUCCESS_RATE = 0.5, 0.25
_KEM = ("keygen", "encaps", "decaps")
_CHECKED = ("encaps_checked", "decaps_checked")
# For each peer: our variant that it resembles, its time over that one's, and its calls that check.
PEERS = {
    **{f"pqclean-clean-{v}": (v, 1.1, ()) for v in ("o0", "o3-novec", "lto-novec", "lto")},
    "pqclean-clean": ("o3", 1.1, ()),
    "pqclean-avx2": ("avx2", 1.25, ()),
    "pqclean-avx2-native": ("avx2", 1.1, ()),
    "liboqs": ("avx2", 1.4, (*_KEM[1:], *_CHECKED)),
    "liboqs-native": ("avx2", 1.2, (*_KEM[1:], *_CHECKED)),
    "libcrux": ("avx2", 1.6, _CHECKED),
    "openssl": ("avx2", 4.0, (*_KEM[1:], *_CHECKED)),
}
HAND_WRITTEN = tuple(name for name, v in VARIANTS.items() if v.backend != "portable")


def plausible_cost(scheme, operation, variant):
    """The true time of one call."""
    variant = twin_of(variant) or variant
    if variant in PEERS:
        return PEERS[variant][1] * plausible_cost(scheme, operation, PEERS[variant][0])
    if scheme not in SCHEMES:
        return 1000
    own = (ARM.variants | VARIANTS).get(variant, VARIANTS["o3"])
    operations, parts = SCHEMES[scheme].operations, SCHEMES[scheme].parts
    group = operations[operation].group
    if operations[operation].preparation:
        return 0.6 * plausible_cost(scheme, operations[operation].plain_form, variant)
    if operations[operation].stratum:
        return plausible_cost(scheme, "verify", variant) * (1 + ATTEMPT_COST / SUCCESS_RATE)
    if group in ("whole", "inner"):
        counts = parts.get(operation.removesuffix("_checked")) or parts["encaps"]
        total = sum(n * plausible_cost(scheme, part, variant) for part, n in counts.items())
        overlap = 0.75 if own.scheduled and own.lanes > 1 else 1
        return total * overlap * (1.1 if group == "whole" else 0.9)
    size = 1 if operations[operation].parameter_free else 1 + list(SCHEMES).index(scheme) / 2
    size *= 0.7 if own.lanes > 4 else 1
    size *= 1.3 if variant == "neon-nosha3" and group in ("hashing", "sampling") else 1
    size *= own.lanes**0.3 if operation == "keccak_batch" else 1
    return size * _O3_COSTS[group] / _SPEEDUPS.get(variant, _SIMD_SPEEDUPS[group])


def _build(scheme, variant, changes, ours=VARIANTS):
    """A name that is neither ours nor a peer's is a manifest's."""
    original = twin_of(variant) or variant
    own = ours.get(original, ours["o3"])
    fields = {
        "variant": variant,
        "scheme": scheme,
        "description": own.description,
        "compiler": "gcc 12.2.0",
        "flags": own.flags,
        "commands": (("gcc", *own.flags),),
        "source_sha256": "0" * 64,
        "library_sha256": "1" * 64,
        "operations": tuple(SCHEMES[scheme].operations) if scheme in SCHEMES else ("chain",),
        "origin": "own" if original in ours else "manifest",
    }
    if original in PEERS:
        checks = PEERS[original][2]
        kernels = ("ntt", "invntt", "basemul", "frommsg", "gen_a", "noise")
        offered = (*kernels, *_KEM) if original.startswith("pqclean") else (*_KEM, *_CHECKED)
        if scheme in SCHEMES and scheme not in KEM_SETS:
            kernels = ("ntt", "invntt", "pointwise", "expand_a") * original.startswith("pqclean")
            offered, checks = (*kernels, "keygen", "sign", "verify"), ()
        fields |= {"origin": "peer", "version": "crate 1.0", "native": "-native" in original}
        fields |= {"operations": offered, "key_checks": checks}
    fields |= changes
    key_bytes = {name: 8192 for name in fields["operations"] if "prepared" in name}
    return Build(**fields, key_bytes=key_bytes)


def make_run(
    *,
    schemes=KEM_SETS,
    variants=ALL_VARIANTS,
    operations=(),
    processes=8,
    rounds=5,
    samples_per_round=4,
    cost=plausible_cost,
    spread=0.005,
    skipped=(),
    builds=None,
    name="synthetic",
    cpu="Imaginary CPU @ 2.5GHz",
    platform=X86,
    timer=TIMER,
):
    """`spread` is the relative deviation of a cell from one process to the next.

    `builds` holds, by variant, fields of its Build that differ from the usual.
    """
    rng = np.random.default_rng(0)
    per_process = rounds * samples_per_round
    process = np.repeat(np.arange(processes), per_process)
    round_ = np.tile(np.repeat(np.arange(rounds), samples_per_round), processes)
    drift = rng.lognormal(0, 0.05, processes)
    attempts = np.random.default_rng(2).geometric(SUCCESS_RATE, process.size)
    work = (1 + ATTEMPT_COST * attempts) / (1 + ATTEMPT_COST / SUCCESS_RATE)
    # A call begins anywhere within a step, which matters only where a step is long.
    phase = np.random.default_rng(3).random(process.size) * (timer.step > timer.overhead)
    built, frames = [], []
    for scheme in schemes:
        for variant in variants:
            built.append(
                _build(scheme, variant, (builds or {}).get(variant, {}), platform.variants)
            )
            offered = built[-1].operations
            for operation in (name for name in operations or offered if name in offered):
                truth = cost(scheme, operation, variant) * timer.rate_hz / TIMER.rate_hz
                level = (truth * drift * rng.lognormal(0, spread, processes))[process]
                batch, stratum = int(np.ceil(200 * (timer.step + timer.overhead) / truth)), 0
                if describe(scheme, operation).stratum:
                    level, batch, stratum = level * work, 1, attempts
                for single, calls in [(False, batch), (True, 1)][: 1 + (batch > 1)]:
                    noise = 1 + rng.lognormal(-4.5, 1.0, level.size)
                    time = level * noise * calls + timer.overhead * single
                    elapsed = (time + phase) // timer.step * timer.step
                    cell = dict(zip(NAME_COLUMNS, (scheme, operation, variant), strict=True))
                    columns = {"process": process, "round": round_, "single": single}
                    columns |= {"batch": calls, "elapsed": elapsed.astype(np.int64)}
                    frames.append(cell | columns | {"stratum": stratum})
    columns = {c: [np.broadcast_to(f[c], process.shape) for f in frames] for c in RAW_COLUMNS}
    raw = pd.DataFrame({name: np.concatenate(parts) for name, parts in columns.items()})
    for column in NAME_COLUMNS:
        raw[column] = pd.Categorical(raw[column], categories=raw[column].unique())
    setup = Setup(
        pqbench_version="0",
        fingerprint="f" * 64,
        plan=Plan(
            profile="quick",
            schemes=schemes,
            variants=(*variants, *(skip.variant for skip in skipped)),
            operations=operations,
            processes=processes,
            rounds=rounds,
            samples_per_round=samples_per_round,
            seed=0,
        ),
        host=Host(
            cpu=cpu,
            architecture=platform.architecture,
            features=NEON_SHA3 if platform is ARM else ("avx2",),
            logical_cpus=2,
            system="Linux 6.1",
        ),
        timer=timer,
        builds=built,
        skipped=skipped,
    )
    details = {"started": "2026-01-01T00:00:00Z", "seconds": 2.0, "cpu": 1, "load": 0.1}
    done = tuple(
        Process(index=i, seed=i, timer=timer, stack_offset=0, layouts=(), **details)
        for i in range(processes)
    )
    return Run(name, setup, done, raw)


def with_probes(run, shared_slowdown=1.4):
    """The same run on a quiet core, with further samples: on a shared core, and planted ones."""
    quiet_reading, clock = 6400, 12_000
    readings = {"clock_before": clock, "clock_after": clock, "preempted": 0, "layout": 0}
    readings |= dict.fromkeys(("front_end_before", "front_end_after"), quiet_reading)
    quiet = run.raw.assign(**readings, extra=False, planted=False)
    batches = quiet[~quiet["single"]]

    def slowed(rows, factor, **columns):
        return rows.assign(elapsed=(rows["elapsed"] * factor).astype(np.int64), **columns)

    busy = dict.fromkeys(("front_end_before", "front_end_after"), 11_000)
    shared = slowed(batches, shared_slowdown, extra=True, **busy)
    twins = batches[batches["variant"].str.endswith("-twin") & batches["operation"].isin(_KEM)]
    raw = pd.concat([quiet, shared, slowed(twins, 1.02, planted=True)], ignore_index=True)
    learnt = {"quiet_reading": quiet_reading, "quiet_share": 0.5, "clock": 1.0}
    probes = Probes(slowest_quiet=9700, notices_preemption=True)
    return replace(
        run,
        setup=run.setup.model_copy(update={"probes": probes}),
        processes=tuple(process.model_copy(update=learnt) for process in run.processes),
        raw=raw,
    )
