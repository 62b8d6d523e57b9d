"""An Arm CPU's name and features. Only the system knows them: user code may not ask the CPU."""

import os
from pathlib import Path

from pqbench import system

_AT_HWCAP, _AT_HWCAP2 = 16, 26
# Linux's auxiliary value and its bit, then what follows hw.optional. in the name that macOS uses.
FEATURES = {
    "neon": (_AT_HWCAP, 1, "neon"),
    "aes": (_AT_HWCAP, 3, "arm.FEAT_AES"),
    "pmull": (_AT_HWCAP, 4, "arm.FEAT_PMULL"),
    "sha2": (_AT_HWCAP, 6, "arm.FEAT_SHA256"),
    "crc": (_AT_HWCAP, 7, "armv8_crc32"),
    "lse": (_AT_HWCAP, 8, "arm.FEAT_LSE"),
    "rdm": (_AT_HWCAP, 12, "arm.FEAT_RDM"),
    "sha3": (_AT_HWCAP, 17, "armv8_2_sha3"),
    "dotprod": (_AT_HWCAP, 20, "arm.FEAT_DotProd"),
    "sha512": (_AT_HWCAP, 21, "armv8_2_sha512"),
    "sve": (_AT_HWCAP, 22, "arm.FEAT_SVE"),
    "sve2": (_AT_HWCAP2, 1, "arm.FEAT_SVE2"),
}
# By the fields of the Main ID Register. A core that is not here is named by its numbers.
_MAKERS = {
    **{0x41: "Arm", 0x43: "Cavium", 0x46: "Fujitsu", 0x48: "HiSilicon", 0x4E: "NVIDIA"},
    **{0x51: "Qualcomm", 0x61: "Apple", 0x6D: "Microsoft", 0xC0: "Ampere"},
}
_ARM_CORES = {
    **{0xD03: "Cortex-A53", 0xD05: "Cortex-A55", 0xD07: "Cortex-A57", 0xD08: "Cortex-A72"},
    **{0xD09: "Cortex-A73", 0xD0A: "Cortex-A75", 0xD0B: "Cortex-A76", 0xD0D: "Cortex-A77"},
    **{0xD41: "Cortex-A78", 0xD44: "Cortex-X1", 0xD0C: "Neoverse N1", 0xD49: "Neoverse N2"},
    **{0xD8E: "Neoverse N3", 0xD40: "Neoverse V1", 0xD4F: "Neoverse V2", 0xD84: "Neoverse V3"},
}


def cpu_features() -> list[str]:
    if system.is_macos():
        return [
            f for f, (*_, key) in FEATURES.items() if system.sysctl_number(f"hw.optional.{key}")
        ]
    return [f for f, (kind, bit, _) in FEATURES.items() if system.auxiliary_value(kind) >> bit & 1]


def cpu_name(cpu_folder: Path) -> str:
    """Of the core whose sysfs folder this is. Empty if the system does not say."""
    if system.is_macos():
        return os.fsdecode(system.sysctl("machdep.cpu.brand_string")).strip("\0 ")
    text = system.text_of(cpu_folder / "regs/identification/midr_el1")
    if not text:
        return ""
    midr = int(text, 16)
    code, part = midr >> 24 & 0xFF, midr >> 4 & 0xFFF
    maker = _MAKERS.get(code, f"Implementer {code:#04x}")
    core = _ARM_CORES.get(part) if maker == "Arm" else None
    return f"{maker} {core or f'part {part:#05x}'} r{midr >> 20 & 0xF}p{midr & 0xF}"
