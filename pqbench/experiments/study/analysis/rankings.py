"""Whole calls of everyone in the run, like against like: in each of the leagues."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import pandas as pd

from pqbench.analysis.cells import Cell, Cells, Key, distinct
from pqbench.analysis.families import family_of
from pqbench.analysis.ratios import columns_of, paired, with_holm
from pqbench.analysis.results import Row, table
from pqbench.analysis.variants import CHECKED, CHECKED_SUFFIX, LEAGUES, PLAIN, PREPARED, RunVariants
from pqbench.schemes import SCHEMES

INCLUDES_CHECK = "Includes the key check, which this entrant cannot leave out."


@dataclass(frozen=True)
class Entry:
    cell: Cell
    # False: it makes a check that this league leaves out. It is shown, and cannot lead.
    alike: bool = True

    @property
    def variant(self) -> str:
        return self.cell.key.variant

    @property
    def cautions(self) -> list[str]:
        return [] if self.alike else [INCLUDES_CHECK]


@dataclass(frozen=True)
class Race:
    """One call of one scheme in one league, with its entries from the fastest down."""

    league: str
    scheme: str
    call: str
    entries: list[Entry]
    # All that do at least this work, whether they are in this league or not; the fastest first.
    rivals: list[Entry]

    @property
    def names(self) -> dict[str, object]:
        family = SCHEMES[self.scheme].family
        return {"league": self.league, "family": family, "scheme": self.scheme, "call": self.call}


def races(cells: Cells, roster: RunVariants) -> list[Race]:
    schemes = [name for name in distinct(key.scheme for key in cells) if name in SCHEMES]
    found = [race for scheme in schemes for race in _races_of(scheme, cells, roster)]
    return sorted(
        (race for race in found if race.entries), key=lambda race: LEAGUES.index(race.league)
    )


def _races_of(scheme: str, cells: Cells, roster: RunVariants) -> Iterator[Race]:
    family = family_of(scheme)
    whole, calls = family.in_groups("whole"), family.whole_calls
    checkable = [call for call in calls if call + CHECKED_SUFFIX in whole]

    def plain(call: str, variant: str) -> Entry | None:
        cell = cells.get(Key(scheme, call, variant))
        return Entry(cell, not roster.adds_check(scheme, call, variant)) if cell else None

    def checked(call: str, variant: str) -> Entry | None:
        """The correctness check refuses a `_checked` call that takes a bad key."""
        if cell := cells.get(Key(scheme, call + CHECKED_SUFFIX, variant)):
            return Entry(cell)
        entry = plain(call, variant)
        return Entry(entry.cell) if entry and not (entry.alike and call in checkable) else None

    def prepared(call: str, variant: str) -> Entry | None:
        cell = cells.get(Key(scheme, family.prepared_forms[call], variant))
        return Entry(cell) if cell else None

    def ranked(
        call: str, variants: Sequence[str], *forms: Callable[[str, str], Entry | None]
    ) -> list[Entry]:
        entries = (form(call, variant) for form in forms for variant in variants)
        return sorted(filter(None, entries), key=lambda entry: entry.cell.replicates.logs.mean())

    everyone = roster.entrants
    checkers = [v for v in everyone if any(checked(call, v) for call in checkable)]
    for call in calls:
        entries = ranked(call, everyone, plain)
        yield Race(PLAIN, scheme, call, entries, entries)
        yield Race(
            CHECKED, scheme, call, ranked(call, checkers, checked), ranked(call, everyone, checked)
        )
        if call in family.prepared_forms:
            rivals = ranked(call, everyone, prepared, plain)
            yield Race(PREPARED, scheme, call, ranked(call, everyone, prepared), rivals)


def league(all_races: list[Race], centres: pd.DataFrame, roster: RunVariants) -> pd.DataFrame:
    """`speedup` is that of the leader over the entrant: the entrant's time over the leader's."""
    times = {Key(*row[:3]): row for row in centres.itertuples(index=False)}
    rows: list[Row] = []
    for race in all_races:
        leader = next((entry for entry in race.entries if entry.alike), race.entries[0])
        for entry in race.entries:
            if (lag := paired(entry.cell, leader.cell)) is None:
                continue
            key, time = entry.cell.key, times[entry.cell.key]
            row = race.names | key._asdict() | columns_of(lag)
            row |= {"leader": leader.variant, "alike": entry.alike}
            row |= {name: getattr(time, name) for name in ("centre", "seconds", "per_second")}
            row |= {"centre_low": time.low, "centre_high": time.high}
            build = roster.build(key.scheme, key.variant)
            row |= {"wipes": build.wipes, "key_bytes": build.key_bytes.get(key.operation)}
            row["warnings"] = [*entry.cautions, *roster.cautions(*key)]
            rows.append(row)
    corrected = with_holm(table("league", rows), ["league", "family", "variant"])
    return table("league", corrected)
