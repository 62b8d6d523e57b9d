"""Reading object files and libraries."""

import re
import struct
from collections.abc import Iterable
from pathlib import Path

from elftools.common.exceptions import ELFError
from elftools.elf.elffile import ELFFile

from pqbench.builds import diagnostics
from pqbench.builds.binaries.image import is_mach_o
from pqbench.processes import capture
from pqbench.variants import AARCH64, THIS_ARCHITECTURE, X86_64

# Where an installation keeps its libraries, under its prefix.
LIBRARY_FOLDERS = ("lib64", f"lib/{THIS_ARCHITECTURE}-linux-gnu", "lib")
_MOVABLE = re.compile(r"\.(text|rodata)(\.[\w.$]+)?", re.ASCII)
# Every process has these, and all variants may share them.
_RUNTIME = re.compile(r"(lib(c|m|mvec|dl|rt|util|pthread|gcc_s|stdc\+\+)|.*ld-linux[\w-]*)\.so")
# LLVM's, bare and in Apple's wrapper.
_BITCODE = (b"BC", b"\xde\xc0\x17\x0b")
_MACHINES = {X86_64: "EM_X86_64", AARCH64: "EM_AARCH64"}
_OFFSET_AND_SIZE = 24  # Where a section's header holds them.


def movable_sections(path: Path) -> list[str]:
    """The sections of code and of constants that a linker script can place; Mach-O has none."""
    if is_mach_o(path):
        return []
    with path.open("rb") as stream:
        names = [section.name for section in ELFFile(stream).iter_sections() if section.data_size]
    return [name for name in dict.fromkeys(names) if _MOVABLE.fullmatch(name)]


def number_sections(path: Path) -> None:
    """Gives each section of code or constants a name of its own, which a script can address."""
    content = bytearray(path.read_bytes())
    with path.open("rb") as stream:
        elf = ELFFile(stream)
        first, size, names_index = elf["e_shoff"], elf["e_shentsize"], elf.get_shstrndx()
        names = bytearray(elf.get_section(names_index).data())
        for index, section in enumerate(elf.iter_sections()):
            if kind := re.match(r"\.(text|rodata)\b", section.name):
                struct.pack_into("<I", content, first + index * size, len(names))
                names += f"{kind[0]}.{index}\0".encode()
    place = first + names_index * size + _OFFSET_AND_SIZE
    struct.pack_into("<QQ", content, place, len(content), len(names))
    path.write_bytes(content + names)


def is_machine_code(path: Path) -> bool:
    """False for an object that holds a compiler's intermediate code, for LTO."""
    content = path.read_bytes()
    return not content.startswith(_BITCODE) and b".gnu.lto_.symtab" not in content


def defined_symbols(paths: Iterable[Path], *, dynamic: bool = False) -> dict[str, str]:
    """The symbols, each with nm's letter: T is a function, and lower case is mostly static."""
    found = _list_symbols("--defined-only", *(["--dynamic"] if dynamic else []), *paths)
    return dict(sorted(found, key=lambda symbol: symbol[1].isupper()))


def undefined_symbols(path: Path) -> set[str]:
    return {name for name, _ in _list_symbols("--undefined-only", path)}


def _list_symbols(*arguments: str | Path) -> list[tuple[str, str]]:
    done = capture(["nm", "--portability", *arguments])
    return re.findall(r"^([\w.$]+)(?:@\S*)? (\w) ", done.stdout, re.MULTILINE)


def shared_dependencies(library: Path) -> dict[str, str]:
    """The files that a library loads when it is alone, by name, without the C runtime."""
    try:
        with library.open("rb") as stream:
            header = ELFFile(stream).header
    except ELFError:
        header = {}
    is_shared = header and header["e_type"] == "ET_DYN"
    if not is_shared or header["e_machine"] != _MACHINES[THIS_ARCHITECTURE]:
        raise diagnostics.no_shared_library(library)
    done = capture(["ldd", library])
    if missing := re.findall(r"^\t(.+) => not found", done.stdout, re.MULTILINE):
        raise diagnostics.missing_libraries(missing)
    found = re.findall(r"^\t(?:(.+) => )?(/.+) \(0x\w+\)$", done.stdout, re.MULTILINE)
    return {name or path: path for name, path in found if not _RUNTIME.match(name or path)}
