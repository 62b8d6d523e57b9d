"""What an executed instruction counts as. docs/counts.md gives the definitions."""

import re
from functools import cache

from iced_x86 import (
    FlowControl,
    Instruction,
    InstructionInfoFactory,
    Mnemonic,
    OpAccess,
    OpKind,
    RegisterExt,
)

from pqbench.inspection.counts.blocks import Profile
from pqbench.inspection.counts.rows import means

_MNEMONICS = {number: name.lower() for name, number in vars(Mnemonic).items() if name.isupper()}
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
_READS = (OpAccess.READ, OpAccess.COND_READ, OpAccess.READ_WRITE, OpAccess.READ_COND_WRITE)
_WRITES = (OpAccess.WRITE, OpAccess.COND_WRITE, OpAccess.READ_WRITE, OpAccess.READ_COND_WRITE)


def tally(profile: Profile) -> dict[str, float]:
    """The columns of records/counts.py that need no Valgrind."""
    factory = InstructionInfoFactory()
    kinds = ((_kinds(instruction, factory), times) for instruction, times in profile.executed)
    return means(kinds, profile.instructions) | {
        "string_rounds": float(profile.string_rounds.mean()),
        "stack_bytes": profile.stack_bytes,
        "code_bytes": sum(instruction.len for instruction, _ in profile.executed),
    }


def _kinds(instruction: Instruction, factory: InstructionInfoFactory) -> dict[str, int]:
    flow = instruction.flow_control
    is_branch = flow != FlowControl.NEXT and instruction.mnemonic != Mnemonic.SYSCALL
    accesses = [memory.access for memory in factory.info(instruction).used_memory()]
    return {
        "retired_instructions": 1,
        "branches": is_branch,
        "conditional_branches": flow == FlowControl.CONDITIONAL_BRANCH,
        "memory_operands": sum(access in _READS + _WRITES for access in accesses),
        "loads": sum(access in _READS for access in accesses),
        "stores": sum(access in _WRITES for access in accesses),
        "stack_operands": instruction.is_stack_instruction,
        "class_branch" if is_branch else _class_of(instruction.mnemonic): 1,
        _width(instruction): 1,
    }


@cache
def _class_of(mnemonic: int) -> str:
    matching = (n for n, p in _PATTERNS.items() if re.match(f"v?({p})", _MNEMONICS[mnemonic]))
    return f"class_{next(matching, 'other')}"


def _width(instruction: Instruction) -> str:
    operands = (i for i in range(instruction.op_count) if instruction.op_kind(i) == OpKind.REGISTER)
    vectors = filter(RegisterExt.is_vector_register, map(instruction.op_register, operands))
    return f"width_{8 * max(map(RegisterExt.size, vectors), default=0) or 'scalar'}"
