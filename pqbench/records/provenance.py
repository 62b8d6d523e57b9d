"""What a run records about how its samples were made. docs/data.md describes the files."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

# The `layout` of a build that cannot be linked again.
FIXED_LAYOUT = "none: the library came linked, so its own layout is part of every result"


class Record(BaseModel):
    model_config = ConfigDict(frozen=True)


class Plan(Record):
    """What was asked for."""

    profile: str
    schemes: tuple[str, ...]
    variants: tuple[str, ...]
    # Empty: every operation of each scheme.
    operations: tuple[str, ...] = ()
    # With a `precision`, this is the most.
    processes: int
    rounds: int
    samples_per_round: int
    seed: int
    # None: pqbench chooses.
    cpu: int | None = None
    # For each variant that is another one with a change of compiler or flags: that other one.
    rebuilds: dict[str, str] = {}
    # The half-width of the 95% intervals to aim at, in per cent. None: take all the processes.
    precision: float | None = None
    # The seconds after which no further process starts. None: there is no limit.
    max_time: float | None = None
    # The processes that are taken even after `max_time`.
    fewest_processes: int = 1
    # The bytes of each message that is signed or verified. None: the scheme's usual length.
    message_size: int | None = None

    def progress(self, done: int) -> str:
        """Such as "3 of 24 processes", for a run that is unfinished."""
        is_open = self.precision and self.max_time and self.fewest_processes == 1
        return f"{done} processes" if is_open else f"{done} of {self.processes} processes"


class Host(Record):
    """The machine. None: the system does not say."""

    cpu: str
    architecture: str
    features: tuple[str, ...]
    logical_cpus: int
    system: str
    virtual: bool | None = None
    smt: bool | None = None
    governor: str | None = None
    boost: bool | None = None
    caches: dict[str, str] = {}
    # Of an x86 CPU, from CPUID.
    maker: str = ""
    family: int | None = None
    model: int | None = None
    stepping: int | None = None
    # Of the core that was measured, such as Zen 3. Empty: unknown.
    microarchitecture: str = ""

    @property
    def core(self) -> str:
        """Such as "Zen 3 (family 25, model 1, stepping 1)". Empty if nothing is known."""
        if self.family is None:
            return self.microarchitecture
        numbers = f"family {self.family}, model {self.model}, stepping {self.stepping}"
        return f"{self.microarchitecture} ({numbers})" if self.microarchitecture else numbers


class Timer(Record):
    """`step` and `overhead` are in `unit`, and measured, as is the rate."""

    unit: Literal["cycles", "ticks"]
    source: str
    rate_hz: float
    step: float
    overhead: float
    # Why the unit is not core cycles.
    note: str = ""


class Probes(Record):
    """What the probes of the core can tell on this machine: see records/probes.py."""

    # The most cycles that the front-end probe can take on a quiet core. None: they are not used.
    slowest_quiet: float | None
    notices_preemption: bool
    # Why they are not used, as a clause.
    note: str = ""


class Build(Record):
    """One variant of one scheme, which passed the correctness check."""

    variant: str
    scheme: str
    description: str
    compiler: str
    # The flags that set the variant apart; `commands` has every argument.
    flags: tuple[str, ...]
    commands: tuple[tuple[str, ...], ...]
    source_sha256: str
    library_sha256: str
    operations: tuple[str, ...]
    # Kernels that a hand-written back end takes from the portable C, with their files.
    reused: dict[str, str] = {}
    # What changes from one process to the next.
    layout: str = ""
    origin: Literal["own", "manifest", "peer"] = "own"
    # By another compiler, or with more flags. Older runs say so only in `Plan.rebuilds`.
    rebuilt: bool = False
    # Of a peer: its package and version.
    version: str = ""
    # Built for this very CPU, not for a fixed level such as x86-64-v3.
    native: bool = False
    # Its manifest says that it overwrites secrets before it returns.
    wipes: bool = False
    # The Keccak states in a batch, for our variants under their own flags. Older runs lack it.
    lanes: int | None = None
    # Found in the machine code, such as AVX2 and AVX-512.
    instruction_sets: tuple[str, ...] = ()
    # Operations whose answers the correctness check could not judge.
    unchecked: tuple[str, ...] = ()
    # Operations that were seen to refuse a key that fails FIPS 203's check.
    key_checks: tuple[str, ...] = ()
    # By operation on a prepared key: the bytes of one such key, with what it holds from malloc.
    key_bytes: dict[str, int] = {}
    # By operation: how its work differs from what the name says.
    notes: dict[str, str] = {}


class Missing(Record):
    """Something that was not measured. No number ever stands in for it."""

    what: str
    reason: str
    # How to enable it, as a sentence. Empty: nothing that the user can do is known.
    cure: str = ""

    def __str__(self) -> str:
        return f"{self.what}: {self.reason.rstrip('.')}. {self.cure}".rstrip()


class Skipped(Record):
    variant: str
    reason: str
    # True: the variant is at fault. False: this machine cannot run it.
    failed: bool = False


class Setup(Record):
    """All that is fixed before the first sample."""

    pqbench_version: str
    fingerprint: str
    plan: Plan
    host: Host
    timer: Timer
    builds: tuple[Build, ...]
    skipped: tuple[Skipped, ...] = ()
    # None in format 1.
    probes: Probes | None = None

    @property
    def has_probes(self) -> bool:
        """Whether the samples come with readings of the clock and of the front end."""
        return bool(self.probes and self.probes.slowest_quiet)

    @property
    def cycles_source(self) -> Literal["counter", "calibrated", ""]:
        """Where cycles come from. Empty: the run has none."""
        if self.timer.unit == "cycles":
            return "counter"
        return "calibrated" if self.has_probes else ""


class Layout(Record):
    """One library as one process saw it."""

    variant: str
    scheme: str
    seed: int
    # Of the first of its `links`, each of which is another layout from that seed.
    sha256: str
    links: int = 1


class Process(Record):
    """One unit of replication."""

    index: int
    seed: int
    # ISO 8601, UTC.
    started: str
    seconds: float
    # None where the system cannot pin a process.
    cpu: int | None
    # The one-minute load average at the start.
    load: float
    timer: Timer
    stack_offset: int
    layouts: tuple[Layout, ...]
    # Variants that passed the correctness check, yet failed in this process.
    failed: tuple[Skipped, ...] = ()
    # The front-end probe's cycles on a quiet core. None: this process never saw one.
    quiet_reading: float | None = None
    # The share of its time of sampling that went into quiet visits.
    quiet_share: float | None = None
    # The timer's counts in one cycle, as they usually were.
    clock: float | None = None
