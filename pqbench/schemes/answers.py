"""Comparing a library's answers with those of a model, for any family's correctness check."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from pqbench.errors import VariantError
from pqbench.schemes.calls import Array, Calls, rows_of

# From one call's inputs to its outputs, both in argument order.
Oracle = Callable[..., Sequence[bytes | Array]]
_N = 256


class WrongAnswer(VariantError):
    """The answer of `what` is not that of `reference`, such as FIPS 203."""

    def __init__(self, what: str, reference: str, more: str = "") -> None:
        super().__init__(f"{what} gives a wrong answer: it differs from {reference}'s{more}")

    def __reduce__(self) -> tuple[type[VariantError], tuple[str]]:
        """A worker sends it by pickle, which would call __init__ with the message alone."""
        return VariantError, (str(self),)


class ModelAnswers:
    """The answers of each operation's oracle. They are slow, so all libraries share them."""

    def __init__(self, oracles: Mapping[str, Oracle]) -> None:
        self._oracles = oracles
        self._known: dict[tuple[str, str], list[Array]] = {}

    def __call__(self, operation: str, calls: Calls, case: str = "") -> list[Array]:
        """The rows of each output. `case` names any calls but the operation's usual ones."""
        if (operation, case) not in self._known:
            oracle, inputs = self._oracles[operation], zip(*calls.inputs, strict=True)
            answers = [oracle(*map(_as_model_input, row)) for row in inputs]
            self._known[operation, case] = [
                rows_of(column) if isinstance(column[0], bytes) else np.array(column)
                for column in zip(*answers, strict=True)
            ]
        return self._known[operation, case]


def _as_model_input(row: Array) -> bytes | Array:
    return bytes(row) if row.dtype == np.uint8 else row.astype(np.int64)


def congruent(output: Array, expected: Array, q: int, scales: Sequence[int] = (1,)) -> bool:
    """Whether output == scale * expected modulo q, for one of `scales`. Bytes are below any q."""
    ours, theirs = output.astype(np.int64).ravel() % q, expected.astype(np.int64).ravel() % q
    return any(np.array_equal(ours, theirs * scale % q) for scale in scales)


def find_order(
    output: Array, expected: Array, q: int, scales: Sequence[int] = (1,)
) -> Array | None:
    """The one order, if any, for which every polynomial is output == scale * expected[order]."""
    ours, theirs = output.reshape(-1, _N).astype(np.int64) % q, expected.reshape(-1, _N) % q
    for scale in scales:
        scaled = theirs * scale % q
        order = np.empty(_N, np.int64)
        order[np.lexsort(ours)] = np.lexsort(scaled)
        if np.array_equal(ours, scaled[:, order]):
            return order
    return None
