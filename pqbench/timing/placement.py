"""Puts a pool of calls' arguments into memory, and makes untimed calls with them."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from statistics import median_low

import numpy as np

from pqbench.errors import VariantError
from pqbench.schemes.calls import Argument, Array, Calls, In, InOut, LocalCaller, Out, Values
from pqbench.timing.keys import Preparer
from pqbench.timing.library import Cell, Harness, Library, allocated_bytes

_LINE = 64
_PAGE = 4096
_UNWRITTEN = 0xA5
# Past an output: what a kernel that stores whole vectors may write, and what is then watched.
_SLACK, _WATCHED = 64, 2048
_NO_COINS = np.empty(0, np.uint8)
# The first few allocations of each size come from malloc's caches, which count as in use.
_KEYS_FOR_A_SIZE = 24


class PlacedCalls:
    """Calls in memory, each buffer aligned to a cache line at a seeded offset in its page.

    With a `preparer`, each key is prepared here, and the calls get it in place of its bytes.
    """

    def __init__(self, calls: Calls, rng: random.Random, preparer: Preparer | None = None) -> None:
        self.calls, self._rng, self.preparer = calls, rng, preparer
        # Memory that no call may change: each piece, what it holds, and what a change means.
        self._guarded: list[tuple[Array, bytes, str]] = []
        self._buffers = [self._place(argument) for argument in calls.arguments]
        # Each output, and what it holds until a call writes it.
        self._outputs = [
            (output := buffer[0, : _size(argument)], bytes([_UNWRITTEN]) * output.size)
            for argument, buffer in zip(calls.arguments, self._buffers, strict=True)
            if isinstance(argument, Out)
        ]
        self._workspaces: dict[int, Array] = {}
        # For each key: the status of its preparation, and the bytes that this allocated.
        self.key_statuses: list[int] = []
        self.key_allocations: list[int] = []
        if preparer:
            self._prepare_keys(preparer)

    def release_keys(self) -> None:
        """Has the library free what its prepared keys hold. No call may follow."""
        if self.preparer:
            keys = zip(
                self._buffers[self.preparer.preparation.argument], self.key_statuses, strict=True
            )
            self.preparer.release(key.ctypes.data for key, status in keys if not status)

    def cell(self, function: int, batch: int, stack_offset: int) -> Cell:
        """What the timed loop needs for samples of up to `batch` calls."""
        for index, argument in enumerate(self.calls.arguments):
            if isinstance(argument, InOut):
                pristine = self._buffers[index]
                if batch not in self._workspaces:
                    self._workspaces[batch] = self._allocate(batch, pristine.shape[1])
                buffers = list(self._buffers)
                buffers[index] = self._workspaces[batch]
                restore = (buffers[index], pristine)
                return Cell(function, self._rows(buffers, batch), restore, stack_offset)
        return Cell(function, self._pool_rows, None, stack_offset)

    def trespass(self) -> str:
        """Returns what a call has written that it must not, as the end of a sentence; or ""."""
        # `startswith` compares in place, where `==` would need a copy.
        return next(
            (what for now, kept, what in self._guarded if not kept.startswith(now.data)), ""
        )

    def take_answer(self, cell: Cell, batch: int) -> bytes | None:
        """Returns the outputs of the last call of a timed batch, and clears them for the next.

        It returns None if the call has outputs, and left them all unwritten.
        """
        if cell.overwritten is not None:
            (argument,) = (each for each in self.calls.arguments if isinstance(each, InOut))
            return cell.overwritten[batch - 1, : argument.rows[0].nbytes].tobytes()
        found = [output.tobytes() for output, _ in self._outputs]
        for output, _ in self._outputs:
            output.fill(_UNWRITTEN)
        is_unwritten = found and found == [unwritten for _, unwritten in self._outputs]
        return None if is_unwritten else b"".join(found)

    def spans(self) -> list[tuple[int, int]]:
        """The address and size of all the memory that a single call may be given."""
        self.cell(0, 1, 0)  # Makes the workspace of an in-place call.
        buffers = [*self._buffers, self._workspaces.get(1)]
        return [(b.ctypes.data, b.nbytes) for b in buffers if b is not None and b.ndim == 2]

    def run(self, harness: Harness, function: int, count: int) -> tuple[list[int], list[Array]]:
        """Makes the first `count` calls. Returns their statuses, and the rows of each output."""
        statuses: list[int] = []
        results: dict[int, list[Array]] = {}
        for slot, words in enumerate(self._rows(self._buffers, count)):
            for argument, buffer in zip(self.calls.arguments, self._buffers, strict=True):
                if isinstance(argument, Out):
                    buffer.fill(_UNWRITTEN)
            refusal = self.key_statuses and self.key_statuses[slot % len(self.key_statuses)]
            statuses.append(refusal or harness.call(function, words))
            for index, argument in enumerate(self.calls.arguments):
                if isinstance(argument, Out):
                    result = self._buffers[index][0].view(argument.dtype)[: argument.length]
                elif isinstance(argument, InOut):
                    row = argument.rows[slot]
                    result = self._buffers[index][slot].view(row.dtype)[: row.size]
                else:
                    continue
                results.setdefault(index, []).append(result.copy())
        return statuses, [np.stack(rows) for rows in results.values()]

    def _place(self, argument: Argument) -> Array:
        """The words to pass, in one dimension; or the bytes to point to, a row for each call."""
        if isinstance(argument, int):
            return np.array([argument], np.uint64)
        if isinstance(argument, Values):
            return argument.rows
        if isinstance(argument, Out):
            buffer = self._allocate(1, _size(argument) + _SLACK, slack=0)
            buffer.fill(_UNWRITTEN)
            return buffer
        data = np.ascontiguousarray(argument.rows).reshape(len(argument.rows), -1).view(np.uint8)
        buffer = self._allocate(*data.shape)
        buffer[:, : data.shape[1]] = data
        if not isinstance(argument, InOut) and not self.calls.scratch:
            self._guarded.append((buffer.reshape(-1), buffer.tobytes(), "writes to its input"))
        return buffer

    def _prepare_keys(self, preparer: Preparer) -> None:
        index = preparer.preparation.argument
        keys = self._buffers[index]
        prepared = self._buffers[index] = self._allocate(len(keys), preparer.size())
        # The library gets a copy that is then wiped, so a key cannot lean on it and look smaller.
        given = self._allocate(1, keys.shape[1])[0]
        for room, key in zip(prepared, keys, strict=True):
            given[:] = key
            before = allocated_bytes()
            self.key_statuses.append(preparer.prepare(room.ctypes.data, given.ctypes.data))
            self.key_allocations.append(allocated_bytes() - before)
            if not np.array_equal(given, key):
                raise VariantError(f"{preparer.preparation.prepare} writes to its input")
        given.fill(_UNWRITTEN)
        if not preparer.library.target.may_write_keys:
            self._guarded.append((prepared.reshape(-1), prepared.tobytes(), "writes to its key"))

    def _allocate(self, slots: int, size: int, slack: int = _SLACK) -> Array:
        """Rows of `size` bytes. A call may also write `slack` bytes past the last, and no more."""
        stride = -(-size // _LINE) * _LINE
        # The last page takes what code for a larger parameter set writes, so that it is told why.
        memory = np.zeros(slots * stride + 3 * _PAGE, np.uint8)
        start = -memory.ctypes.data % _PAGE + self._rng.randrange(0, _PAGE, _LINE)
        end = start + (slots - 1) * stride + size + slack
        beyond = memory[end : end + _WATCHED]
        beyond.fill(_UNWRITTEN)
        what = f"writes more than {_SLACK} bytes past the end of a buffer"
        self._guarded.append((beyond, beyond.tobytes(), what))
        return memory[start : start + slots * stride].reshape(slots, stride)

    @cached_property
    def _pool_rows(self) -> Array:
        return self._rows(self._buffers, len(self.calls))

    @staticmethod
    def _rows(buffers: Sequence[Array], count: int) -> Array:
        rows, calls = np.empty((count, len(buffers)), np.uint64), np.arange(count)
        for column, buffer in enumerate(buffers):
            if buffer.ndim == 1:
                rows[:, column] = buffer[calls % len(buffer)]
            else:
                rows[:, column] = buffer.ctypes.data + calls % len(buffer) * buffer.shape[1]
        return rows


def _size(output: Out) -> int:
    return output.length * np.dtype(output.dtype).itemsize


@dataclass(frozen=True)
class LibraryCaller(LocalCaller):
    """Makes untimed calls into one library that this process has loaded."""

    harness: Harness
    library: Library
    # What its calls have written that they must not. A wrong answer is the better clue, so it is
    # for the caller to raise these once the answers have passed.
    trespasses: list[str] = field(default_factory=list)
    # Told of each pool of calls, so that a long check is not taken for a hang.
    progress: Callable[[], None] = lambda: None

    @property
    def drawn(self) -> int:
        return self.library.drawn

    def report_progress(self) -> None:
        self.progress()

    def has(self, operation: str) -> bool:
        return operation in self.library.functions

    def attempt(self, operation: str, calls: Calls) -> tuple[list[int], list[Array]]:
        self.progress()
        placed, last = self.place(operation, calls, random.Random(0)), calls.arguments[-1]
        coins = last.rows if calls.may_draw and isinstance(last, In) else _NO_COINS
        with self.library.fed(coins):
            found = placed.run(self.harness, self.library.functions[operation], len(calls))
        if trespass := placed.trespass():
            self.trespasses.append(f"{operation} {trespass}")
        placed.release_keys()
        return found

    def place(self, operation: str, calls: Calls, rng: random.Random) -> PlacedCalls:
        """Puts calls into memory, with their keys prepared if the operation takes them so."""
        return PlacedCalls(calls, rng, Preparer.of(self.harness, self.library, operation))

    def key_bytes(self, operation: str, calls: Calls) -> int:
        """The size of the operation's prepared key, with all that it holds from malloc."""
        placed = self.place(operation, calls.taken([0] * _KEYS_FOR_A_SIZE), random.Random(0))
        placed.release_keys()
        assert placed.preparer
        return placed.preparer.size() + max(0, median_low(placed.key_allocations))

    def seed_stream(self, seed: int) -> None:
        self.library.seed_stream(seed)

    def call_at(self, operation: str, addresses: Sequence[int]) -> int:
        function = self.library.functions[operation]
        with self.library.fed(_NO_COINS):
            return self.harness.call(function, np.array(addresses, np.uint64))
