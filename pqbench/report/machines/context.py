"""What the templates of the paper of several machines may ask of its results."""

from typing import Any

from pqbench.analysis.families import FAMILIES, Family, family_of
from pqbench.analysis.machines import Survey
from pqbench.report.paper import phrases
from pqbench.report.paper.context import Context
from pqbench.report.text import listing


class SurveyContext(Context):
    """`data` in the paper of several machines."""

    def __init__(self, survey: Survey) -> None:
        super().__init__(survey)
        self.machines = survey.machines
        self.first = self.machines[0].label
        if len(self.machines) > 1:
            self.cpu = phrases.count(len(self.machines), "machine")
        dates = sorted(machine.date for machine in self.machines)
        self.date = " to ".join(dict.fromkeys([dates[0], dates[-1]]))

    @property
    def families(self) -> list[Family]:
        present = {family_of(scheme).name for m in self.machines for scheme, _ in m.tasks}
        return [family for family in FAMILIES.values() if family.name in present]

    @property
    def in_cycles(self) -> list[str]:
        return [machine.label for machine in self.machines if machine.setup.timer.unit == "cycles"]

    @property
    def namesakes(self) -> list[list[str]]:
        """Each group of machines whose CPUs give the same name."""
        groups: dict[str, list[str]] = {}
        for machine in self.machines:
            groups.setdefault(machine.setup.host.cpu, []).append(machine.label)
        return [labels for labels in groups.values() if labels[1:]]

    @property
    def steps(self) -> dict[tuple[str, str], str]:
        """What each step isolates, which may depend on the machine."""
        found: dict[tuple[str, str], dict[str, list[str]]] = {}
        for row in self.rows("steps"):
            meanings = found.setdefault((row.baseline, row.candidate), {})
            meanings.setdefault(row.isolates, []).append(row.machine)
        return {pair: _by_machine(meanings) for pair, meanings in found.items()}

    def ratio(self, row: Any) -> str:
        """A clause on a row of `best_means` or `same_means`."""
        untested = row.direction == "untestable"
        verdicts = "too few processes for a verdict" if untested else phrases.tally(row)
        speed = f"{phrases.mean(row)} the speed of {self.first}"
        return f"{row.machine} runs {FAMILIES[row.family].title} at {speed} ({verdicts})"


def _by_machine(meanings: dict[str, list[str]]) -> str:
    if len(meanings) == 1:
        return next(iter(meanings))
    return "; ".join(
        f"on {listing(dict.fromkeys(labels))}, {words}" for words, labels in meanings.items()
    )
