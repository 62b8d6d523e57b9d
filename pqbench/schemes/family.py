"""What a family of schemes declares about itself. All other code asks this, and names no family."""

import pkgutil
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Generic, Literal, TypeVar, cast

if TYPE_CHECKING:
    from pqbench.schemes.calls import Array, Caller
    from pqbench.schemes.workload import SecretCalls, Workload

Group = Literal[
    "arithmetic", "coding", "sampling", "hashing", "inner", "whole", "prepared", "custom"
]
_T = TypeVar("_T")


@dataclass(frozen=True)
class Preparation:
    """How a whole call's key is prepared outside the timing. csrc/pqbench.h has the signatures."""

    # The same call from bytes; and which of its arguments is the key.
    call: str
    argument: int

    @property
    def size(self) -> str:
        """The function that gives the bytes of a prepared key."""
        return f"{self.call}_key_size"

    @property
    def prepare(self) -> str:
        return f"prepare_{self.call}"

    @property
    def release(self) -> str:
        """The function that frees what `prepare` allocated. Other code needs none."""
        return f"release_{self.call}"

    @property
    def required(self) -> tuple[str, str]:
        return self.size, self.prepare


@dataclass(frozen=True)
class Operation:
    """One function that is measured. Our C exports it as pqb_<family>_<name>."""

    name: str
    group: Group
    description: str
    centre: Literal["middle", "mean"] = "middle"
    # The same work in every parameter set of the family.
    parameter_free: bool = False
    # False where the work differs between variants, so that a ratio of times is no speedup.
    comparable: bool = True
    # Where the input decides how much work a call is: what its samples' `stratum` counts.
    stratum: str = ""
    # For a call that must check its key: the operation that does the same without the check.
    checked_form_of: str = ""
    # For a call on a prepared key.
    preparation: Preparation | None = None
    # Its time depends on the length of a message, which its workload can be given.
    takes_message: bool = False

    @property
    def plain_form(self) -> str:
        """The operation that gives the same answers from bytes, with no key check; else itself."""
        return self.preparation.call if self.preparation else self.checked_form_of or self.name

    @property
    def is_plain(self) -> bool:
        """Whether a key check in it would be more work than its name says."""
        return self.plain_form == self.name


# Every back end has these, for any family that hashes with Keccak.
KECCAK = Operation("keccak", "hashing", "one Keccak-f[1600] permutation", parameter_free=True)
KECCAK_BATCH = Operation(
    "keccak_batch",
    "hashing",
    "one permutation of all the variant's lanes",
    parameter_free=True,
    comparable=False,
)
SHAKE128_RATE = 168
SHA3_256_RATE = SHAKE256_RATE = 136


@dataclass(frozen=True)
class Hashing:
    """The Keccak permutations of one whole call."""

    # The longest chain in which each waits for the one before.
    critical_path: int
    # All of them, with the usual number of blocks for each entry of the matrix.
    permutations: int


@dataclass(frozen=True)
class Scheme:
    """One parameter set of a family."""

    name: str
    # The family's name.
    family: str
    # The macros that choose it in the C.
    defines: Mapping[str, int]
    operations: Mapping[str, Operation]
    # For a whole call: how many times it does the work of each other operation.
    parts: Mapping[str, Mapping[str, int]] = field(default_factory=dict)
    hashing: Mapping[str, Hashing] = field(default_factory=dict)

    @property
    def preparations(self) -> dict[str, Preparation]:
        """By operation, for those on a prepared key."""
        return {name: op.preparation for name, op in self.operations.items() if op.preparation}

    @property
    def key_functions(self) -> tuple[str, ...]:
        """All that a library may have for preparing keys. They are not measured."""
        return tuple(name for p in self.preparations.values() for name in (*p.required, p.release))

    def with_key_functions(self, operations: Iterable[str]) -> tuple[str, ...]:
        """Some operations, and then the functions that those on a prepared key require."""
        wanted = tuple(operations)
        needed = (p.required for name, p in self.preparations.items() if name in wanted)
        return (*wanted, *(name for names in needed for name in names))


@dataclass(frozen=True)
class NttDomain:
    """The kernels whose polynomials are in the NTT domain, which each back end orders its way."""

    q: int
    # The forward transform, whose output shows the order.
    transform: str
    # The kernels whose inputs are in the domain, and those whose outputs are.
    readers: tuple[str, ...]
    writers: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Naming:
    """What others' code calls a family's functions and parameter sets, for `pqbench init`.

    All but the macros and the sentences are regular expressions for lower case.
    """

    # Any word for the family.
    words: str
    # Its own names in a path, best first; and the words there for its usual scheme.
    folders: Sequence[str]
    usual_folder: str
    # A word in the name of the file that holds a whole scheme, and a function that it defines.
    front_end: tuple[str, str]
    # Words for each scheme.
    schemes: Mapping[str, str]
    # The macros that choose a scheme, with their value for each in turn.
    selectors: Mapping[str, Sequence[int]]
    # How an operation's symbol ends, best first. The operation's own name comes last.
    endings: Mapping[str, Sequence[str]]
    # The macros that turn on hand-written AVX2, in code that is portable without them.
    avx2_switches: Sequence[str] = ()
    # Functions that end like an operation, and do something else.
    lookalikes: Mapping[str, str] = field(default_factory=dict)
    # For these, the bare name is also that of a helper with other arguments.
    prefixes: Mapping[str, str] = field(default_factory=dict)
    # Where code has this function, the operation's usual one is left over and never called.
    superseded_by: Mapping[str, str] = field(default_factory=dict)
    # Older code has functions of the same name that take fewer arguments; a sentence says which.
    arities: Mapping[str, int] = field(default_factory=dict)
    older_code: str = ""
    # Other schemes have these operations too: a warning for code with none of `own_names` in it.
    own_names: str = ""
    if_unnamed: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Lazy(Generic[_T]):
    """An object named as "module:attribute", which is imported only when it is needed."""

    path: str

    def load(self) -> _T:
        return cast(_T, pkgutil.resolve_name(self.path))


@dataclass(frozen=True, kw_only=True)
class Family:
    """The `FAMILY` of a package in schemes/. Importing it must stay cheap, hence `Lazy`."""

    # Names the package, the folders in csrc/, and the exported symbols.
    name: str
    # As in ML-KEM.
    title: str
    # From the smallest to the largest. All have the same operations.
    schemes: tuple[Scheme, ...]
    # The folders of csrc/backend/ that it can be built with. Other variants do not have it.
    backends: tuple[str, ...] = ("portable",)
    # Called with a scheme's name, a seed, and the most calls in a pool or None. If an operation
    # takes a message, a fourth argument may give its bytes.
    workload: "Lazy[Callable[..., Workload]]"
    # From a scheme's name, the calls for the constant-time checks. None: nothing is secret.
    secrets: "Lazy[Callable[[str], list[SecretCalls]]] | None" = None
    # From a scheme's name, a caller and rows of random bytes, the answers that every build must
    # reproduce: see inspection/digest.py. None: the correctness check is all.
    digest: "Lazy[Callable[[str, Caller, Array], list[Array]]] | None" = None
    # None: `pqbench init` does not look for it.
    naming: Naming | None = None
    # None: all back ends give the same bytes.
    ntt_domain: NttDomain | None = None
    # Functions that our builds export for the Python API, and that are not measured.
    untimed: tuple[str, ...] = ()

    @property
    def operations(self) -> tuple[Operation, ...]:
        return tuple(self.schemes[0].operations.values())

    @property
    def usual_scheme(self) -> str:
        """The middle parameter set, which stands for the family."""
        return self.schemes[len(self.schemes) // 2].name

    def in_groups(self, *groups: str) -> tuple[str, ...]:
        """The names of the operations in any of these groups."""
        return tuple(op.name for op in self.operations if op.group in groups)

    @property
    def checked_forms(self) -> dict[str, str]:
        """For each whole call that has one, the name of its form that checks the key."""
        return {op.checked_form_of: op.name for op in self.operations if op.checked_form_of}

    @property
    def prepared_forms(self) -> dict[str, str]:
        """For each whole call that has one, the name of its form on a prepared key."""
        return {op.plain_form: op.name for op in self.operations if op.preparation}

    @property
    def whole_calls(self) -> tuple[str, ...]:
        """The whole calls, without their forms that check a key."""
        checked = self.checked_forms.values()
        return tuple(name for name in self.in_groups("whole") if name not in checked)

    def symbol(self, function: str) -> str:
        """What our own builds export an operation, or an untimed function, as."""
        return f"pqb_{self.name}_{function}"
