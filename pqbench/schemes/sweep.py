"""Checks whole calls on enough inputs to find a rare fault, for any family's correctness check.

The inputs are fixed, so a stored digest stands for the model's answers. Answers that match it are
the model's, and become the inputs of the next call: keys for signing, signatures for verifying.
The model, which is slow, makes only the inputs that a library cannot.
"""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import partial

import numpy as np

from pqbench.errors import VariantError
from pqbench.schemes.answers import WrongAnswer
from pqbench.schemes.calls import Array, Caller, Calls
from pqbench.schemes.workload import Pools

# A fault on one input in 256 escapes 1,200 of them with a probability of 0.9%. A batch must end
# before slow code counts as hung.
BATCHES, BATCH = range(30), 40
CASES = len(BATCHES) * BATCH
# The rows of each output, for one batch of calls.
Outputs = list[Array]


class Sweep(ABC):
    """One scheme's many whole calls. All libraries may share it.

    `digests` names the operations with outputs, each after those that make its inputs.
    """

    standard: str

    def __init__(self, digests: Mapping[str, str]) -> None:
        self._digests = digests
        self._known: dict[tuple[str, int], Outputs] = {}

    @abstractmethod
    def calls(self, operation: str, batch: int) -> Calls:
        """One batch of an operation's calls."""

    @abstractmethod
    def ask_model(self, operation: str, batch: int) -> Outputs:
        """The model's answers to those calls."""

    def answers(self, operation: str, batch: int) -> Outputs:
        """Right answers to those calls: a library's if one has given them, or else the model's."""
        if (operation, batch) not in self._known:
            self._known[operation, batch] = self.ask_model(operation, batch)
        return self._known[operation, batch]

    def model_digests(self) -> dict[str, str]:
        """What `digests` must be, from a sweep that has met no library."""
        return {name: _digest(self.answers(name, b) for b in BATCHES) for name in self._digests}

    def _learn_inputs(self, operation: str, call: Caller) -> None:
        """Spares the model the operations before this one, where the library has them right."""
        for earlier in self._digests:
            if earlier == operation:
                break
            if call.has(earlier) and (earlier, BATCHES[-1]) not in self._known:
                with suppress(VariantError):
                    self._require_digest(earlier, partial(call, earlier))

    def _require_digest(
        self, operation: str, answer: Callable[[Calls], Outputs], name: str = ""
    ) -> None:
        """Raises WrongAnswer, for the function `name`, unless it gives the model's answers."""
        found = [answer(self.calls(operation, batch)) for batch in BATCHES]
        if _digest(found) != self._digests[operation]:
            raise self._wrong(name or operation)
        self._known |= {(operation, batch): outputs for batch, outputs in enumerate(found)}

    def _wrong(self, what: str) -> WrongAnswer:
        return WrongAnswer(what, self.standard, f" on some of {CASES:,} inputs")


def seeded(label: str, batch: int, length: int = 32) -> Array:
    """A row of random bytes for each call of a batch."""
    return Pools(batch, None).stream(f"sweep {label}", BATCH, length)


def damaged(rows: Array, batch: int) -> Array:
    """A copy with one bit of each row flipped. Over all batches, they are spread evenly."""
    cases = np.arange(BATCH) + batch * BATCH
    copy = rows.copy()
    places = cases * (rows.shape[1] - 1) // (CASES - 1)
    copy[np.arange(BATCH), places] ^= (1 << cases % 8).astype(np.uint8)
    return copy


def _digest(batches: Iterable[Outputs]) -> str:
    running = hashlib.sha256()
    for outputs in batches:
        for rows in outputs:
            running.update(rows.tobytes())
    return running.hexdigest()[:32]
