"""RAPL's energy counters, as the kernel's powercap files show them."""

import time
from dataclasses import dataclass
from pathlib import Path

from pqbench.errors import Unavailable
from pqbench.system import is_macos
from pqbench.variants import THIS_ARCHITECTURE, X86_64

SYSFS = Path("/sys")
PACKAGE, DRAM = "package", "dram"
# The counters move about every millisecond.
_PROBE_SECONDS = 0.02
_NO_RAPL = Unavailable(
    "this machine has no RAPL zone for its package",
    "Use bare metal with an Intel or AMD Zen CPU, and as root: modprobe intel_rapl_msr",
)
_OTHER_PLATFORM = Unavailable("pqbench reads only RAPL, which needs an x86 CPU under Linux")
_NO_DRAM = Unavailable("this CPU has no RAPL zone for its memory")
_RIGHTS = (
    "Run as root, or as root let others read until the next boot: "
    "chmod a+r /sys/class/powercap/intel-rapl:*/energy_uj"
)


@dataclass(frozen=True)
class Zone:
    """One counter for each die, in microjoules."""

    name: str
    files: tuple[Path, ...]
    ranges: tuple[int, ...]

    def read(self) -> list[int]:
        return [int(file.read_text()) for file in self.files]

    def joules(self, before: list[int], after: list[int]) -> float:
        """A counter wraps after minutes at the least, so at most once in a window."""
        dies = zip(before, after, self.ranges, strict=True)
        return sum((end - start) % wrap for start, end, wrap in dies) / 1e6


def find_zones(cpu: int, sysfs: Path = SYSFS) -> tuple[list[Zone], dict[str, Unavailable]]:
    """The zones of the package that holds `cpu`, and the reason for each that cannot be read."""
    # Zones are numbered as they are found, so only their names tell; the MMIO ones are duplicates.
    named = {
        name.parent: name.read_text().strip()
        for name in sorted(sysfs.glob("class/powercap/intel-rapl:*/name"))
    }
    topology = sysfs / f"devices/system/cpu/cpu{cpu}/topology/physical_package_id"
    package = f"package-{topology.read_text().strip() if topology.exists() else 0}"
    dies = [zone for zone, name in named.items() if name.partition("-die-")[0] == package]
    if not dies:
        possible = THIS_ARCHITECTURE == X86_64 and not is_macos()
        return [], dict.fromkeys((PACKAGE, DRAM), _NO_RAPL if possible else _OTHER_PLATFORM)
    parents = {die.name for die in dies}
    memory = [z for z in named if named[z] == DRAM and z.name.rpartition(":")[0] in parents]
    zones, refused = [], {} if memory else {DRAM: _NO_DRAM}
    for name, folders in ((PACKAGE, dies), (DRAM, memory)):
        try:
            zones += [_working_zone(name, folders)] if folders else []
        except Unavailable as reason:
            refused[name] = reason
    return zones, refused


def _working_zone(name: str, folders: list[Path]) -> Zone:
    try:
        ranges = tuple(int((folder / "max_energy_range_uj").read_text()) for folder in folders)
        zone = Zone(name, tuple(folder / "energy_uj" for folder in folders), ranges)
        before = zone.read()
        time.sleep(_PROBE_SECONDS)
        moves = min(ranges) > 0 and zone.joules(before, zone.read()) > 0
    except PermissionError as error:
        raise Unavailable("only root may read RAPL", _RIGHTS) from error
    except (OSError, ValueError) as error:
        raise Unavailable("its RAPL counter gives no reading") from error
    if not moves:
        raise Unavailable("its RAPL counter stands still")
    return zone
