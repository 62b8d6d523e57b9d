"""Several runs side by side. Each run is a machine, and the first is the baseline."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from pqbench.analysis.machines import across, ladders, likeness
from pqbench.analysis.machines.machine import Machine
from pqbench.analysis.results import Results
from pqbench.records.provenance import Missing


@dataclass(frozen=True, eq=False, repr=False)
class Survey(Results):
    """The results of several machines. `machine` in a table is a label; `setup` is the first's."""

    machines: tuple[Machine, ...] = ()


def survey(machines: Sequence[Machine], missing: Sequence[Missing] = ()) -> Survey:
    """Compares the machines. `missing` names those that were asked for and gave no finished run."""
    tables = {
        "decomposition": ladders.decomposition(machines),
        "twins": pd.concat([m.twins.assign(machine=m.label) for m in machines], ignore_index=True),
        "differences": likeness.differences(machines),
        "gaps": likeness.gaps(machines),
    }
    tables["best"], tables["best_means"] = across.best_variants(machines)
    tables["same"], tables["same_means"] = across.same_variants(machines)
    tables["steps"], tables["gains"] = ladders.steps_and_gains(machines)
    first = machines[0]
    return Survey(first.name, first.setup, (), (), tables, tuple(missing), machines=tuple(machines))
