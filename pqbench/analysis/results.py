"""The tables that an analysis gives, and their files."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Self

import pandas as pd

from pqbench.analysis.families import FAMILIES, family_of
from pqbench.analysis.variants import RunVariants
from pqbench.errors import DataError
from pqbench.files import write_atomically
from pqbench.records.counts import EXACT, SIMULATED
from pqbench.records.loops import COLUMNS as LOOP_COLUMNS
from pqbench.records.migration import SURVEY
from pqbench.records.provenance import Missing, Process, Record, Setup, Skipped
from pqbench.records.run import Run, usual_clock

Row = Mapping[str, object]

_HEADER_FILE = "results.json"
# Each column as name:type; a bare name is a float.
_RATIO = "speedup low high verdict:str p p_holm processes:int warnings:object"
_RACE = "league:str family:str scheme:str call:str operation:str variant:str alike:bool"
_SUMMARY = """cells:int lowest highest geomean low high faster:int slower:int same:int
    inconclusive:int untestable:int direction:str"""
_REPLICATION = f"scheme:str operation:str baseline:str candidate:str published ratio {_RATIO}"
_REBUILT = "scheme:str change:str finding:str baseline:str candidate:str"
_LOOPS = """vectorised:int unrolled:int missed:int blocks:int reason:str reason_count:int
    same_code:bool"""
_COLUMNS = {
    "centres": """scheme:str operation:str variant:str unit:str centre low high median p05 p95
        samples:int processes:int batch:int seconds per_second warnings:object unchecked:bool
        cycles cycles_source:str quiet:bool""",
    "comparisons": """scheme:str operation:str baseline:str candidate:str unit:str baseline_median
        candidate_median speedup low high verdict:str p p_holm cliffs_delta delta_low delta_high
        magnitude:str u log10_p processes:int warnings:object unchecked:bool baseline_centre
        candidate_centre baseline_cycles candidate_cycles cycles_source:str quiet:bool""",
    "distributions": "scheme:str operation:str variant:str left right share median",
    "strata": "scheme:str operation:str variant:str stratum:int samples:int share p05 median p95",
    "tails": """scheme:str operation:str variant:str samples:int mean median p99 longest
        mean_stratum highest_stratum fixed each undisturbed""",
    "breakdown": "scheme:str variant:str call:str part:str count:int time share",
    "twins": """twin:str cells:int false_alarms:int false_alarm_rate pooled_false_alarms:int
        median_half_width noise_floor uncorrected_false_alarms:int
        corrected_pooled_false_alarms:int largest_gap""",
    "planted": f"scheme:str operation:str variant:str {_RATIO} slowdown half_width found:bool",
    "sharing": "scheme:str operation:str variant:str slowdown low high samples:int processes:int",
    "consistency": """operation:str baseline:str candidate:str lowest highest spread differs:bool
        family:str""",
    "overview": f"baseline:str candidate:str group:str {_SUMMARY} family:str",
    "replication": _REPLICATION,
    "close_replication": _REPLICATION,
    "league": f"""{_RACE} centre centre_low centre_high seconds per_second leader:str {_RATIO}
        wipes:bool key_bytes""",
    "standings": f"{_RACE} field:str rival:str {_RATIO} rival_wipes:bool",
    "standing_means": f"""league:str family:str variant:str field:str alike:bool {_SUMMARY}
        worst_scheme:str worst_operation:str worst_rival:str worst_low worst_high rivals:str
        wiping_rivals:str wiping_cost""",
    "permutations": "scheme:str operation:str variant:str lanes:int centre low high per_lane",
    "floors": """scheme:str operation:str variant:str lanes:int critical_path:int permutations:int
        batches:int time floor over_floor floor_low floor_high bound over_bound bound_low
        bound_high""",
    "rebuilds": f"{_REBUILT} operation:str {_RATIO}",
    "rebuild_means": f"{_REBUILT} group:str {_SUMMARY}",
    "loops": " ".join(map(":".join, LOOP_COLUMNS.items())),
    "loop_counts": f"scheme:str variant:str operation:str {_LOOPS}",
    "loop_totals": f"scheme:str variant:str {_LOOPS}",
    "counters": "scheme:str operation:str variant:str event:str value low high processes:int",
    "energy": """scheme:str operation:str variant:str zone:str joules low high edp edp_low edp_high
        saving saving_low saving_high seconds watts idle_watts processes:int""",
    "conditions": f"""scheme:str operation:str variant:str condition:str control:str time
        control_time slowdown slowdown_low slowdown_high lead control_lead {_RATIO}""",
    "ntt_spreads": "variant:str condition:str schemes:str spread widest differs:bool processes:int",
    "bandwidth": """scheme:str operation:str variant:str bytes:int demand bandwidth share low high
        processes:int counted_misses counted_share_low simulated_misses""",
    "counts": f"""scheme:str operation:str variant:str group:str centre time_per_instruction
        relative_error {" ".join(EXACT + SIMULATED)} note:str""",
    "mechanism": """kind:str scheme:str operation:str group:str baseline:str candidate:str speedup
        low high verdict:str fewer quicker quicker_low quicker_high""",
    "mechanism_means": """kind:str scheme:str group:str baseline:str candidate:str rivals:str
        cells:int speedup fewer quicker""",
    "reductions": """scheme:str operation:str baseline:str candidate:str instructions branches
        memory_operands baseline_checks_key:bool published_scheme:str published_baseline:str
        published_instructions published_memory_operands""",
    "timeline": "scheme:str variant:str step:int lane:int work:str stream:int",
    "unmeasured": "supplement:str what:str reason:str cure:str",
    "claims": "key:str claim:str rule:str outcome:str evidence:str finding:str is_main:bool",
}


def table(name: str, rows: Iterable[Row] | pd.DataFrame = ()) -> pd.DataFrame:
    """The table of that name, with its columns and their types even when it has no rows."""
    given = rows if isinstance(rows, pd.DataFrame) else pd.DataFrame(list(rows))
    if len(given) == 0:
        return _empty(name).copy()
    types = _types(name)
    return given[list(types)].astype(types).reset_index(drop=True)


def _types(name: str) -> dict[str, str]:
    columns = (column.partition(":") for column in _COLUMNS[name].split())
    return {column: kind or "float" for column, _, kind in columns}


@cache
def _empty(name: str) -> pd.DataFrame:
    return pd.DataFrame(columns=list(_types(name))).astype(_types(name))


def of_family(rows: pd.DataFrame, family: str) -> pd.DataFrame:
    """A table that names no scheme and no family is about the whole run, and stays whole."""
    if "scheme" in rows:
        members = [name for name in set(rows["scheme"]) if family_of(name).name == family]
        return rows[rows["scheme"].isin(members)]
    return rows[rows["family"] == family] if "family" in rows else rows


class _Header(Record):
    name: str
    setup: Setup
    processes: tuple[Process, ...]
    skipped: tuple[Skipped, ...]
    missing: tuple[Missing, ...]
    facts: dict[str, Any]
    tables: tuple[str, ...]


@dataclass(frozen=True, eq=False, repr=False)
class Results:
    """All that the figures and the paper may say of one experiment.

    `results["centres"]` and `results.centres` are the same table, and `list(results)` names the
    tables. pqbench/experiments/README.md describes them.
    """

    name: str
    setup: Setup
    processes: tuple[Process, ...]
    skipped: tuple[Skipped, ...]
    tables: Mapping[str, pd.DataFrame] = field(default_factory=dict)
    missing: tuple[Missing, ...] = ()
    # The versions and settings that the run's supplements recorded, such as OpenSSL's.
    facts: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def of(
        cls,
        run: Run,
        tables: Mapping[str, pd.DataFrame] | None = None,
        missing: Iterable[Missing] = (),
    ) -> Self:
        """Returns `tables` as the results of `run`. `missing` adds to what the run itself lacks."""
        supplements = [
            run.supplements[name] for name in sorted(run.supplements, key=lambda n: n != SURVEY)
        ]
        lacking = (
            *(Missing(what=skip.variant, reason=skip.reason) for skip in run.skipped),
            *(gap for supplement in supplements for gap in supplement.missing),
            *missing,
        )
        facts = {key: value for each in supplements for key, value in each.facts.items()}
        return cls(run.name, run.setup, run.processes, run.skipped, tables or {}, lacking, facts)

    def __getitem__(self, name: str) -> pd.DataFrame:
        return self.tables[name]

    def __getattr__(self, name: str) -> pd.DataFrame:
        # Copying and unpickling ask before `tables` is set.
        if name not in vars(self).get("tables", ()):
            raise AttributeError(f"The results have no table {name!r}.")
        return self.tables[name]

    def __repr__(self) -> str:
        sizes = (f"  {name}: {len(rows):,} rows" for name, rows in self.tables.items())
        return "\n".join([f"The tables of the run {self.name}:", *sizes])

    def __iter__(self) -> Iterator[str]:
        return iter(self.tables)

    def table(self, name: str) -> pd.DataFrame:
        """Returns the table of that name, or an empty one if the experiment could not make it."""
        return self.tables.get(name, pd.DataFrame())

    def with_tables(self, **tables: pd.DataFrame) -> Self:
        """Returns a copy with these tables added, or replaced."""
        return replace(self, tables={**self.tables, **tables})

    @property
    def unit(self) -> str:
        return self.setup.timer.unit

    @property
    def shown_unit(self) -> str:
        """The unit in which tables and figures give times: cycles, if the run has any."""
        return {"calibrated": "calibrated cycles"}.get(self.setup.cycles_source, self.unit)

    @cached_property
    def scale(self) -> float:
        """The factor that takes a time from `unit` to `shown_unit`."""
        clock = usual_clock(self.setup, self.processes)
        return 1 / clock if math.isfinite(clock) else 1.0

    def shown(self, rows: pd.DataFrame, *times: str) -> pd.DataFrame:
        """Returns some rows with these columns in `shown_unit`. Their CSV file keeps `unit`."""
        return rows.assign(**{column: rows[column] * self.scale for column in times})

    @cached_property
    def roster(self) -> RunVariants:
        """The variants that were timed, by their roles."""
        return RunVariants(self.setup, self.centres["variant"])

    @cached_property
    def families(self) -> dict[str, "Results"]:
        """For each family that was measured, the results with its rows alone."""
        measured = {family_of(scheme).name for scheme in set(self.centres["scheme"])}
        return {family: self._only(family) for family in FAMILIES if family in measured}

    def _only(self, family: str) -> "Results":
        builds = tuple(b for b in self.setup.builds if family_of(b.scheme).name == family)
        tables = {name: of_family(rows, family) for name, rows in self.tables.items()}
        return replace(self, setup=self.setup.model_copy(update={"builds": builds}), tables=tables)

    @property
    def has_league(self) -> bool:
        """Whether a peer or a manifest met anyone on whole calls."""
        entered = set(self.league["variant"])
        return len(entered) > 1 and bool(entered - set(self.roster.own))

    def save(self, folder: Path) -> None:
        """Writes one Parquet file for each table into `folder`, and results.json last."""
        for name, rows in self.tables.items():
            write_atomically(folder / f"{name}.parquet", rows.to_parquet())
        header = _Header(
            name=self.name,
            setup=self.setup,
            processes=self.processes,
            skipped=self.skipped,
            missing=self.missing,
            facts=dict(self.facts),
            tables=tuple(self.tables),
        )
        write_atomically(folder / _HEADER_FILE, header.model_dump_json(indent=1) + "\n")

    @classmethod
    def load(cls, folder: Path) -> Self:
        """Reads what `save` wrote. Raises DataError if any of it is missing or damaged."""
        try:
            header = _Header.model_validate_json((folder / _HEADER_FILE).read_bytes())
            tables = {name: _read_table(folder / f"{name}.parquet") for name in header.tables}
        except (OSError, ValueError) as error:
            raise DataError(
                f"The results in {folder} are missing or damaged. "
                "Delete that folder and run again: they are rebuilt from the samples."
            ) from error
        fields: dict[str, Any] = dict(header) | {"tables": tables}
        return cls(**fields)


def _read_table(path: Path) -> pd.DataFrame:
    with path.open("rb") as stream:
        rows = pd.read_parquet(stream)
    if "warnings" in rows:
        rows["warnings"] = rows["warnings"].map(list).astype(object)
    return rows
