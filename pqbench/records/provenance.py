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
    processes: int
    rounds: int
    samples_per_round: int
    seed: int
    # None: pqbench chooses.
    cpu: int | None = None
    # For each variant that is another one with a change of compiler or flags: that other one.
    rebuilds: dict[str, str] = {}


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


class Timer(Record):
    """`step` and `overhead` are in `unit`, and measured, as is the rate."""

    unit: Literal["cycles", "ticks"]
    source: str
    rate_hz: float
    step: float
    overhead: float
    # Why the unit is not core cycles.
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
    # Found in the machine code, such as AVX2 and AVX-512.
    instruction_sets: tuple[str, ...] = ()
    # Operations whose answers the correctness check could not judge.
    unchecked: tuple[str, ...] = ()
    # Operations that were seen to refuse a key that fails FIPS 203's check.
    key_checks: tuple[str, ...] = ()
    # By operation: how its work differs from what the name says.
    notes: dict[str, str] = {}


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


class Layout(Record):
    """One library as one process saw it."""

    variant: str
    scheme: str
    seed: int
    sha256: str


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
