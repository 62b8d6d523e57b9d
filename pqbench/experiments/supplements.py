"""What a study measures after its samples. Each producer has the machine to itself."""

from collections.abc import Callable

from pqbench.builds.cache import mask_text
from pqbench.errors import PqbenchError
from pqbench.experiments.conditions import measuring as conditions
from pqbench.experiments.counters import measuring as counters
from pqbench.experiments.counts.measuring import count_study
from pqbench.experiments.energy import measuring as energy
from pqbench.experiments.vectoriser.measuring import vectoriser
from pqbench.records.provenance import Setup
from pqbench.records.supplements import Missing, Supplement, encode
from pqbench.timing.toolchain import Toolchain

Producer = Callable[[Toolchain, Setup], Supplement]
# By the supplement's name, in the order in which they run. A producer is given only the builds
# that were timed to the end.
PRODUCERS: dict[str, Producer] = {
    "conditions": conditions.conditions,
    "counters": counters.counters,
    "energy": energy.energy,
    "counts": count_study,
    "vectoriser": vectoriser,
}


def produce(name: str, toolchain: Toolchain, setup: Setup) -> Supplement:
    """A producer's failure must not cost the run its samples, so it is recorded as missing."""
    try:
        supplement = PRODUCERS[name](toolchain, setup)
        encode(supplement)
    except Exception as error:
        said = str(error) if isinstance(error, PqbenchError) else f"{type(error).__name__}: {error}"
        return Supplement(missing=(Missing(what=name, reason=mask_text(said, None)),))
    return supplement
