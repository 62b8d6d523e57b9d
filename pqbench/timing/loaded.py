"""One variant of one scheme, loaded into this process for the Python interface."""

from collections.abc import Collection

import numpy as np

from pqbench.builds.build import build
from pqbench.builds.implementations import resolve
from pqbench.errors import InputError, VariantError
from pqbench.schemes import find_scheme
from pqbench.timing.calls import Caller, In
from pqbench.timing.job import OWN_RANDOMNESS
from pqbench.timing.library import Library
from pqbench.timing.toolchain import Toolchain


class Loaded:
    """`kind` is the name of the function in `pqbench` that makes it, for any of `schemes`."""

    def __init__(self, kind: str, schemes: Collection[str], scheme: str, variant: str) -> None:
        self.scheme, self.variant, self._kind = find_scheme(scheme).name, variant, kind
        (implementation,) = resolve([variant])
        if self.scheme not in schemes or self.scheme not in implementation.operations:
            had = ", ".join(name for name in implementation.operations if name in schemes) or "none"
            raise InputError(f"{variant} has no {kind.upper()} {self.scheme}. It has: {had}.")
        toolchain = Toolchain(implementations=[implementation])
        if reason := toolchain.cannot_run(implementation.name):
            raise VariantError(
                f"{variant} cannot run here: {reason}. Choose from pqbench.available_variants()."
            )
        self._notes: dict[str, str] = {}
        # Others' code or flags meet the gate first, where a crash does not end this process.
        if implementation.origin != "own" or implementation.rebuild:
            verification = toolchain.verify(implementation.name, [self.scheme])
            if verification.skipped:
                raise VariantError(f"{variant} failed the gate: {verification.skipped.reason}")
            self._notes = verification.builds[0].notes
        self._is_own = implementation.origin == "own"
        self._target = build(toolchain.recipe(implementation.name, self.scheme)).target()
        self._call = Caller(toolchain.harness, Library(self._target))

    def __repr__(self) -> str:
        return f"pqbench.{self._kind}({self.scheme!r}, variant={self.variant!r})"

    def _sized(self, name: str, value: bytes, length: int) -> bytes:
        data = as_bytes(name, value)
        if len(data) != length:
            raise InputError(f"{name} of {self.scheme} must be {length} bytes, not {len(data)}.")
        return data

    def _first_of(self, *operations: str) -> str:
        """The first that the library has. It must use the randomness that it is given."""
        name = next(filter(self._call.has, operations), None)
        if name is None:
            raise InputError(f"{self.variant} has no {operations[-1]}. Add it to its symbols.")
        if OWN_RANDOMNESS in self._notes.get(name, ""):
            raise InputError(
                f"{operations[-1]} of {self.variant} makes its own randomness, and would ignore "
                "yours. Name its derandomised function in the manifest."
            )
        return name


def as_bytes(name: str, value: bytes) -> bytes:
    try:
        return bytes(memoryview(value))
    except TypeError:
        raise InputError(f"{name} must be bytes, not {type(value).__name__}.") from None


def pointer_to(data: bytes) -> In:
    return In(np.frombuffer(data or b"\0", np.uint8)[np.newaxis])
