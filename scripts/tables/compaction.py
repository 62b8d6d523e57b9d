"""The shuffles of rejection sampling."""

from tables.c_text import array, braced


def compaction_table() -> str:
    rows = []
    for mask in range(256):
        kept = [byte for byte in range(16) if mask >> (byte // 2) & 1]
        rows.append(braced(kept or [0]))
    return "#include <stdint.h>\n" + array(
        "Byte shuffles that move to the front the 16-bit elements whose bits are set in the index.",
        "static const _Alignas(16) uint8_t compaction[256][16]",
        rows,
    )
