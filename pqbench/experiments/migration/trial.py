"""What the three experiments have in common, inside a worker."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import ClassVar, Protocol, TypeVar

from pqbench.builds.target import Target
from pqbench.errors import VariantError
from pqbench.experiments.migration.bridge import Bridge
from pqbench.experiments.migration.parties import Workshop
from pqbench.timing.context import Row, WorkerContext


class Named(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def variant(self) -> str: ...


Subject = TypeVar("Subject", bound=Named)


@dataclass(frozen=True)
class Trial:
    bridge: Target
    # So the worker need not prepare its own.
    has_inputs: ClassVar[bool] = True

    def workshop(self, context: WorkerContext, *, system_coins: bool = True) -> Workshop:
        bridge = Bridge(context.harness, self.bridge)
        return Workshop(bridge, context.targets, system_coins=system_coins)


def announced(context: WorkerContext, subjects: Iterable[Subject]) -> Iterable[Subject]:
    """So that a crash while one is being set up is blamed on its variant."""
    for subject in subjects:
        context.announce(subject.variant, f"the check of {subject.name}")
        yield subject


def survey(
    context: WorkerContext,
    subjects: Iterable[Subject],
    examine: Callable[[Subject], Mapping[str, object]],
) -> list[Row]:
    """A row for each subject, with what its check found, or why it is `refused`."""
    rows = []
    for subject in announced(context, subjects):
        row: Row = {"scheme": subject.name, "variant": subject.variant, "refused": ""}
        try:
            rows.append(row | dict(examine(subject)))
        except VariantError as error:
            rows.append(row | {"refused": str(error)})
    return rows
