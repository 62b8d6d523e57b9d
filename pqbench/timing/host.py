"""What this machine is, and what it can run."""

import os
import platform
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pqbench.builds.build import build
from pqbench.builds.compilers import Compiler
from pqbench.builds.recipe import harness_recipe
from pqbench.errors import InputError, MachineError
from pqbench.records.provenance import Host
from pqbench.system import (
    allowed_cpus,
    arm_core_name,
    arm_cpu_name,
    arm_features,
    can_pin,
    cpu_list,
    pin,
    sysctl_number,
    text_of,
    visible_features,
)
from pqbench.timing.library import Harness
from pqbench.timing.microarchitectures import microarchitecture_of
from pqbench.variants import AARCH64, ARCHITECTURE_NAMES, THIS_ARCHITECTURE

SYSFS_CPU = Path("/sys/devices/system/cpu")
_SYSCTL_CACHES = {
    "L1d": "l1dcachesize",
    "L1i": "l1icachesize",
    "L2": "l2cachesize",
    "L3": "l3cachesize",
}


def load_harness(compiler: Compiler) -> Harness:
    if platform.system() not in ("Linux", "Darwin") or THIS_ARCHITECTURE not in ARCHITECTURE_NAMES:
        raise MachineError(
            f"pqbench measures on x86-64 and 64-bit Arm, under Linux or macOS, and this is "
            f"{platform.machine()} {platform.system()}. "
            "A stored run can still be analysed here: run=reference."
        )
    return Harness(build(harness_recipe(compiler)).library)


def describe_host(harness: Harness, sysfs: Path = SYSFS_CPU) -> Host:
    """Describes the machine by the core that is measured by default: it may have several kinds."""
    if THIS_ARCHITECTURE == AARCH64:
        name, features = arm_cpu_name(sysfs / f"cpu{choose_cpu(None, sysfs)}"), arm_features()
        guest = sysctl_number("kern.hv_vmm_present")
        virtual = None if guest is None else bool(guest)
    else:
        name, features = harness.cpu_name(), harness.cpu_features()
        virtual = "hypervisor" in features
    boost, no_turbo = _flag(sysfs / "cpufreq/boost"), _flag(sysfs / "intel_pstate/no_turbo")
    host = Host(
        cpu=name or platform.machine(),
        architecture=THIS_ARCHITECTURE,
        features=visible_features(features),
        logical_cpus=os.cpu_count() or 1,
        system=f"{platform.system()} {platform.release().partition('-')[0]}",
        virtual=virtual,
        smt=_flag(sysfs / "smt/active"),
        boost=boost if no_turbo is None else not no_turbo,
    )
    return with_core(host, harness, choose_cpu(None, sysfs), sysfs)


def with_core(host: Host, harness: Harness, cpu: int, sysfs: Path = SYSFS_CPU) -> Host:
    """Returns `host` with all that differs between cores taken from the core `cpu`."""
    core = sysfs / f"cpu{cpu}"
    found: dict[str, object] = {
        "governor": text_of(core / "cpufreq/scaling_governor"),
        "caches": _caches(core) or _caches_by_sysctl(),
    }
    if THIS_ARCHITECTURE == AARCH64:
        found |= {"microarchitecture": arm_core_name(core)}
        if name := arm_cpu_name(core):
            found |= {"cpu": name}
    else:
        maker, family, model, stepping = harness.cpu_identity()
        found |= {"maker": maker, "family": family, "model": model, "stepping": stepping}
        is_known = cpu not in _efficiency_cores(sysfs)
        found["microarchitecture"] = microarchitecture_of(maker, family, model) if is_known else ""
    return host.model_copy(update=found)


def choose_cpu(wanted: int | None = None, sysfs: Path = SYSFS_CPU) -> int:
    """The last allowed CPU, as interrupts favour the first; on a hybrid CPU, a performance core.

    Where nothing can be pinned, the number has no effect.
    """
    allowed = allowed_cpus()
    if wanted is None:
        efficient = _efficiency_cores(sysfs)
        return max(allowed, key=lambda cpu: (cpu not in efficient, _speed(sysfs, cpu), cpu))
    if not can_pin():
        raise InputError(f"This system cannot pin a process to CPU {wanted}. Name no CPU.")
    if wanted not in allowed:
        raise InputError(f"CPU {wanted} is not ours to use. Choose among {allowed}.")
    return wanted


@contextmanager
def pinned(cpu: int) -> Iterator[None]:
    """A hybrid CPU's counters work on one kind of core, so try them where the workers will run."""
    allowed = allowed_cpus()
    pin(cpu)
    try:
        yield
    finally:
        if can_pin():
            os.sched_setaffinity(0, allowed)


def _efficiency_cores(sysfs: Path) -> set[int]:
    """Those of a hybrid Intel CPU."""
    return cpu_list(text_of(sysfs.parents[1] / "cpu_atom/cpus") or "")


def _speed(sysfs: Path, cpu: int) -> list[int]:
    """Ranks a core: Arm's big ones have more capacity, and AMD's compact ones a lower top clock."""
    files = ("cpu_capacity", "cpufreq/cpuinfo_max_freq")
    return [int(text_of(sysfs / f"cpu{cpu}" / name) or 0) for name in files]


def _caches(core: Path) -> dict[str, str]:
    caches = {}
    for index in sorted(core.glob("cache/index*")):
        suffix = {"Data": "d", "Instruction": "i"}.get(text_of(index / "type") or "", "")
        if size := text_of(index / "size"):
            caches[f"L{text_of(index / 'level')}{suffix}"] = size
    return caches


def _caches_by_sysctl() -> dict[str, str]:
    """Level 0 is the performance cores."""
    sizes = {
        name: sysctl_number(f"hw.perflevel0.{key}") or sysctl_number(f"hw.{key}")
        for name, key in _SYSCTL_CACHES.items()
    }
    return {name: f"{size // 1024}K" for name, size in sizes.items() if size}


def _flag(path: Path) -> bool | None:
    return {"0": False, "1": True}.get(text_of(path) or "")
