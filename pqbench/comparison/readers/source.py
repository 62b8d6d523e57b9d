"""From a file to its text, within a limit on size."""

import gzip
import io
import json
import zlib
from functools import partial
from pathlib import Path

from pqbench.comparison.readers.series import NotTimings
from pqbench.errors import InputError

MOST_BYTES = 10**9
_BLOCK = 1 << 22
_HEAD = 1 << 17
_GZIP = b"\x1f\x8b"
_MOST_DEFLATION = 1032
_OTHER_FILES = {
    (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"): "a workbook or an archive. Save its table as CSV",
    (b"\xfd7zXZ", b"BZh9", b"\x28\xb5\x2f\xfd"): "compressed, but not by gzip. Unpack it first",
    (b"PAR1",): "a Parquet file. For a stored run, give its folder",
}


class Source:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.content = _unpacked(_read(path))
        for starts, what in _OTHER_FILES.items():
            if self.content.startswith(starts):
                raise NotTimings(f"it is {what}.")
        self._encoding = _encoding(self.content)
        # Enough to tell the format by.
        self.head = self.lines().read(_HEAD)
        if "\0" in self.head:
            raise NotTimings("it is not text. Give a file of timings.")

    def lines(self) -> io.TextIOWrapper:
        return io.TextIOWrapper(io.BytesIO(self.content), self._encoding, errors="replace")

    def take_text(self) -> str:
        """Gives up the bytes, so that a large file is not in memory twice."""
        content, self.content = self.content, b""
        return content.decode(self._encoding, errors="replace")


def _read(path: Path) -> bytes:
    if path.stat().st_size > MOST_BYTES:
        raise _too_large()
    content = io.BytesIO()
    # In blocks, since a pipe has no size to ask for.
    with path.open("rb") as stream:
        for block in iter(partial(stream.read, _BLOCK), b""):
            content.write(block)
            if content.tell() > MOST_BYTES:
                raise _too_large()
    return content.getvalue()


def _unpacked(content: bytes) -> bytes:
    if not content.startswith(_GZIP):
        return content
    try:
        with gzip.open(io.BytesIO(content)) as stream:
            # A first pass keeps nothing, so that a bomb takes no memory.
            if len(content) * _MOST_DEFLATION > MOST_BYTES:
                while stream.read(_BLOCK):
                    if stream.tell() > MOST_BYTES:
                        raise _too_large()
                stream.seek(0)
            return stream.read()
    except (OSError, EOFError, zlib.error) as error:
        raise InputError("its gzip data is damaged or cut short. Copy it again.") from error


def _encoding(content: bytes) -> str:
    encoding = json.detect_encoding(content)
    if encoding == "utf-8" and not content.isascii():
        try:
            content.decode()
        except UnicodeDecodeError:
            # What a spreadsheet on Windows calls CSV.
            return "cp1252"
    return encoding


def _too_large() -> InputError:
    return InputError(
        f"it is larger than the limit of {MOST_BYTES / 1e9:g} GB, unpacked. "
        "Split it into a folder of files, or record fewer samples."
    )
