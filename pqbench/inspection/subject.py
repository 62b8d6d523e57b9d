"""One function and its calls, as the file that csrc/probe/probe.h describes."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from pqbench.builds.target import Target
from pqbench.timing.calls import Array, Calls, In, Out, Secret

_MOST_ARGUMENTS = 8
_LINE = 64


@dataclass(frozen=True)
class Subject:
    content: bytes
    # By the index of each argument that is a pointer: where in the arena it points.
    offsets: Mapping[int, int]
    arena_bytes: int


def make_subject(target: Target, operation: str, calls: Calls, rows: Array) -> Subject:
    """`rows` chooses among the calls."""
    buffers = {i: _buffer(a, rows) for i, a in enumerate(calls.arguments) if isinstance(a, In)}
    sizes = {index: buffer.shape[1] for index, buffer in buffers.items()}
    input_bytes = sum(sizes.values())
    for index, argument in enumerate(calls.arguments):
        if isinstance(argument, Out):
            sizes[index] = _padded(argument.length * np.dtype(argument.dtype).itemsize)
    offsets = dict(zip(sizes, np.cumsum([0, *sizes.values()]).tolist(), strict=False))
    words = [a if isinstance(a, int) else offsets[i] for i, a in enumerate(calls.arguments)]
    last, arena_bytes = calls.arguments[-1], sum(sizes.values())
    header = [
        list(target.symbols).index(operation) if target.has_table else -1,
        *(words + [0] * _MOST_ARGUMENTS)[:_MOST_ARGUMENTS],
        sum(1 << index for index in offsets),
        *(input_bytes, arena_bytes, len(rows)),
        *(words[-1], last.rows[0].nbytes if calls.may_draw and isinstance(last, In) else 0),
        calls.returns_status,
    ]
    body = np.hstack(list(buffers.values())).tobytes()
    content = np.array(header, "<i8").tobytes() + body + f"{target.symbols[operation]}\0".encode()
    return Subject(content, offsets, arena_bytes)


def _padded(size: int) -> int:
    """Whole cache lines, and a spare one for kernels that move a whole vector at the end."""
    return (-(-size // _LINE) + 1) * _LINE


def _buffer(argument: In, rows: Array) -> Array:
    """The mask of the argument's secret bits, then its bytes in each row."""
    data = argument.rows[rows % len(argument.rows)].reshape(len(rows), -1).view(np.uint8)
    buffer = np.zeros((1 + len(rows), _padded(data.shape[1])), np.uint8)
    buffer[1:, : data.shape[1]] = data
    if isinstance(argument, Secret):
        buffer[0, : data.shape[1]] = 0xFF
        buffer[0, argument.public] = 0
    return buffer
