"""How often each instruction of a call runs, from the probe's counts of basic blocks."""

import os
import struct
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
from iced_x86 import Instruction

from pqbench.inspection.counts.translation import CLONED, ends_block, translate
from pqbench.inspection.probe import Answers, Probe, ProbeFailed
from pqbench.timing.calls import Array, Calls

_WORD = struct.Struct("<Q")
# No call can jump to this address, so it may end the questions.
_STOP = 1 << 63


@dataclass(frozen=True)
class Profile:
    """One operation's calls, each from the function's first instruction through its return."""

    # Each instruction that ran, and how often in all the calls together.
    executed: list[tuple[Instruction, int]]
    # Both for each call. The first counts an instruction with a rep prefix once, as a CPU does.
    retired: Array
    string_rounds: Array
    # Below the return address, in the deepest call.
    stack_bytes: int

    @property
    def instructions(self) -> Array:
        """As Callgrind counts them."""
        return np.asarray(self.retired + self.string_rounds)


def profile_calls(probe: Probe, subjects: Sequence[tuple[str, Calls]]) -> list[Profile]:
    translator = _Translator()
    with probe.run("blocks", subjects, beside=translator.serving) as answers:
        return [
            _profile(answers.read(index, "blocks"), len(calls), translator.blocks)
            for index, (_, calls) in enumerate(subjects)
        ]


class _Translator:
    """Answers the probe, through two named pipes, when it meets a block for the first time."""

    def __init__(self) -> None:
        self.blocks: dict[int, list[Instruction]] = {}

    @contextmanager
    def serving(self, answers: Answers) -> Iterator[None]:
        paths = [answers.folder / name for name in ("questions", "replies")]
        for path in paths:
            os.mkfifo(path)
        # Holding both ends of each means that neither side waits to open it.
        questions, replies = (os.open(path, os.O_RDWR) for path in paths)
        with ThreadPoolExecutor(1) as thread:
            served = thread.submit(self._serve, answers, questions, replies)
            try:
                yield
            finally:
                os.write(questions, _WORD.pack(_STOP))
                failure = served.exception()
                os.close(questions)
                os.close(replies)
                if failure:
                    raise failure

    def _serve(self, answers: Answers, questions: int, replies: int) -> None:
        code, copies = None, dict[int, bytes]()
        while (address := _WORD.unpack(os.read(questions, _WORD.size))[0]) != _STOP:
            try:
                if address == CLONED:
                    raise ProbeFailed("it starts a thread or a process, which cannot be followed")
                if address not in copies:
                    code = code or answers.code()
                    block = self.blocks[address] = [code.decode(address)]
                    while not ends_block(block[-1]):
                        block.append(code.decode(block[-1].next_ip))
                    copies[address] = translate(block)
            finally:
                # An empty copy ends the probe.
                copy = copies.get(address, b"")
                os.write(replies, _WORD.pack(len(copy)) + copy)


def _profile(answer: bytes, rows: int, blocks: dict[int, list[Instruction]]) -> Profile:
    """As csrc/probe/blocks.c lays the answer out."""
    words = np.frombuffer(answer, "<i8")
    rounds, runs_so_far = [], []
    for _ in range(rows):
        rounds.append(words[0])
        runs_so_far.append(words[2 : 2 + words[1]])
        words = words[2 + words[1] :]
    *addresses, stack_bytes = words.tolist()
    runs = np.array([np.pad(row, (0, len(addresses) - len(row))) for row in runs_so_far])
    # Blocks overlap where a jump leads into the middle of one.
    times: Counter[int] = Counter()
    found = {}
    for address, total in zip(addresses, runs.sum(axis=0).tolist(), strict=True):
        for instruction in blocks[address]:
            times[instruction.ip] += total
            found[instruction.ip] = instruction
    lengths = np.array([len(blocks[address]) for address in addresses])
    executed = [(found[address], total) for address, total in times.items()]
    return Profile(executed, runs @ lengths, np.array(rounds), stack_bytes)
