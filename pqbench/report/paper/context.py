"""What a template may ask of an experiment's results. It looks rows up, and estimates nothing."""

from types import SimpleNamespace

from pqbench.analysis.cells import clock_hz, mean_rate
from pqbench.analysis.quiet import quiet_share
from pqbench.analysis.results import Results
from pqbench.report.text import literal
from pqbench.variants import twin_of

# One row of a table of results, with an attribute for each column.
Row = SimpleNamespace


class Context:
    """`data` in a template. A standalone experiment's is also there under the experiment's name.

    What the run lacks comes back as None or as an empty list.
    """

    def __init__(self, results: Results) -> None:
        self._results = results
        self._rows: dict[str, list[Row]] = {}
        self.name, self.setup, self.unit = results.name, results.setup, results.unit
        self.processes = results.processes
        self.rate_hz = mean_rate(results.processes)
        self.shown_unit, self.scale = results.shown_unit, results.scale
        self.clock_hz = clock_hz(results.setup, results.processes)
        self.quiet_share = quiet_share(results.processes)
        self.missing, self.facts = results.missing, results.facts
        host = results.setup.host
        is_told = host.microarchitecture and host.microarchitecture not in host.cpu
        self.cpu = literal(host.cpu + (f" ({host.microarchitecture})" if is_told else ""))
        self.date = min((process.started[:10] for process in results.processes), default="")

    def rows(self, table: str, **wanted: object) -> list[Row]:
        """Returns the rows of one table whose columns have the given values."""
        if table not in self._rows:
            records = self._results.table(table).to_dict("records")
            self._rows[table] = [Row(**{str(k): v for k, v in r.items()}) for r in records]
        return [row for row in self._rows[table] if wanted.items() <= vars(row).items()]

    def row(self, table: str, **wanted: object) -> Row | None:
        """Returns the first of those rows, if there is one."""
        return next(iter(self.rows(table, **wanted)), None)

    def controls(self, table: str) -> list[Row]:
        """Returns the rows of a table that compare identical code and have a verdict."""
        tested = (row for row in self.rows(table) if row.verdict not in ("", "untestable"))
        return [row for row in tested if twin_of(row.variant)]

    def of(self, family: str) -> "Context | None":
        """Returns the context of one family alone, or None if the results have none."""
        return None

    @property
    def leader(self) -> str:
        """The first of our own variants, which a standalone experiment makes the fastest."""
        return next((build.variant for build in self.setup.builds if build.origin == "own"), "")
