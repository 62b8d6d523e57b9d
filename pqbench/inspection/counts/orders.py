"""What is to be counted, and on which inputs."""

from collections.abc import Sequence
from dataclasses import dataclass

from pqbench.builds.target import Target
from pqbench.inspection.counts.inputs import counted_calls
from pqbench.inspection.counts.own_inputs import own_calls
from pqbench.records.provenance import Build
from pqbench.timing.calls import Calls
from pqbench.timing.library import Harness

SIMULATION = "Callgrind's simulation"


@dataclass(frozen=True)
class Order:
    """What to count of a build that passed the gate."""

    record: Build
    operations: Sequence[str]
    # Those among them that Callgrind should run too.
    simulated: Sequence[str]


def calls_to_count(target: Target, operation: str, harness: Harness | None) -> Calls:
    """The harness is for a KEM that makes its own inputs."""
    if target.sizes:
        assert harness
        return own_calls(target, harness)[operation]
    return counted_calls(target.scheme, operation)
