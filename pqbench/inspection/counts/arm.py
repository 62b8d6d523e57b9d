"""Counts of builds for 64-bit Arm, under qemu. docs/counts.md gives the definitions."""

import re
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache

from capstone import CS_ARCH_ARM64, CS_MODE_ARM, Cs  # type: ignore[import-untyped, unused-ignore]

from pqbench.builds.build import Built
from pqbench.errors import Unavailable, VariantError
from pqbench.inspection.counts.inputs import SEED, calls_to_count
from pqbench.inspection.counts.rows import (
    CachedCounts,
    Counted,
    Figures,
    counts_table,
    means,
    rows_and_gaps,
)
from pqbench.inspection.emulation.guest import (
    INSTRUCTION_BYTES,
    WITH_SHA3,
    ArmExecution,
    Tools,
    start_guest,
)
from pqbench.locks import share_machine
from pqbench.records.supplements import Supplement
from pqbench.system import allowed_cpus
from pqbench.timing.library import Harness
from pqbench.variants import AARCH64

# The key of the facts that say what was emulated, and by what.
EMULATION = "emulation"
# One for all builds, since the C library chooses its routines by the CPU.
COUNTING_CPU = WITH_SHA3
# A build that passed the correctness check, the operations to count, and the check's notes.
Countable = tuple[Built, Sequence[str], Mapping[str, str]]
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


def count_emulated(
    tools: Tools, builds: Sequence[Countable], harness: Harness | None = None
) -> Supplement:
    with share_machine(), ThreadPoolExecutor(len(allowed_cpus())) as pool:
        outcomes = list(pool.map(lambda countable: _count(tools, harness, *countable), builds))
    emulation = {
        "architecture": AARCH64,
        "emulator": tools.qemu_version,
        "cpu": COUNTING_CPU.model,
        "compiler": tools.compiler.version,
    }
    return Supplement(
        counts_table(row for rows, _ in outcomes for row in rows),
        tuple(gap for _, gaps in outcomes for gap in gaps),
        {"seed": SEED, "valgrind": None, EMULATION: emulation},
    )


def _count(
    tools: Tools,
    harness: Harness | None,
    built: Built,
    operations: Sequence[str],
    notes: Mapping[str, str],
) -> Counted:
    target = built.target()

    def find(batch: Sequence[str]) -> list[Figures]:
        subjects = [(name, calls_to_count(target, name, harness)) for name in batch]
        try:
            with start_guest(tools, COUNTING_CPU, target) as guest:
                return [tally(guest.run_counted(*subject)) for subject in subjects]
        except VariantError as error:
            raise Unavailable(str(error)) from error

    cached = CachedCounts(built, tools.identity, COUNTING_CPU.option)
    found, failures = cached.recall("qemu", operations, find)
    return rows_and_gaps(target.scheme, target.variant, found, failures, notes)


def tally(execution: ArmExecution) -> dict[str, float]:
    """The columns of records/counts.py that need no Valgrind."""
    executed = execution.executed.values()
    return means(((_kinds(code), times) for code, times in executed), execution.instructions) | {
        "string_rounds": 0,
        "stack_bytes": execution.stack_bytes,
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
