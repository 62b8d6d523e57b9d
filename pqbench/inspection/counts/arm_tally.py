"""What an executed Arm instruction counts as. docs/emulation.md gives the definitions."""

import re
from functools import cache

from capstone import CS_ARCH_ARM64, CS_MODE_ARM, Cs  # type: ignore[import-untyped, unused-ignore]

from pqbench.inspection.counts.rows import means
from pqbench.inspection.emulation.guest import INSTRUCTION_BYTES, ArmProfile

_CONDITIONAL = re.compile(r"b\.|[ct]bn?z")
_ALWAYS = ("b", "bl", "br", "blr", "ret")
_ATOMIC = re.compile(r"cas|swp|(ld|st)(add|clr|eor|set|[su]m(ax|in))")
# The first pattern that matches the start of a mnemonic decides.
_PATTERNS = {
    "multiply": r"([suf]|sqr?d|p)?(mul|ml[as])|[suf]?n?m(add|sub|neg)|(s|u|su|us)dot",
    "shuffle": r"tb[lx]|zip|uzp|trn|ext$|rev|dup|ins|[su]mov|(sq|uq)?xtu?n|[su]xtl|bsl|bi[tf]",
    "move": r"f?mov|mvni|ld|st|csel|swp|cas|adr|[su]xt",
    "logic": r"and|or[rn]|eo[rn]|bic|mvn|not|tst|ls[lr]|asr|ror|extr|[su]?bf|rbit|rax1|xar|bcax"
    r"|[su]?q?r?sh[lr]|s[lr]i|cmtst",
    "arithmetic": r"[surf]*q?h?(add|sub|abs|ab[da]|neg|min|max|div|adalp)|[su]r?sra|adc|sbc|ngc"
    r"|f?c?cm|cs?(inc|inv|neg)|cset|cl[sz]|cnt",
}
_VECTOR_REGISTER = re.compile(r"\b[vqdshb]\d+\b")
_LANE = re.compile(r"\[\d+\]")


def tally(profile: ArmProfile) -> dict[str, float]:
    """The columns of records/counts.py that need no Valgrind."""
    executed = profile.executed.values()
    return means(((_kinds(code), times) for code, times in executed), profile.instructions) | {
        "string_rounds": 0,
        "stack_bytes": profile.stack_bytes,
        "code_bytes": INSTRUCTION_BYTES * len(executed),
    }


def decode(code: bytes) -> tuple[str, str]:
    """An instruction's mnemonic and operands. Both are empty if Capstone does not know it."""
    found = list(Cs(CS_ARCH_ARM64, CS_MODE_ARM).disasm_lite(code, 0))
    return found[0][2:] if found else ("", "")


@cache
def _kinds(code: bytes) -> dict[str, int]:
    mnemonic, operands = decode(code)
    is_conditional = bool(_CONDITIONAL.match(mnemonic))
    is_branch = is_conditional or mnemonic in _ALWAYS
    is_atomic = bool(_ATOMIC.match(mnemonic))
    loads = is_atomic or mnemonic.startswith("ld")
    stores = is_atomic or mnemonic.startswith("st") or operands.startswith("zva,")
    return {
        "retired_instructions": 1,
        "branches": is_branch,
        "conditional_branches": is_conditional,
        "memory_operands": loads or stores,
        "loads": loads,
        "stores": stores,
        f"class_{'branch' if is_branch else _class_of(mnemonic, operands)}": 1,
        "width_128" if _VECTOR_REGISTER.search(operands) else "width_scalar": 1,
    }


def _class_of(mnemonic: str, operands: str) -> str:
    if mnemonic == "mov" and _LANE.search(operands):
        return "shuffle"
    return next((name for name, p in _PATTERNS.items() if re.match(p, mnemonic)), "other")
