"""Reading a file of timings as text, gzipped or not, within a limit on size."""

import gzip
import re
import zlib
from pathlib import Path

from pqbench.comparison.readers.series import NotTimings
from pqbench.errors import InputError
from pqbench.files import decode_text

MOST_BYTES = 10**9
_GZIP = b"\x1f\x8b"
_OTHER_FILES = {
    (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"): "a workbook or an archive. Save its table as CSV",
    (b"\xfd7zXZ", b"BZh9", b"\x28\xb5\x2f\xfd"): "compressed, but not by gzip. Unpack it first",
    (b"PAR1",): "a Parquet file. For a stored run, give its folder",
}
# What a log of a terminal has.
_COLOURS = re.compile(r"\x1b\[[\d;]*[mK]")
# How many characters tell a file's format.
HEAD = 1 << 17


def read_text(path: Path) -> str:
    """The text of a file or pipe, with a line feed for every line's end.

    Raises NotTimings if it is not text, and InputError if it is damaged or too large.
    """
    with path.open("rb") as file:
        stream = gzip.open(file) if file.peek().startswith(_GZIP) else file  # noqa: SIM115
        try:
            content = stream.read(MOST_BYTES + 1)
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise InputError("its gzip data is damaged or cut short. Copy it again.") from error
    if len(content) > MOST_BYTES:
        raise InputError(
            f"it is larger than the limit of {MOST_BYTES / 1e9:g} GB, unpacked. "
            "Split it into a folder of files, or record fewer samples."
        )
    for starts, what in _OTHER_FILES.items():
        if content.startswith(starts):
            raise NotTimings(f"it is {what}.")
    text = decode_text(content)
    if text is None or "\0" in text[:HEAD]:
        raise NotTimings(
            "it is not text. Give a file of timings, in UTF-8 or in UTF-16 with a BOM."
        )
    return _COLOURS.sub("", text).replace("\r\n", "\n").replace("\r", "\n")
