"""A library's machine code and what leads into it, from an ELF or a Mach-O file."""

import bisect
import struct
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile
from macholib import mach_o
from macholib.MachO import MachO
from macholib.SymbolTable import SymbolTable

# Said of code that the decoder does not know, so that a list of sets is never silently short.
UNDECODED = "undecoded"
# GLOB_DAT and JUMP_SLOT, of x86-64 and of aarch64.
_GOT_RELOCATIONS = (6, 7, 1025, 1026)
# The encodings of an .eh_frame_hdr whose table is pairs of 32-bit offsets, as all linkers make it.
_USUAL_FRAME_HEADER = b"\x01\x1b\x03\x3b"
_MACH_O_MAGIC = b"\xcf\xfa\xed\xfe"


class Use(NamedTuple):
    """What one instruction refers to. 0 is nothing."""

    branch: int = 0
    # The address that it takes, or loads from.
    data: int = 0
    # It branches to an address in a register.
    indirect: bool = False


@dataclass
class Image:
    """The machine code of one file, with its functions and the pointers to them."""

    is_arm: bool
    # Each section of code, by its address.
    code: dict[int, bytes]
    addresses: dict[str, int] = field(default_factory=dict)
    # Each function's size, by its address; 0 where it is not known.
    sizes: dict[int, int] = field(default_factory=dict)
    # The name whose address the loader writes to each slot.
    slots: dict[int, str] = field(default_factory=dict)
    # Addresses that the data holds. Such a function counts as reached: anything may call it.
    pointers: list[int] = field(default_factory=list)

    def section_around(self, address: int) -> int | None:
        """The start of the section of code that holds an address."""
        return next((at for at, code in self.code.items() if 0 <= address - at < len(code)), None)

    def function_around(self, address: int) -> tuple[int, int]:
        """The start and the end of the function that holds an address; 0 if not known."""
        index = bisect.bisect(self._starts, address)
        if not index:
            return 0, 0
        start = self._starts[index - 1]
        following = self._starts[index] if index < len(self._starts) else start
        end = start + self.sizes[start] if self.sizes[start] else following
        return (start, end) if address < end else (0, 0)

    def ends_at(self, address: int) -> bool:
        """Whether a function ends here. A call that ends one never returns."""
        return self.function_around(address - 1)[1] == address

    @cached_property
    def _starts(self) -> list[int]:
        return sorted(self.sizes)


def read_image(path: Path) -> Image:
    """The code of an object file or a library, for Linux or for macOS."""
    return _read_mach_o(path) if is_mach_o(path) else _read_elf(path)


def is_mach_o(path: Path) -> bool:
    """Whether the file is for macOS."""
    with path.open("rb") as stream:
        return stream.read(len(_MACH_O_MAGIC)) == _MACH_O_MAGIC


def _read_mach_o(path: Path) -> Image:
    """Names lose their underscore. Pointers in data are not read, so every function is reached."""
    file = MachO(str(path), allow_unknown_load_commands=True)
    (header,) = file.headers
    segments = (data for load, _, data in header.commands if load.cmd == mach_o.LC_SEGMENT_64)
    sections = [section for segment in segments for section in segment]
    # What C defines: other labels have no underscore.
    defined = {
        name[1:].decode(errors="replace"): symbol
        for symbol, name in SymbolTable(file).nlists
        if symbol.n_type & (mach_o.N_STAB | mach_o.N_TYPE) == mach_o.N_SECT and name[:1] == b"_"
    }
    image = Image(mach_o.CPU_TYPE_NAMES.get(header.header.cputype) == "ARM64", {})
    for number, section in enumerate(sections, 1):
        if section.sectname.rstrip(b"\0") == b"__text":
            start, end = int(section.addr), int(section.addr + section.size)
            image.code[start] = section.section_data
            image.addresses |= {n: int(s.n_value) for n, s in defined.items() if s.n_sect == number}
            image.sizes |= dict.fromkeys([*image.addresses.values(), end], 0)
    image.pointers += image.addresses.values()
    return image


def _read_elf(path: Path) -> Image:
    with path.open("rb") as stream:
        elf: Any = ELFFile(stream)
        code = {
            section["sh_addr"]: section.data()
            for section in elf.iter_sections("SHT_PROGBITS")
            if section["sh_flags"] & SH_FLAGS.SHF_EXECINSTR
        }
        image = Image(elf["e_machine"] == "EM_AARCH64", code)
        image.sizes.update(dict.fromkeys(_frame_starts(elf), 0))
        for table in (*elf.iter_sections("SHT_SYMTAB"), *elf.iter_sections("SHT_DYNSYM")):
            for symbol in table.iter_symbols():
                if symbol["st_shndx"] != "SHN_UNDEF":
                    image.addresses[symbol.name] = symbol["st_value"]
                    if symbol["st_info"]["type"] == "STT_FUNC":
                        image.sizes[symbol["st_value"]] = symbol["st_size"]
        for table in elf.iter_sections("SHT_RELA"):
            _read_pointers(image, table, elf.get_section(table["sh_link"]))
    return image


def _read_pointers(image: Image, relocations: Any, symbols: Any) -> None:
    for slot, kind, index, addend in struct.iter_unpack("<QIIq", relocations.data()):
        name = symbols.get_symbol(index).name if index else ""
        if kind in _GOT_RELOCATIONS:
            image.slots[slot] = name
        else:
            image.pointers.append(image.addresses.get(name, 0) + addend)


def _frame_starts(elf: Any) -> list[int]:
    """The unwinder's table names the functions of a stripped library too."""
    section = elf.get_section_by_name(".eh_frame_hdr")
    if section is None or not section.data().startswith(_USUAL_FRAME_HEADER):
        return []
    (count,) = struct.unpack_from("<I", section.data(), 8)
    entries = struct.iter_unpack("<ii", section.data()[12 : 12 + 8 * count])
    return [section["sh_addr"] + offset for offset, _ in entries]


class Walk(ABC):
    """Follows branches from the entry points, so that data among the code is never read as code."""

    def __init__(self, image: Image) -> None:
        self.image = image
        self.features: set[str] = set()
        self.imports: set[str] = set()
        # By the address of each instruction that was reached.
        self.uses: dict[int, Use] = {}
        self.divisions: set[int] = set()
        self._pending = list(image.pointers)

    def follow(self, symbols: set[str]) -> None:
        """Visits every instruction that the functions of these names can reach."""
        self._pending += [at for name, at in self.image.addresses.items() if name in symbols]
        while self._pending:
            self._run_from(self._pending.pop())

    @abstractmethod
    def _run_from(self, address: int, end: int = 0) -> None:
        """To the end of a straight path; or, given `end`, through everything before it."""

    def _record(self, address: int, use: Use) -> None:
        self.uses[address] = use
        if use.branch:
            self._pending.append(use.branch)
        elif name := self.image.slots.get(use.data):
            self.imports.add(name)
            self._pending.append(self.image.addresses.get(name, 0))
        elif use.data in self.image.sizes:
            self._pending.append(use.data)

    def _sweep_function(self, address: int) -> None:
        """A jump table may lead anywhere in its function."""
        start, end = self.image.function_around(address)
        if end:
            self._run_from(start, end)
