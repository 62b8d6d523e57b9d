"""Families of schemes. Their operations share names and little else, so no summary spans two."""

from collections.abc import Iterable

from pqbench import schemes
from pqbench.analysis import published
from pqbench.schemes import SCHEMES, middle_sets


class Family(schemes.Family):
    """A family, with its place in the study's tables and beside the published study."""

    @property
    def calls_group(self) -> str:
        """The group of `overview` that holds just `whole_calls`."""
        return "kem" if self.whole_calls == published.WHOLE_CALLS else "whole"

    @property
    def is_published(self) -> bool:
        """Whether the published study is about this family."""
        return self.name == SCHEMES[published.SCHEMES[0]].family

    @property
    def main_operations(self) -> tuple[str, ...]:
        """The published study's, or their like."""
        alike = self.in_groups("arithmetic", "sampling") + self.whole_calls
        return tuple(published.SPEEDUPS) if self.is_published else alike

    def qualify(self, name: str) -> str:
        """This family's name for an exhibit or a section. The published one has the plain names."""
        if self.is_published:
            return name
        return f"{self.name}_{name.replace('whole_kem', 'whole_calls')}"


FAMILIES = {name: Family(**vars(family)) for name, family in schemes.FAMILIES.items()}
PUBLISHED = FAMILIES[SCHEMES[published.SCHEMES[0]].family]


def family_of(scheme: str) -> Family:
    """A manifest's own functions go with the family that has the plain names."""
    return FAMILIES[SCHEMES[scheme].family] if scheme in SCHEMES else PUBLISHED


def leading(names: Iterable[str]) -> str:
    """The scheme that stands for the rest: the middle parameter set of the first family."""
    present = list(dict.fromkeys(names))
    middles = middle_sets(present)
    return next((name for name in SCHEMES if name in middles), present[0])
