"""Orders the instructions of a Keccak round for the x86-64 core that it runs on.

    taskset -c 1 python scripts/order_keccak.py avx512 --seconds 600
    python scripts/generate_tables.py

It starts from the order in scripts/tables/orders/, and replaces that with any faster one that it
finds. Each step times a few neighbours of the current order and moves to the fastest, so the
timer's noise is the temperature of an annealing. It needs Linux and the GNU assembler.
"""

import argparse
import ctypes
import mmap
import random
import statistics
import subprocess
import tempfile
import textwrap
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from elftools.elf.elffile import ELFFile
from tables.assembly import Loop, OutOfRegistersError
from tables.keccak_rounds import ORDERS, avx2_loop, avx512_loop, read_order

NEIGHBOURS = 7
STEPS_BETWEEN_TRIALS = 25
SAMPLES_A_STEP, SAMPLES_A_TRIAL = 12, 300
# Beside a busy sibling thread the front end is the limit, so a longer round must earn its length.
COST_OF_AN_INSTRUCTION = 0.002
SLOT_BYTES = 4096

# Returns the ticks of 240 rounds. Their time does not depend on the data, so none is loaded.
_TIMED = """
.balign {slot}
    lea 2048(%rdi), %rsi
    mov %rdi, %r9
    add $1024, %rdi
    mov $240, %ecx
    lfence; rdtsc; lfence
    mov %eax, %r8d
.balign 32
1:  {round}
    xchg %rdi, %rsi
    dec %ecx
    jnz 1b
    lfence; rdtsc
    sub %r8d, %eax
    vzeroupper
    ret
"""


@dataclass(frozen=True)
class Target:
    loop: Callable[[], Loop]
    # The CPU's flag, as Linux names it.
    needs: str
    # For each width that the round runs at, what stands in for its macros.
    widths: tuple[dict[str, str], ...]


TARGETS = {
    "avx2": Target(
        avx2_loop,
        "avx2",
        (
            {f"FROM({i})": f"{32 * (i - 12)}(%rdi)" for i in range(25)}
            | {f"TO({i})": f"{32 * (i - 12)}(%rsi)" for i in range(25)}
            | dict.fromkeys(("CONSTANT", "by_8(%rip)", "by_56(%rip)"), "(%r9)"),
        ),
    ),
    "avx512": Target(
        avx512_loop,
        "avx512vl",
        (
            {"\\w\\()": "y", "\\constant": "(%r9){1to4}"},
            {"\\w\\()": "z", "\\constant": "(%r9){1to8}"},
        ),
    ),
}


class Stopwatch:
    """Assembles rounds, and times them in turn."""

    def __init__(self, target: Target, folder: Path) -> None:
        self._widths, self._object = target.widths, folder / "rounds.o"
        size = SLOT_BYTES * (NEIGHBOURS + 1) * len(target.widths)
        self._code = mmap.mmap(-1, size, prot=mmap.PROT_READ | mmap.PROT_WRITE | mmap.PROT_EXEC)
        self._data = mmap.mmap(-1, mmap.PAGESIZE)
        signature = ctypes.CFUNCTYPE(ctypes.c_uint32, ctypes.c_void_p)
        self._slots = [signature(_address(self._code) + at) for at in range(0, size, SLOT_BYTES)]

    def ticks(self, rounds: Sequence[Sequence[str]], samples: int) -> list[float]:
        """For each round, the geometric mean over the widths of its faster samples."""
        self._load([_spelled(lines, width) for lines in rounds for width in self._widths])
        count, data = len(self._widths), _address(self._data)
        slots = self._slots[: len(rounds) * count]
        readings = [[slot(data) for slot in slots] for _ in range(samples)]
        low = [statistics.fmean(sorted(r)[: samples // 2]) for r in zip(*readings, strict=True)]
        return [statistics.geometric_mean(low[i : i + count]) for i in range(0, len(low), count)]

    def _load(self, rounds: Sequence[str]) -> None:
        source = "".join(_TIMED.format(slot=SLOT_BYTES, round=text) for text in rounds)
        subprocess.run(["as", "-o", self._object], input=source, text=True, check=True)
        with self._object.open("rb") as file:
            code = next(ELFFile(file).iter_sections("SHT_PROGBITS")).data()
        self._code[: len(code)] = code


def _address(memory: mmap.mmap) -> int:
    return ctypes.addressof(ctypes.c_char.from_buffer(memory))


def _spelled(lines: Sequence[str], macros: dict[str, str]) -> str:
    text = "\n".join(lines)
    for macro, meaning in macros.items():
        text = text.replace(macro, meaning)
    return text


def shifted(loop: Loop, order: Sequence[str], rng: random.Random) -> list[str]:
    """Moves one operation, and with it those in its way that it needs or that need it."""
    backwards = rng.random() < 0.5
    names = list(reversed(order) if backwards else order)
    start = rng.randrange(len(names) - 1)
    end = start + 2 + int(rng.expovariate(1 / 8))
    moved, passed = [names[start]], list[str]()
    for name in names[start + 1 : end]:
        pairs = ((name, other) if backwards else (other, name) for other in moved)
        tied = any(value in loop.operations[user].operands for value, user in pairs)
        (moved if tied else passed).append(name)
    names[start:end] = passed + moved
    return names[::-1] if backwards else names


@dataclass(frozen=True)
class Candidate:
    order: list[str]
    lines: list[str]


def neighbour(loop: Loop, order: list[str], rng: random.Random) -> Candidate:
    while True:
        changed = order
        for _ in range(rng.randint(1, 3)):
            changed = shifted(loop, changed, rng)
        try:
            return Candidate(changed, loop.write(changed))
        except OutOfRegistersError:
            continue


def cheapest(watch: Stopwatch, candidates: Sequence[Candidate], samples: int) -> Candidate:
    ticks = watch.ticks([candidate.lines for candidate in candidates], samples)
    lengths = [1 + COST_OF_AN_INSTRUCTION * len(candidate.lines) for candidate in candidates]
    return candidates[min(range(len(ticks)), key=lambda i: ticks[i] * lengths[i])]


def search(
    loop: Loop, watch: Stopwatch, order: list[str], seconds: float, rng: random.Random
) -> list[str]:
    """The best order so far gives way only in a long trial, so that luck cannot replace it."""
    first = best = current = Candidate(order, loop.write(order))
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        for _ in range(STEPS_BETWEEN_TRIALS):
            others = [neighbour(loop, current.order, rng) for _ in range(NEIGHBOURS)]
            current = cheapest(watch, [current, *others], SAMPLES_A_STEP)
        best = cheapest(watch, [best, current], SAMPLES_A_TRIAL)
    before, after = watch.ticks([first.lines, best.lines], 10 * SAMPLES_A_TRIAL)
    print(f"{len(best.lines)} instructions, {before / after:.3f} times as fast as at the start")
    return best.order if after < before else order


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("backend", choices=TARGETS)
    parser.add_argument("--seconds", type=float, default=120, help="how long to search")
    parser.add_argument("--output", type=Path, help="where to write the order instead")
    arguments = parser.parse_args()
    target = TARGETS[arguments.backend]
    if target.needs not in Path("/proc/cpuinfo").read_text("utf-8").split():
        parser.error(f"this CPU lacks {target.needs}")
    with tempfile.TemporaryDirectory() as folder:
        watch, start = Stopwatch(target, Path(folder)), read_order(arguments.backend)
        order = search(target.loop(), watch, start, arguments.seconds, random.Random())
    output = arguments.output or ORDERS / f"{arguments.backend}.txt"
    output.write_text(textwrap.fill(" ".join(order), 100) + "\n", "utf-8")


if __name__ == "__main__":
    main()
