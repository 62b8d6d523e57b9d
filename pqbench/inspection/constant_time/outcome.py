"""What a check says of one operation."""

from dataclasses import dataclass
from typing import Literal

from pqbench.inspection.probe import Place

DIVISION = "a division"
BRANCH = "a branch on a secret"
ADDRESS = "a memory address from a secret"


@dataclass(frozen=True, order=True)
class Leak:
    what: str
    # In the build's own code, if the leak is in it or is called from it.
    place: Place
    # The library or function that it calls there, if the leak is inside that.
    inside: str = ""


@dataclass(frozen=True)
class Outcome:
    status: Literal["passed", "FAILED", "skipped"]
    # For a skip, the reason and the cure.
    detail: str = ""
    leaks: tuple[Leak, ...] = ()
    # Of the timing test: the largest |t|.
    t: float | None = None


def judged(leaks: set[Leak]) -> Outcome:
    return Outcome("FAILED" if leaks else "passed", leaks=tuple(sorted(leaks)))


def skipped(reason: str) -> Outcome:
    return Outcome("skipped", reason)
