"""The correctness check of a call on a prepared key: that of the same call from bytes, and more.

Both take the same `Calls`. It is the caller that prepares the keys, and passes them in their place.
"""

from dataclasses import dataclass

import numpy as np

from pqbench.errors import VariantError
from pqbench.schemes.calls import Array, Caller, Calls
from pqbench.schemes.family import Operation
from pqbench.schemes.workload import OWN_RANDOMNESS, Finding, Workload

_USES_OF_A_KEY = 4


@dataclass(frozen=True)
class _Preparing(Caller):
    """A library whose call on a prepared key stands in for the call from bytes."""

    call: Caller
    operation: Operation

    @property
    def drawn(self) -> int:
        return self.call.drawn

    @property
    def is_emulated(self) -> bool:
        return self.call.is_emulated

    def has(self, operation: str) -> bool:
        return self.call.has(self._name(operation))

    def attempt(self, operation: str, calls: Calls) -> tuple[list[int], list[Array]]:
        return self.call.attempt(self._name(operation), calls)

    def _name(self, operation: str) -> str:
        return self.operation.name if operation == self.operation.plain_form else operation


def verify_prepared(workload: Workload, operation: Operation, call: Caller) -> Finding:
    """Checks a library's call on a prepared key. Raises VariantError for a wrong answer."""
    try:
        finding = workload.verify(operation.plain_form, _Preparing(call, operation))
    except VariantError as error:
        raise VariantError(str(error).replace(operation.plain_form, operation.name, 1)) from error
    assert operation.preparation
    key = operation.preparation.argument
    fresh = workload.calls(operation.name).taken(range(_USES_OF_A_KEY))
    expected = call(operation.name, fresh)
    statuses, outputs = call.attempt(operation.name, fresh.with_one_row(key))
    is_same = finding.note == OWN_RANDOMNESS or all(map(np.array_equal, outputs, expected))
    if any(statuses) or not is_same:
        raise VariantError(f"{operation.name} gives a wrong answer when its key is used again")
    return finding
