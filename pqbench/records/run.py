"""A run in memory."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import pandas as pd

from pqbench.records.provenance import Process, Setup, Skipped
from pqbench.records.supplements import Supplement

NAME_COLUMNS = ("scheme", "operation", "variant")
RAW_COLUMNS = (*NAME_COLUMNS, "process", "round", "single", "batch", "elapsed", "stratum")


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    """Samples and their provenance.

    `raw` has RAW_COLUMNS: `elapsed` is the timer's count over `batch` calls, and `single` marks the
    extra one-call samples of a batched cell. `stratum` counts the work of a call where that depends
    on its input, as the attempts of signing do; else it is 0.
    """

    name: str
    setup: Setup
    processes: tuple[Process, ...]
    raw: pd.DataFrame
    supplements: Mapping[str, Supplement] = field(default_factory=dict)
    # Those of `classical`, `handshake` and `threads` that are finished. Each is a run itself.
    experiments: Mapping[str, "Run"] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"<Run {self.name!r}: {self.setup.host.cpu}, {len(self.processes)} processes>"

    @property
    def unit(self) -> str:
        return self.setup.timer.unit

    @property
    def skipped(self) -> tuple[Skipped, ...]:
        """Variants that were refused, or that failed while they were measured."""
        return self.setup.skipped + tuple(s for process in self.processes for s in process.failed)

    @cached_property
    def samples(self) -> pd.DataFrame:
        """The samples that the analysis uses, one a row; `value` is the time of one call.

        Columns: scheme, operation, variant, process, round, batch, elapsed, stratum, value, unit.
        """
        return self._tidy(~self.raw["single"])

    @cached_property
    def single_calls(self) -> pd.DataFrame:
        """Samples of one call each, timer overhead included; the same columns as `samples`."""
        return self._tidy(self.raw["batch"] == 1)

    def _tidy(self, wanted: "pd.Series[bool]") -> pd.DataFrame:
        trusted = ~self.raw["variant"].isin([skip.variant for skip in self.skipped])
        rows = self.raw.loc[wanted & trusted].drop(columns="single").reset_index(drop=True)
        for column in NAME_COLUMNS:
            rows[column] = rows[column].astype("category").cat.remove_unused_categories()
        rows["value"] = rows["elapsed"] / rows["batch"]
        rows["unit"] = pd.Series(self.unit, index=rows.index, dtype="category")
        return rows
