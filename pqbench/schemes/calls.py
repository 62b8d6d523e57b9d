"""Describes calls of a C function as data, and what a caller must offer to make them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Protocol

import numpy as np
from numpy.typing import DTypeLike, NDArray

from pqbench.errors import VariantError

Array = NDArray[Any]


@dataclass(frozen=True)
class In:
    """A pointer to data: one row for each call of the pool."""

    rows: Array


@dataclass(frozen=True)
class InOut(In):
    """A pointer to data that the call overwrites with its result."""


@dataclass(frozen=True)
class Secret(In):
    """A pointer to data of which only the bytes at `public` may show in the call's time."""

    public: range = range(0)


@dataclass(frozen=True)
class Out:
    """A pointer to room for a result."""

    length: int
    dtype: DTypeLike = np.uint8


@dataclass(frozen=True)
class Values:
    """A machine word for each call of the pool, such as the address of an object made in C."""

    rows: Array


Argument = In | Out | Values | int


@dataclass(frozen=True)
class Calls:
    """A pool of calls of one function. An input with fewer rows than the pool repeats them."""

    arguments: tuple[Argument, ...]
    # The function returns 0 on success; any other returns nothing.
    returns_status: bool = False
    # The last argument is randomness, which the function may draw from randombytes instead.
    may_draw: bool = False
    # Each variant needs inputs of its own.
    private: bool = False
    # The function may write to its inputs.
    scratch: bool = False
    # For a whole call: makes a few calls with the pool's keys, and inputs that are in no pool.
    unseen: "Callable[[], Calls] | None" = None
    # Where the input decides how much work a call is: from a call's index, a count of that work.
    stratum: Callable[[int], int] | None = None

    def __len__(self) -> int:
        return self._length

    @cached_property
    def _length(self) -> int:
        return max((len(a.rows) for a in self.arguments if isinstance(a, In | Values)), default=1)

    @property
    def inputs(self) -> list[Array]:
        """The rows of each argument that points to data, in order."""
        return [argument.rows for argument in self.arguments if isinstance(argument, In)]

    def map_inputs(self, change: Callable[[In], In]) -> "Calls":
        """The same calls, with `change` applied to each argument that points to data."""
        arguments = (change(a) if isinstance(a, In) else a for a in self.arguments)
        return replace(self, arguments=tuple(arguments))

    def taken(self, rows: Sequence[int]) -> "Calls":
        """Only these calls of the pool, in this order."""
        calls = self.map_inputs(lambda a: replace(a, rows=a.rows[np.array(rows) % len(a.rows)]))
        whole = self.stratum
        return replace(calls, stratum=(lambda index: whole(rows[index])) if whole else None)

    def with_rows(self, index: int, rows: Array) -> "Calls":
        """The same calls, with other data for the argument at `index`."""
        arguments = list(self.arguments)
        argument = arguments[index]
        assert isinstance(argument, In)
        arguments[index] = replace(argument, rows=rows)
        return replace(self, arguments=tuple(arguments))

    def with_one_row(self, index: int) -> "Calls":
        """The same calls, which all share the first one's argument at `index`."""
        argument = self.arguments[index]
        assert isinstance(argument, In)
        return self.with_rows(index, argument.rows[:1])


class Caller(Protocol):
    """Makes untimed calls into one library, be it in this process or under an emulator."""

    @property
    def drawn(self) -> int:
        """How many bytes the library has taken from pqbench's randombytes in these calls."""

    @property
    def is_emulated(self) -> bool:
        """Whether its calls are too slow for the sweep."""
        return False

    def report_progress(self) -> None:
        """Says that the check goes on, so that slow calls are not taken for a hang."""
        return

    def has(self, operation: str) -> bool:
        """Whether the library has a function for the operation."""

    def attempt(self, operation: str, calls: Calls) -> tuple[list[int], list[Array]]:
        """Makes the calls. Returns their statuses, and the rows of each output.

        For an operation on a prepared key, it prepares the keys first. A call whose key is
        refused is not made, and has the status of that refusal.
        """

    def __call__(self, operation: str, calls: Calls) -> list[Array]:
        """Makes calls that must succeed. Returns the rows of each output."""
        statuses, outputs = self.attempt(operation, calls)
        if calls.returns_status:
            require_success(operation, statuses)
        return outputs


class LocalCaller(Caller, Protocol):
    """A caller of a library in this process, which can therefore be given any memory."""

    def seed_stream(self, seed: int) -> None:
        """Chooses what randombytes gives to a call that brings no randomness."""

    def call_at(self, operation: str, addresses: Sequence[int]) -> int:
        """Makes one call with these pointers as its arguments. Returns its status."""


def require_success(operation: str, statuses: Iterable[int]) -> None:
    """Raises VariantError unless every call on valid input returned 0."""
    if status := next(filter(None, statuses), 0):
        raise VariantError(f"{operation} returns the error {status} on valid input, not 0")


def rows_of(strings: Iterable[bytes]) -> Array:
    """A row of bytes for each string. All must be equally long."""
    return np.array([np.frombuffer(string, np.uint8) for string in strings])


def byte_strings(columns: Iterable[Array]) -> list[tuple[bytes, ...]]:
    """For each call, its row of each column as a string of bytes."""
    return [tuple(map(bytes, row)) for row in zip(*columns, strict=True)]
