"""Reading the code and the functions of a macOS object or library."""

import struct
from collections.abc import Iterator
from pathlib import Path

from pqbench.builds.binaries.image import Image

_MAGIC = b"\xcf\xfa\xed\xfe"
_ARM64 = 0x0100000C
_SYMBOL_TABLE, _SEGMENT = 0x2, 0x19
_HEADER_BYTES, _SEGMENT_BYTES, _SECTION_BYTES, _SYMBOL_BYTES = 32, 72, 80, 16
# The bits of a symbol's type that tell a debugger's entry and where it is defined, and their value
# for a definition in a section.
_PLACE_BITS, _IN_A_SECTION = 0xEE, 0x0E


def is_mach_o(path: Path) -> bool:
    with path.open("rb") as stream:
        return stream.read(len(_MAGIC)) == _MAGIC


def read_mach_o(path: Path) -> Image:
    """Names lose their underscore. Pointers in data are not read, so every function is reached."""
    content = path.read_bytes()
    sections, symbols = [], []
    for kind, at in _commands(content):
        if kind == _SEGMENT:
            (count,) = struct.unpack_from("<I", content, at + _SEGMENT_BYTES - 8)
            places = (at + _SEGMENT_BYTES + index * _SECTION_BYTES for index in range(count))
            sections += [struct.unpack_from("<16s16xQQI", content, place) for place in places]
        elif kind == _SYMBOL_TABLE:
            symbols = list(_symbols(content, *struct.unpack_from("<3I", content, at + 8)))
    image = Image(struct.unpack_from("<I", content, 4) == (_ARM64,), {})
    for number, (name, start, size, offset) in enumerate(sections, 1):
        if name.rstrip(b"\0") == b"__text":
            image.code[start] = content[offset : offset + size]
            image.addresses |= {name: at for name, section, at in symbols if section == number}
            image.sizes |= dict.fromkeys([*image.addresses.values(), start + size], 0)
    image.pointers += image.addresses.values()
    return image


def _commands(content: bytes) -> Iterator[tuple[int, int]]:
    """The kind and the offset of each load command."""
    at = _HEADER_BYTES
    for _ in range(struct.unpack_from("<I", content, 16)[0]):
        kind, size = struct.unpack_from("<II", content, at)
        yield kind, at
        at += size


def _symbols(content: bytes, at: int, count: int, names: int) -> Iterator[tuple[str, int, int]]:
    """The name, section and address of what C defines: other labels have no underscore."""
    table = content[at : at + count * _SYMBOL_BYTES]
    for offset, kind, section, _, address in struct.iter_unpack("<IBBHQ", table):
        name = content[names + offset : content.index(b"\0", names + offset)]
        if kind & _PLACE_BITS == _IN_A_SECTION and name.startswith(b"_"):
            yield name[1:].decode(errors="replace"), section, address
