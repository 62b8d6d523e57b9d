"""A run's main findings in a few sentences of marked-up text, for the terminal and the docs."""

from collections.abc import Iterator

from pqbench.analysis.variants import CHECKED, PLAIN
from pqbench.experiments.study.context import StudyContext
from pqbench.report.paper.phrases import caveat, compare, league, mean, standing, topic
from pqbench.report.text import percent, times
from pqbench.variants import BASELINE


def headline(facts: StudyContext, *, brief: bool = False) -> Iterator[str]:
    """`brief` leaves out the steps between our variants, and the league with key checks."""
    for family in facts.families:
        yield from _findings(family, brief)
    if control := facts.control:
        floor = f"; noise floor {percent(control.noise_floor)}" if facts.has_noise_floor else ""
        cells = f"{control.cells} {'cell' if control.cells == 1 else 'cells'}"
        yield f"Twins: {control.false_alarms} false alarms in {cells}{floor}."


def _findings(facts: StudyContext, brief: bool) -> Iterator[str]:
    over_reference = (facts.headline(BASELINE, variant) for variant in facts.best_written)
    steps = [] if brief else [*facts.scheduling, *facts.widths, *facts.sha3]
    for row in [*filter(None, over_reference), *steps, *facts.manifests]:
        average = f"; geometric mean {mean(row)}" if row.cells > 1 else ""
        yield f"On {topic(row)}, {compare(row)}{caveat(facts.doubts(row))}{average}."
    for row in [*facts.standings(PLAIN), *([] if brief else facts.standings(CHECKED))]:
        yield f"In {league(row)}, {standing(row)}; {times(row.lowest)} at worst."
