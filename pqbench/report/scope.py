"""How much of a run an exhibit sees: all of it, or one family."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from pqbench.analysis.families import Family
from pqbench.analysis.results import Results
from pqbench.errors import Unavailable
from pqbench.report.chart import Chart
from pqbench.report.selection import listed
from pqbench.report.table import Section, Table, as_cell
from pqbench.report.text import code
from pqbench.schemes import describe

Made = TypeVar("Made", Chart, Table)


def within(family: Family, make: Callable[[Results], Made]) -> Callable[[Results], Made]:
    """Where there is room for doubt, the caption begins with the family."""

    def exhibit(results: Results) -> Made:
        if family.name not in results.families:
            raise Unavailable(f"the run does not measure {family.title}")
        made = make(results.families[family.name])
        if family.title in made.caption or (family.is_published and len(results.families) == 1):
            return made
        return replace(made, caption=f"{family.title}. {made.caption}")

    return exhibit


def noting_means(make: Callable[[Results], Made]) -> Callable[[Results], Made]:
    """The caption names each operation in the exhibit whose centre is a mean."""

    def exhibit(results: Results) -> Made:
        made = make(results)
        cells = results.centres[["scheme", "operation"]].drop_duplicates().to_numpy()
        means = dict.fromkeys(name for s, name in cells if describe(s, name).centre == "mean")
        if not (shown := [code(name) for name in means if _shows(made, name)]):
            return made
        note = f"For {listed(shown)}, whose work depends on the input, we compare means."
        return replace(made, caption=f"{made.caption} {note}")

    return exhibit


def _shows(made: Chart | Table, operation: str) -> bool:
    if isinstance(made, Chart):
        panels = made.figure.axes
        labels = [label.get_text() for label in panels[0].get_yticklabels()]
        return operation in [*labels, *(axes.get_title() for axes in panels)]
    texts = [made.caption, *(column.group for column in made.columns)]
    for row in made.rows:
        texts += [row.title] if isinstance(row, Section) else [as_cell(c).text for c in row]
    return any(code(operation) in text for text in texts)
