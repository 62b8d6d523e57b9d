"""What the templates may ask of the experiments on migration."""

from collections.abc import Mapping
from pathlib import Path

from pqbench.experiments.migration.analysis import Findings
from pqbench.records import migration
from pqbench.report.index import Exhibit, read_exhibits
from pqbench.report.paper.rows import Row, Tables
from pqbench.report.text import interval, literal, times
from pqbench.variants import twin_of


class ExperimentFacts(Tables):
    """`classical`, `handshake` or `threads` in a template."""

    limits = migration

    def __init__(self, findings: Findings) -> None:
        super().__init__(findings.table)
        self.setup, self.missing, self.facts = findings.setup, findings.missing, findings.facts
        self.processes = len(findings.processes)
        self.cpu = literal(findings.setup.host.cpu)
        self.date = min((process.started[:10] for process in findings.processes), default="")
        # Our fastest code.
        self.leader = next((b.variant for b in self.setup.builds if b.origin == "own"), "")

    def twins(self, table: str) -> list[Row]:
        """The comparisons of identical code that have a verdict."""
        tested = (row for row in self.rows(table) if row.verdict not in ("", "untestable"))
        return [row for row in tested if twin_of(row.variant)]


def relative(row: Row) -> str:
    """How a row's `speedup` reads before the name of its baseline: "2.10× faster than"."""
    size = times(row.speedup)
    return {
        "faster": f"{size} faster than",
        "slower": f"{times(1 / row.speedup)} slower than",
        "same": "as fast as",
        "inconclusive": f"not shown to differ ({size}) from",
    }.get(row.verdict, f"at {size} the speed (too few processes for a verdict) of")


def bounded(row: Row, name: str) -> str:
    """A ratio with its interval."""
    value, low, high = (getattr(row, name + end) for end in ("", "_low", "_high"))
    return times(value) + (f" {interval(low, high)}" if low <= high else "")


def template_names(experiments: Mapping[str, Findings]) -> dict[str, object]:
    """An experiment that the run lacks is None."""
    facts = {name: ExperimentFacts(findings) for name, findings in experiments.items()}
    wording = {function.__name__: function for function in (relative, bounded)}
    return dict.fromkeys(migration.EXPERIMENTS) | facts | wording


def index_name(experiment: str) -> str:
    return f"{experiment}.json"


def exhibits_of(experiments: Mapping[str, Findings], folder: Path) -> list[Exhibit]:
    return [exhibit for name in experiments for exhibit in read_exhibits(folder, index_name(name))]
