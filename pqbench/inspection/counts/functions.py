"""Shares out an x86 call's instructions among the functions that hold them."""

import bisect
from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from elftools.elf.elffile import ELFFile
from iced_x86 import FlowControl, Instruction

from pqbench.inspection.monitor import Code, Place


class _Symbol(NamedTuple):
    address: int
    # 0 for a bare label, which is all that many assembly files give a function.
    size: int
    name: str


def runs_by_function(executed: Sequence[tuple[Instruction, int]], code: Code) -> Counter[str]:
    """How many instructions ran in each function. Code that has no name goes by its file's."""
    loop_labels = {
        code.place(instruction.near_branch_target)
        for instruction, _ in executed
        if instruction.flow_control == FlowControl.CONDITIONAL_BRANCH
    }

    @cache
    def functions(file: Path) -> list[_Symbol]:
        return [s for s in _symbols(file) if s.size or Place(file, s.address) not in loop_labels]

    runs: Counter[str] = Counter()
    for instruction, times in executed:
        place = code.place(instruction.ip)
        symbols, name = functions(place.file), f"(in {place.file.name})"
        if after := bisect.bisect(symbols, place.address, key=lambda symbol: symbol.address):
            symbol = symbols[after - 1]
            if not symbol.size or place.address < symbol.address + symbol.size:
                # The compiler's copies, such as f.constprop.0, count as the function.
                name = symbol.name.partition(".")[0] or symbol.name
        runs[name] += times
    return runs


def _symbols(file: Path) -> list[_Symbol]:
    if not file.is_file():  # The kernel's vDSO.
        return []
    return _read_symbols(file, file.stat().st_ctime_ns)


@lru_cache(maxsize=8)
def _read_symbols(file: Path, _changed: int) -> list[_Symbol]:
    """Kept, since every operation runs some of the C library, whose table is slow to read."""
    with file.open("rb") as stream:
        elf: Any = ELFFile(stream)
        tables = (*elf.iter_sections("SHT_SYMTAB"), *elf.iter_sections("SHT_DYNSYM"))
        return sorted(
            _Symbol(symbol["st_value"], symbol["st_size"], symbol.name)
            for table in tables
            for symbol in table.iter_symbols()
            if symbol["st_info"]["type"] in ("STT_FUNC", "STT_NOTYPE")
            and isinstance(symbol["st_shndx"], int)
            # _init has no size, and would claim the stubs of the calls into other libraries.
            and symbol.name not in ("", "_init")
        )
