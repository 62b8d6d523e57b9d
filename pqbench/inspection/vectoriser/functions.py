"""A library's functions: which call which, and what source is in each."""

import bisect
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from elftools.elf.elffile import ELFFile

from pqbench.builds.binaries.instruction_sets import walks
from pqbench.errors import VariantError
from pqbench.processes import capture


@dataclass(eq=False)
class Function:
    """A function of machine code. It has several names, if the compiler merged identical ones."""

    names: set[str] = field(default_factory=set)
    # Those that it calls, or whose address it takes.
    uses: set["Function"] = field(default_factory=set)
    # Its own source and all that was inlined into it.
    source_functions: set[str] = field(default_factory=set)
    files: set[Path] = field(default_factory=set)


class Functions:
    def __init__(self, library: Path, symbols: Collection[str]) -> None:
        self._at: dict[int, Function] = defaultdict(Function)
        # By file and line: the source function that the line is in.
        self._owners: dict[Path, dict[int, str]] = defaultdict(dict)
        with library.open("rb") as stream:
            elf: Any = ELFFile(stream)
            for symbol in elf.get_section_by_name(".symtab").iter_symbols():
                if symbol["st_info"]["type"] == "STT_FUNC" and symbol["st_value"]:
                    self._at[symbol["st_value"]].names.add(symbol.name)
            tables = elf.iter_sections("SHT_RELA")
            pointers = {r["r_offset"]: r["r_addend"] for t in tables for r in t.iter_relocations()}
        self._starts = sorted(self._at)
        stored = (self._at[address] for address in pointers.values() if address in self._at)
        callbacks = {function for function in stored if function.names.isdisjoint(symbols)}
        instructions = dict(walks([library], symbols))[library].uses
        for address, use in instructions.items():
            uses = self._around(address).uses
            if use.branch >= self._starts[0]:
                uses.add(self._around(use.branch))
            elif use.data:
                if (target := pointers.get(use.data, use.data)) in self._at:
                    uses.add(self._at[target])
            elif use.indirect:
                uses |= callbacks
        for address, name, file, line in _frames(library, instructions):
            self._around(address).source_functions.add(name)
            self._around(address).files.add(file)
            self._owners[file].setdefault(line, name)
        if not self._owners:
            raise VariantError("addr2line finds no source lines in it. Remove any flag that strips")

    def reached_from(self, symbol: str) -> set[Function]:
        pending = [function for function in self._at.values() if symbol in function.names]
        reached = set()
        while pending:
            if (function := pending.pop()) not in reached:
                reached.add(function)
                pending += function.uses
        return reached

    def source_function(self, file: Path, line: int) -> str:
        """An unrolled loop's own line has no code, but the first line of its body has."""
        owners = self._owners[file]
        nearest = min(owners, key=lambda other: (other < line, abs(other - line)), default=0)
        return owners.get(nearest, "")

    def _around(self, address: int) -> Function:
        """The linker's stubs come before the first function, and belong to none."""
        index = bisect.bisect(self._starts, address)
        return self._at[self._starts[index - 1]] if index else Function()


def _frames(library: Path, addresses: Collection[int]) -> Iterator[tuple[int, str, Path, int]]:
    """For each address, the function, file and line of each level of inlining."""
    command = ["addr2line", "--addresses", "--functions", "--inlines", "-e", str(library)]
    asked = "\n".join(map(hex, addresses))
    try:
        done = capture(command, given=asked)
    except OSError as error:
        raise VariantError("addr2line does not start. Install binutils") from error
    files: dict[str, Path] = {}
    _, *answers = re.split(r"^0x(\w+)\n", done.stdout, flags=re.MULTILINE)
    for address, frames in zip(answers[::2], answers[1::2], strict=True):
        for name, file, line in re.findall(r"^(.*)\n(.*):([1-9]\d*)", frames, re.MULTILINE):
            if file not in files:
                files[file] = Path(file).resolve()
            yield int(address, 16), name.partition(".")[0], files[file], int(line)
