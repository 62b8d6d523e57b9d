"""Families of schemes. Their operations share names and little else, so no summary spans two."""

from collections.abc import Iterable
from dataclasses import dataclass

from pqbench.analysis import published
from pqbench.analysis.variants import CHECKED_SUFFIX
from pqbench.schemes import SCHEMES, Operation, middle_sets


@dataclass(frozen=True)
class Family:
    name: str
    # As in ML-KEM.
    title: str
    operations: tuple[Operation, ...]

    def in_groups(self, *groups: str) -> tuple[str, ...]:
        return tuple(op.name for op in self.operations if op.group in groups)

    @property
    def calls(self) -> tuple[str, ...]:
        """The whole calls, without their forms that check a key."""
        return tuple(name for name in self.in_groups("whole") if not name.endswith(CHECKED_SUFFIX))

    @property
    def has_checks(self) -> bool:
        return self.calls != self.in_groups("whole")

    @property
    def calls_group(self) -> str:
        """The group of `overview` that holds just `calls`."""
        return "kem" if self.calls == published.WHOLE_CALLS else "whole"

    @property
    def is_published(self) -> bool:
        """Whether the published study is about this family."""
        return self.name == SCHEMES[published.SCHEMES[0]].family

    @property
    def main_operations(self) -> tuple[str, ...]:
        """The published study's, or their like."""
        alike = self.in_groups("arithmetic", "sampling") + self.calls
        return tuple(published.SPEEDUPS) if self.is_published else alike

    def qualify(self, name: str) -> str:
        """This family's name for an exhibit or a section. The published one has the plain names."""
        if self.is_published:
            return name
        return f"{self.name}_{name.replace('whole_kem', 'whole_calls')}"


FAMILIES = {
    s.family: Family(s.family, s.name.rpartition("-")[0], tuple(s.operations.values()))
    for s in SCHEMES.values()
}
PUBLISHED = FAMILIES[SCHEMES[published.SCHEMES[0]].family]


def family_of(scheme: str) -> Family:
    """A manifest's own functions go with the family that has the plain names."""
    return FAMILIES[SCHEMES[scheme].family] if scheme in SCHEMES else PUBLISHED


def leading(schemes: Iterable[str]) -> str:
    """The scheme that stands for the rest: the middle parameter set of the first family."""
    present = list(dict.fromkeys(schemes))
    middles = middle_sets(present)
    return next((name for name in SCHEMES if name in middles), present[0])
