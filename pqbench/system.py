"""What Linux and macOS tell of the CPU, and pinning to it. Workers import this: keep it light."""

import ctypes
import os
import platform
import re
from collections.abc import Iterable
from pathlib import Path

from pqbench.errors import MachineError

_QOS_USER_INTERACTIVE = 0x21
# qemu-user gives a false /proc/self/exe, but leaves this one alone.
TRUE_EXECUTABLE = Path("/proc/thread-self/exe")
CPUINFO, PMUS = Path("/proc/cpuinfo"), Path("/sys/bus/event_source/devices")
# The CPU `max`, on x86 and on Arm, where maker 0 is reserved for software.
_QEMU_CPU = re.compile(r"^(model name\s*: QEMU TCG|CPU implementer\s*: 0x00$)", re.MULTILINE)
# For trying pqbench itself under an emulator. What such a run stores is no measurement.
_ALLOW_EMULATOR = "_PQBENCH_ALLOW_EMULATOR"
_AT_HWCAP, _AT_HWCAP2 = 16, 26
# Linux's auxiliary value and its bit, then what follows hw.optional. in the name that macOS uses.
ARM_FEATURES = {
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


def is_macos() -> bool:
    """Whether this process runs on macOS."""
    return platform.system() == "Darwin"


def can_pin() -> bool:
    """Whether the system lets a process choose its CPU."""
    return hasattr(os, "sched_setaffinity")


def allowed_cpus() -> list[int]:
    """The numbers of the CPUs that this process may run on."""
    return sorted(os.sched_getaffinity(0) if can_pin() else range(os.cpu_count() or 1))


def pin(cpu: int) -> None:
    """Keeps this process on one CPU. macOS cannot, so there it asks for a performance core."""
    if can_pin():
        os.sched_setaffinity(0, {cpu})
    elif set_class := getattr(ctypes.CDLL(None), "pthread_set_qos_class_self_np", None):
        set_class(_QOS_USER_INTERACTIVE, 0)


def sysctl(name: str) -> bytes:
    """A value of the macOS kernel. Empty where the system has no such call, or no such name."""
    by_name = getattr(ctypes.CDLL(None), "sysctlbyname", None)
    value, size = ctypes.create_string_buffer(256), ctypes.c_size_t(256)
    if not by_name or by_name(name.encode(), value, ctypes.byref(size), None, ctypes.c_size_t(0)):
        return b""
    return value.raw[: size.value]


def sysctl_number(name: str) -> int | None:
    """A `sysctl` value that is a number, or None."""
    return int.from_bytes(value, "little") if (value := sysctl(name)) else None


def auxiliary_value(kind: int) -> int:
    """Linux's getauxval; 0 elsewhere."""
    getauxval = getattr(ctypes.CDLL(None), "getauxval", None)
    if not getauxval:
        return 0
    getauxval.restype = ctypes.c_ulong
    return int(getauxval(ctypes.c_ulong(kind)))


def text_of(path: Path) -> str | None:
    """The text of a file in /sys or /proc, or None if this system lacks it."""
    try:
        return path.read_text().strip()
    except OSError:
        return None


def cpu_list(text: str) -> set[int]:
    spans = [part.split("-") for part in text.split(",") if part]
    return {cpu for span in spans for cpu in range(int(span[0]), int(span[-1]) + 1)}


def core_pmu() -> int | None:
    """The perf `type` of the PMU of the CPU that this process is pinned to.

    Each kind of core has its own, and an event counts only on the kind that it was opened for.
    None on x86 with one kind of core, and where there is no PMU.
    """
    cpu = allowed_cpus()[0]
    for listed in PMUS.glob("*/cpus"):
        if cpu in cpu_list(text_of(listed) or ""):
            return int((listed.parent / "type").read_text())
    return None


def emulator() -> str | None:
    """The emulator that runs this process. An emulated machine is seen only by QEMU's own CPUs."""
    if sysctl_number("sysctl.proc_translated"):
        return "Rosetta"
    if _QEMU_CPU.search(text_of(CPUINFO) or ""):
        return "QEMU"
    found = re.match("qemu|rosetta", Path(os.path.realpath(TRUE_EXECUTABLE)).name)
    return {"qemu": "QEMU", "rosetta": "Rosetta"}[found[0]] if found else None


def require_real_cpu() -> None:
    """Raises MachineError under an emulator, where nothing may be timed."""
    if (name := emulator()) and not os.environ.get(_ALLOW_EMULATOR):
        raise MachineError(
            f"This Python runs under {name}, and emulated time says nothing about a CPU. "
            "Use a real machine, and a Python built for it. `pqbench check` still works."
        )


def visible_features(features: Iterable[str]) -> tuple[str, ...]:
    """A CPU's features, less those that PQBENCH_HIDE_FEATURES names."""
    hidden = os.environ.get("PQBENCH_HIDE_FEATURES", "").replace(",", " ").split()
    return tuple(name for name in features if name not in (*hidden, "hypervisor"))


def x86_features() -> list[str]:
    """This x86 CPU's features as the system lists them, for where no compiler can ask CPUID."""
    linux = re.search(r"^flags\s*:(.*)", text_of(CPUINFO) or "", re.MULTILINE)
    listed = linux[1] if linux else os.fsdecode(sysctl("machdep.cpu.leaf7_features"))
    return re.findall(r"\w+", listed.lower().replace("_", ""))


def arm_features() -> list[str]:
    """This Arm CPU's features. Only the system knows them: user code may not ask the CPU."""
    if is_macos():
        keys = {name: f"hw.optional.{key}" for name, (_, _, key) in ARM_FEATURES.items()}
        return [name for name, key in keys.items() if sysctl_number(key)]
    return [
        name for name, (kind, bit, _) in ARM_FEATURES.items() if auxiliary_value(kind) >> bit & 1
    ]


def arm_cpu_name(cpu_folder: Path) -> str:
    """The name of the Arm core whose sysfs folder this is. Empty if the system does not say."""
    if is_macos():
        return os.fsdecode(sysctl("machdep.cpu.brand_string")).strip("\0 ")
    text = text_of(cpu_folder / "regs/identification/midr_el1")
    if not text:
        return ""
    midr = int(text, 16)
    code, part = midr >> 24 & 0xFF, midr >> 4 & 0xFFF
    maker = _MAKERS.get(code, f"Implementer {code:#04x}")
    core = arm_core_name(cpu_folder)
    return f"{maker} {core or f'part {part:#05x}'} r{midr >> 20 & 0xF}p{midr & 0xF}"


def arm_core_name(cpu_folder: Path) -> str:
    """The design of that core, such as Neoverse-V1, if it is one of Arm's own that we know."""
    midr = int(text_of(cpu_folder / "regs/identification/midr_el1") or "0", 16)
    return _ARM_CORES.get(midr >> 4 & 0xFFF, "") if _MAKERS.get(midr >> 24 & 0xFF) == "Arm" else ""
