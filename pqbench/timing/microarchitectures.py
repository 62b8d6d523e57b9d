"""The names of x86 cores, and how wide they are, by the family and model that CPUID gives."""

from collections.abc import Container

# No core with two hardware threads and AVX2 is narrower.
_NARROWEST = 4

# Maker, family, models, name and width; the first match holds. A hybrid CPU has its fast core's.
_KNOWN: tuple[tuple[str, int, Container[int], str, int], ...] = (
    ("AuthenticAMD", 0x17, (0x08, 0x18), "Zen+", 5),
    ("AuthenticAMD", 0x17, range(0x30), "Zen", 5),
    ("AuthenticAMD", 0x17, range(0x100), "Zen 2", 5),
    ("AuthenticAMD", 0x19, (*range(0x10), *range(0x20, 0x60)), "Zen 3", 6),
    ("AuthenticAMD", 0x19, range(0x100), "Zen 4", 6),
    ("AuthenticAMD", 0x1A, (*range(0x50), *range(0x60, 0x80)), "Zen 5", 8),
    ("GenuineIntel", 6, (0x3C, 0x3F, 0x45, 0x46), "Haswell", 4),
    ("GenuineIntel", 6, (0x3D, 0x47, 0x4F, 0x56), "Broadwell", 4),
    ("GenuineIntel", 6, (0x4E, 0x55, 0x5E, 0x8E, 0x9E, 0xA5, 0xA6), "Skylake", 4),
    ("GenuineIntel", 6, (0x6A, 0x6C, 0x7D, 0x7E), "Sunny Cove", 5),
    ("GenuineIntel", 6, (0x8C, 0x8D), "Willow Cove", 5),
    ("GenuineIntel", 6, (0xA7,), "Cypress Cove", 5),
    ("GenuineIntel", 6, (0x8F, 0x97, 0x9A), "Golden Cove", 6),
    ("GenuineIntel", 6, (0xB7, 0xBA, 0xBF, 0xCF), "Raptor Cove", 6),
    ("GenuineIntel", 6, (0xAA, 0xAC, 0xAD, 0xAE), "Redwood Cove", 6),
    ("GenuineIntel", 6, (0xBD, 0xC5, 0xC6), "Lion Cove", 8),
)


def microarchitecture_of(maker: str, family: int, model: int) -> str:
    """Returns the name of that CPU's core, or "" if it is unknown."""
    for known_maker, known_family, models, name, _ in _KNOWN:
        if (maker, family) == (known_maker, known_family) and model in models:
            return name
    return ""


def width_of(microarchitecture: str) -> int:
    """Returns the operations that a thread can issue in a cycle, when it has the core to itself."""
    return next((width for *_, name, width in _KNOWN if name == microarchitecture), _NARROWEST)
