"""The monitor (csrc/probe/): a program that loads a build's library and watches calls into it."""

import bisect
import os
import struct
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import numpy as np

from pqbench.builds.build import Built
from pqbench.builds.cache import entry_path, find_files, hash_files, make_folder
from pqbench.builds.compilers import Compiler
from pqbench.builds.target import Target
from pqbench.errors import Unavailable, Unsupported, VariantError
from pqbench.processes import run_child
from pqbench.resources import CSRC
from pqbench.schemes import describe
from pqbench.schemes.calls import Array, Calls, In, Out, Secret

_MOST_ARGUMENTS = 8
_LINE = 64
if TYPE_CHECKING:
    from iced_x86 import Instruction

Mode = Literal["memcheck", "steps", "vectors", "time", "blocks", "callgrind"]
# The probe's code runs amid the library's, whose vector registers it must leave alone.
FLAGS = ("-std=c11", "-O2", "-mgeneral-regs-only", "-mno-red-zone", "-fvisibility=hidden", "-I.")
_HEADERS = (
    *("probe/probe.h", "declassify.h"),
    *("harness/timer.h", "harness/timer_x86.h", "harness/timer_arm.h"),
)
_LONGEST_INSTRUCTION = 15
_HANG_SECONDS = 600


@dataclass(frozen=True)
class PackedCalls:
    content: bytes
    # By the index of each argument that is a pointer: where in the arena it points.
    offsets: Mapping[int, int]
    arena_bytes: int


def pack_calls(target: Target, operation: str, calls: Calls, rows: Array) -> PackedCalls:
    """Lays out the calls at `rows` as csrc/probe/subject.c reads them."""
    buffers = {i: _buffer(a, rows) for i, a in enumerate(calls.arguments) if isinstance(a, In)}
    sizes = {index: buffer.shape[1] for index, buffer in buffers.items()}
    input_bytes = sum(sizes.values())
    for index, argument in enumerate(calls.arguments):
        if isinstance(argument, Out):
            sizes[index] = _padded(argument.length * np.dtype(argument.dtype).itemsize)
    offsets = dict(zip(sizes, np.cumsum([0, *sizes.values()]).tolist(), strict=False))
    words = [a if isinstance(a, int) else offsets[i] for i, a in enumerate(calls.arguments)]
    last, arena_bytes = calls.arguments[-1], sum(sizes.values())
    key = describe(target.scheme, operation).preparation
    functions = [operation, *((key.size, key.prepare, key.release) if key else ("", "", ""))]
    table = {name: index for index, name in enumerate(target.symbols) if target.has_table}
    header = [
        *(table.get(name, -1) for name in functions),
        key.argument if key else 0,
        *(words + [0] * _MOST_ARGUMENTS)[:_MOST_ARGUMENTS],
        sum(1 << index for index in offsets),
        *(input_bytes, arena_bytes, len(rows)),
        *(words[-1], last.rows[0].nbytes if calls.may_draw and isinstance(last, In) else 0),
        calls.returns_status,
    ]
    body = np.hstack(list(buffers.values())).tobytes()
    symbols = "".join(f"{target.symbols.get(name, '')}\0" for name in functions)
    content = np.array(header, "<i8").tobytes() + body + symbols.encode()
    return PackedCalls(content, offsets, arena_bytes)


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


@dataclass(frozen=True, order=True)
class Place:
    """An instruction, by its address in a file."""

    file: Path
    address: int


@dataclass(frozen=True, order=True)
class _Segment:
    start: int
    # Where the file's address 0 was loaded.
    bias: int
    file: Path
    content: bytes


class Code:
    """The machine code of one run of the probe, at the addresses that it had there."""

    def __init__(self, dump: bytes) -> None:
        self._segments: list[_Segment] = []
        while dump:
            bias, start, name_bytes, size = struct.unpack_from("<4Q", dump)
            name, dump = os.fsdecode(dump[32 : 32 + name_bytes]), dump[32 + name_bytes :]
            self._segments.append(_Segment(start, bias, Path(name), dump[:size]))
            dump = dump[size:]
        self._segments.sort()

    def place(self, address: int) -> Place:
        segment = self._segment(address)
        return Place(segment.file, address - segment.bias)

    def decode(self, address: int) -> "Instruction":
        # Installed only on x86.
        from iced_x86 import Decoder

        segment = self._segment(address)
        offset = address - segment.start
        content = segment.content[offset : offset + _LONGEST_INSTRUCTION]
        return Decoder(64, content, ip=address).decode()

    def _segment(self, address: int) -> _Segment:
        segment = self._segments[bisect.bisect(self._segments, address, key=lambda s: s.start) - 1]
        if not 0 <= address - segment.start < len(segment.content):
            raise Unavailable("it runs code that it made or loaded itself")
        return segment


@dataclass(frozen=True)
class Answers:
    """The files that one run of the probe left."""

    folder: Path

    def read(self, operation_index: int, name: str) -> bytes:
        return (self.folder / f"{operation_index}.{name}").read_bytes()

    def code(self) -> Code:
        return Code((self.folder / "code").read_bytes())


class Monitor:
    def __init__(self, compiler: Compiler, built: Built) -> None:
        self.built = built
        self.program = build_program(compiler, "the probe", FLAGS, ["probe/*.c"])

    @contextmanager
    def run(
        self,
        mode: Mode,
        subjects: Sequence[tuple[str, Calls]],
        rows: Sequence[int] | None = None,
        under: Sequence[str] = (),
        beside: Callable[[Answers], AbstractContextManager[object]] = nullcontext,
    ) -> Iterator[Answers]:
        """Each subject is an operation with its calls, of which `rows` chooses some.

        `beside` is entered while the probe runs.
        """
        with tempfile.TemporaryDirectory(prefix="pqbench-") as name:
            files = [str(index) for index in range(len(subjects))]
            for file, (operation, calls) in zip(files, subjects, strict=True):
                chosen = range(len(calls)) if rows is None else rows
                subject = pack_calls(self.built.target(), operation, calls, np.array(chosen))
                Path(name, file).write_bytes(subject.content)
            command = [*under, str(self.program), mode, str(self.built.library), *files]
            with beside(Answers(Path(name))):
                run_child(command, Path(name), seconds=_HANG_SECONDS)
            yield Answers(Path(name))


def build_program(
    compiler: Compiler, name: str, flags: Sequence[str], sources: Sequence[str]
) -> Path:
    """Compiles a program into the cache, once. Its file's name changes whenever it does.

    `sources` are patterns in csrc/. `name` is for the Unsupported that a failure raises.
    """
    files = find_files(CSRC, sources)
    entry = entry_path("programs", hash_files(CSRC, [*files, *_HEADERS]), compiler.identity, flags)
    compiled = sorted(file for file in files if not file.endswith(".h"))

    def compile_into(folder: Path) -> None:
        try:
            compiler.run([*flags, *compiled, "-ldl", "-o", str(folder / entry.name)], CSRC)
        except VariantError as error:
            raise Unsupported(f"{compiler.version} cannot make {name}: {error}") from error

    return make_folder(entry, compile_into) / entry.name
