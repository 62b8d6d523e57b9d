"""Copies of a shared library that name the libraries they need by path.

Asked for a name such as libcrypto.so.3, the loader answers with any library of that name that the
process has, or with one from Python's own folder. A path leaves it no choice.
"""

import mmap
import re
from collections.abc import Mapping
from io import BytesIO
from os import fsdecode, fsencode
from pathlib import Path
from typing import Any

from elftools.construct import Container
from elftools.elf.constants import P_FLAGS
from elftools.elf.elffile import ELFFile

_ORIGIN = re.compile(r"\$ORIGIN\b|\$\{ORIGIN\}")


def bind(library: Path, dependencies: Mapping[str, str], folder: Path) -> Path:
    """The file to load so that `library` gets these files, by name, and so do they in turn.

    Any library that needs one of them is copied into `folder`.
    """
    bound: dict[Path, Path] = {}

    def visit(file: Path) -> Path:
        if file not in bound:
            bound[file] = file  # In a cycle, the library that closes it gets the original.
            image, paths = _Image(file), {}
            for name in image.needed:
                if name in dependencies or "/" in name:
                    path = dependencies.get(name) or _ORIGIN.sub(lambda _: str(file.parent), name)
                    paths[name] = visit(Path(path))
            if paths:
                bound[file] = folder / f"{len(list(folder.iterdir()))}-{file.name}"
                bound[file].write_bytes(image.needing(paths))
        return bound[file]

    return visit(library)


class _Image:
    """What the loader reads of an ELF file, which need have no sections."""

    def __init__(self, file: Path) -> None:
        self._content = file.read_bytes()
        self._elf = elf = ELFFile(BytesIO(self._content))
        self._segments = [segment.header for segment in elf.iter_segments()]
        (dynamic,) = (each for each in self._segments if each.p_type == "PT_DYNAMIC")
        layout, start = elf.structs.Elf_Dyn, dynamic.p_offset
        # By their place in the file.
        self._tags: dict[int, Any] = {}
        while (tag := self._read(layout, start)).d_tag != "DT_NULL":
            self._tags[start] = tag
            start += layout.sizeof()
        self._values = {tag.d_tag: tag.d_val for tag in self._tags.values()}
        self._strings = self._content[self._place("DT_STRTAB") :][: self._values["DT_STRSZ"]]
        self.needed = [self._name(t.d_val) for t in self._tags.values() if t.d_tag == "DT_NEEDED"]

    def needing(self, paths: Mapping[str, Path]) -> bytes:
        """The file with paths in place of these names. A new segment holds the longer strings."""
        structs, content = self._elf.structs, bytearray(self._content)
        strings, renamed = self._strings, {}
        for name, path in paths.items():
            renamed[name] = len(strings)
            strings += fsencode(path) + b"\0"

        # The list of segments has no room for one more, so it moves to the start of the new one.
        loads = [each for each in self._segments if each.p_type == "PT_LOAD"]
        address = _next_page(max(each.p_vaddr + each.p_memsz for each in loads))
        start, count = _next_page(len(content)), len(self._segments) + 1
        list_bytes = count * structs.Elf_Phdr.sizeof()

        def segment(kind: str, size: int) -> Any:
            place = {"p_offset": start, "p_vaddr": address, "p_paddr": address}
            sizes = {"p_filesz": size, "p_memsz": size, "p_align": mmap.PAGESIZE}
            return Container(p_type=kind, p_flags=P_FLAGS.PF_R, **place, **sizes)

        segments = [
            *(
                segment(s.p_type, list_bytes) if s.p_type == "PT_PHDR" else s
                for s in self._segments
            ),
            segment("PT_LOAD", list_bytes + len(strings)),
        ]

        def write(layout: Any, place: int, **fields: int) -> None:
            entry = self._read(layout, place)
            entry.update(fields)
            content[place : place + layout.sizeof()] = layout.build(entry)

        write(structs.Elf_Ehdr, 0, e_phoff=start, e_phnum=count)
        moved = {"DT_STRTAB": address + list_bytes, "DT_STRSZ": len(strings)}
        for place, tag in self._tags.items():
            if tag.d_tag == "DT_NEEDED":
                write(structs.Elf_Dyn, place, d_val=renamed.get(self._name(tag.d_val), tag.d_val))
            elif tag.d_tag in moved:
                write(structs.Elf_Dyn, place, d_val=moved[tag.d_tag])
        # The versions of symbols that it asks for are listed under the same names.
        place = self._place("DT_VERNEED") if "DT_VERNEED" in self._values else 0
        for _ in range(self._values.get("DT_VERNEEDNUM", 0)):
            need = self._read(structs.Elf_Verneed, place)
            name = self._name(need.vn_file)
            write(structs.Elf_Verneed, place, vn_file=renamed.get(name, need.vn_file))
            place += need.vn_next
        listed = b"".join(map(structs.Elf_Phdr.build, segments))
        return bytes(content).ljust(start, b"\0") + listed + strings

    def _read(self, layout: Any, place: int) -> Any:
        return layout.parse(self._content[place : place + layout.sizeof()])

    def _place(self, tag: str) -> int:
        return int(next(self._elf.address_offsets(self._values[tag])))

    def _name(self, index: int) -> str:
        return fsdecode(self._strings[index : self._strings.index(0, index)])


def _next_page(size: int) -> int:
    return size + -size % mmap.PAGESIZE
