"""What the families' Python objects share: a loaded library, and the checks of arguments."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from pqbench.errors import InputError
from pqbench.schemes.calls import Caller, In
from pqbench.schemes.workload import OWN_RANDOMNESS


@dataclass(frozen=True)
class LoadedScheme:
    """One variant of one scheme, ready to be called."""

    scheme: str
    variant: str
    call: Caller
    # What the correctness check noted, by operation.
    notes: Mapping[str, str]

    def sized(self, name: str, value: bytes, length: int) -> bytes:
        """The argument `name` as bytes. Raises InputError unless there are `length` of them."""
        data = as_bytes(name, value)
        if len(data) != length:
            raise InputError(f"{name} of {self.scheme} must be {length} bytes, not {len(data)}.")
        return data

    def first_of(self, *operations: str) -> str:
        """The first of `operations` that the library has.

        Raises InputError if it has none, or if that one ignores the randomness it is given.
        """
        name = next(filter(self.call.has, operations), None)
        if name is None:
            raise InputError(f"{self.variant} has no {operations[-1]}. Add it to its symbols.")
        if OWN_RANDOMNESS in self.notes.get(name, ""):
            raise InputError(
                f"{operations[-1]} of {self.variant} makes its own randomness, and would ignore "
                "yours. Name its derandomised function in the manifest."
            )
        return name


def as_bytes(name: str, value: bytes) -> bytes:
    """The argument `name`, of any bytes-like type. Raises InputError for another type."""
    try:
        return bytes(memoryview(value))
    except TypeError:
        raise InputError(f"{name} must be bytes, not {type(value).__name__}.") from None


def pointer_to(data: bytes) -> In:
    """The argument of one call. An empty string still gets a pointer to something."""
    return In(np.frombuffer(data or b"\0", np.uint8)[np.newaxis])
