"""What an x86 call executes, from counts of its basic blocks. See docs/counts.md."""

import os
import re
import struct
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache

import numpy as np
from iced_x86 import (
    FlowControl,
    Instruction,
    InstructionInfoFactory,
    Mnemonic,
    OpKind,
    RegisterExt,
)

from pqbench.builds.binaries.x86_code import MNEMONICS, READS, WRITES
from pqbench.errors import Unavailable
from pqbench.inspection.counts.functions import runs_by_function
from pqbench.inspection.counts.rows import means
from pqbench.inspection.counts.translation import CLONED, ends_block, translate
from pqbench.inspection.monitor import Answers, Code, Monitor
from pqbench.schemes.calls import Array, Calls

_WORD = struct.Struct("<Q")
# No call can jump to this address, so it may end the questions.
_STOP = 1 << 63
# The first pattern that matches the start of a mnemonic, with or without its v, decides.
_PATTERNS = {
    "multiply": r"i?mul|pmul|pmadd|pdp|pclmul|fn?m(add|sub)|gf2p8mul",
    "shuffle": r"p?shuf|perm|p?unpck|pack|p?blend|p?align|p?(insr|extr)|insert|extract|pmultishift"
    r"|p?(compress|expand)|ps[lr]ldq|p?broadcast|pmov(?!msk|[bwdq]2m|m2)"
    r"|mov(hlps|lhps|ddup|s[hl]dup)|bswap",
    "move": r"k?mov|pmov|cmov|push|pop(?!cnt)|leave|xchg|lddqu|p?maskmov|p?gather|p?scatter"
    r"|stos|lods|cbw|cwd|cdq|cqo",
    "logic": r"[kp]?(and|x?or|xnor|not|test)|pternlog|ps(ll|rl|ra)|p?sh[lr]|sa[lr]|p?ro[lr]|rc[lr]"
    r"|kshift|bt|bextr|bls|bzhi|pdep|pext",
    "arithmetic": r"[kp]?(h?add|h?sub|cmp|abs|min|max)|ad[co]|sbb|inc|dec|neg|lea|i?div|pavg|psign"
    r"|psad|p?popcnt|p?lzcnt|tzcnt|bs[fr]|set|xadd",
}


@dataclass(frozen=True)
class X86Execution:
    """One operation's calls, each from the function's first instruction through its return."""

    # Each instruction that ran, and how often in all the calls together.
    executed: list[tuple[Instruction, int]]
    # Both for each call. The first counts an instruction with a rep prefix once, as a CPU does.
    retired: Array
    string_rounds: Array
    # Below the return address, in the deepest call.
    stack_bytes: int
    # By function: how many of `executed` ran in it.
    functions: Counter[str]

    @property
    def instructions(self) -> Array:
        """The instructions of each call, as Callgrind counts them."""
        return np.asarray(self.retired + self.string_rounds)


def run_counted(monitor: Monitor, subjects: Sequence[tuple[str, Calls]]) -> list[X86Execution]:
    translator = _Translator()
    with monitor.run("blocks", subjects, beside=translator.serving) as answers:
        code = answers.code()
        return [
            _execution(answers.read(index, "blocks"), len(calls), translator.blocks, code)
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
                    raise Unavailable("it starts a thread or a process, which cannot be followed")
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


def _execution(
    answer: bytes, rows: int, blocks: dict[int, list[Instruction]], code: Code
) -> X86Execution:
    """Reads the probe's answer, as csrc/probe/blocks.c lays it out."""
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
    return X86Execution(
        executed, runs @ lengths, np.array(rounds), stack_bytes, runs_by_function(executed, code)
    )


def tally(execution: X86Execution) -> dict[str, float]:
    """The columns of records/counts.py that need no Valgrind."""
    factory = InstructionInfoFactory()
    kinds = ((_kinds(instruction, factory), times) for instruction, times in execution.executed)
    return means(kinds, execution.instructions) | {
        "string_rounds": float(execution.string_rounds.mean()),
        "stack_bytes": execution.stack_bytes,
        "code_bytes": sum(instruction.len for instruction, _ in execution.executed),
    }


def means_by_function(execution: X86Execution) -> dict[str, float]:
    """Each function's own instructions in a call. They add up to the call's instructions."""
    runs = execution.functions + Counter({"(rounds of rep loops)": execution.string_rounds.sum()})
    return {name: int(total) / execution.retired.size for name, total in runs.most_common()}


def _kinds(instruction: Instruction, factory: InstructionInfoFactory) -> dict[str, int]:
    flow = instruction.flow_control
    is_branch = flow != FlowControl.NEXT and instruction.mnemonic != Mnemonic.SYSCALL
    accesses = [memory.access for memory in factory.info(instruction).used_memory()]
    return {
        "retired_instructions": 1,
        "branches": is_branch,
        "conditional_branches": flow == FlowControl.CONDITIONAL_BRANCH,
        "memory_operands": sum(access in READS + WRITES for access in accesses),
        "loads": sum(access in READS for access in accesses),
        "stores": sum(access in WRITES for access in accesses),
        "stack_operands": instruction.is_stack_instruction,
        "class_branch" if is_branch else _class_of(instruction.mnemonic): 1,
        _width(instruction): 1,
    }


@cache
def _class_of(mnemonic: int) -> str:
    name = MNEMONICS[mnemonic].lower()
    matching = (kind for kind, pattern in _PATTERNS.items() if re.match(f"v?({pattern})", name))
    return f"class_{next(matching, 'other')}"


def _width(instruction: Instruction) -> str:
    operands = (i for i in range(instruction.op_count) if instruction.op_kind(i) == OpKind.REGISTER)
    vectors = filter(RegisterExt.is_vector_register, map(instruction.op_register, operands))
    return f"width_{8 * max(map(RegisterExt.size, vectors), default=0) or 'scalar'}"
