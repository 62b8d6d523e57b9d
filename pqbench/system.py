"""What only some systems offer, each with its fall-back. Workers import this: keep it light."""

import ctypes
import os
import platform
import re
from pathlib import Path

from pqbench.errors import MachineError

_QOS_USER_INTERACTIVE = 0x21
# qemu-user gives a false /proc/self/exe, but leaves this one alone.
TRUE_EXECUTABLE = Path("/proc/thread-self/exe")
# For trying pqbench itself under an emulator. What such a run stores is no measurement.
_ALLOW_EMULATOR = "_PQBENCH_ALLOW_EMULATOR"


def is_macos() -> bool:
    return platform.system() == "Darwin"


def can_pin() -> bool:
    return hasattr(os, "sched_setaffinity")


def allowed_cpus() -> list[int]:
    return sorted(os.sched_getaffinity(0) if can_pin() else range(os.cpu_count() or 1))


def pin(cpu: int) -> None:
    """macOS pins nothing. There, the highest class of service asks for a performance core."""
    if can_pin():
        os.sched_setaffinity(0, {cpu})
    elif set_class := getattr(ctypes.CDLL(None), "pthread_set_qos_class_self_np", None):
        set_class(_QOS_USER_INTERACTIVE, 0)


def sysctl(name: str) -> bytes:
    """Empty where the system has no such call, or no such name."""
    by_name = getattr(ctypes.CDLL(None), "sysctlbyname", None)
    value, size = ctypes.create_string_buffer(256), ctypes.c_size_t(256)
    if not by_name or by_name(name.encode(), value, ctypes.byref(size), None, ctypes.c_size_t(0)):
        return b""
    return value.raw[: size.value]


def sysctl_number(name: str) -> int | None:
    return int.from_bytes(value, "little") if (value := sysctl(name)) else None


def auxiliary_value(kind: int) -> int:
    """Linux's getauxval; 0 elsewhere."""
    getauxval = getattr(ctypes.CDLL(None), "getauxval", None)
    if not getauxval:
        return 0
    getauxval.restype = ctypes.c_ulong
    return int(getauxval(ctypes.c_ulong(kind)))


def text_of(path: Path) -> str | None:
    """Of a file in /sys or /proc, which a system need not have."""
    try:
        return path.read_text().strip()
    except OSError:
        return None


def emulator() -> str | None:
    """The emulator that runs this process. One that emulates a whole machine is not seen."""
    if sysctl_number("sysctl.proc_translated"):
        return "Rosetta"
    found = re.match("qemu|rosetta", Path(os.path.realpath(TRUE_EXECUTABLE)).name)
    return {"qemu": "QEMU", "rosetta": "Rosetta"}[found[0]] if found else None


def require_real_cpu() -> None:
    if (name := emulator()) and not os.environ.get(_ALLOW_EMULATOR):
        raise MachineError(
            f"This Python runs under {name}, and emulated time says nothing about a CPU. "
            "Use a Python built for this machine's own architecture. `pqbench check` still works."
        )
