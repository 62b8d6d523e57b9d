"""Our hand-written variants, and users' manifests, against the fastest peer in each cell."""

import pandas as pd

from pqbench.analysis.cells import Cell
from pqbench.analysis.ratios import columns_of, paired, summary, with_holm
from pqbench.analysis.results import Row, table
from pqbench.analysis.variants import FIXED, NATIVE, RunVariants
from pqbench.experiments.study.analysis.rankings import Entry, Race

_NATIVE_SUFFIX = "-native"
_CONTEST = ["league", "family", "variant"]


def standings(races: list[Race], roster: RunVariants) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A row for each cell, and a row for each league and variant."""
    rows: list[Row] = []
    sides: list[tuple[Cell, Cell]] = []
    for variant in [*roster.hand_written, *roster.manifests]:
        for race in races:
            ours = next((entry for entry in race.entries if entry.variant == variant), None)
            if ours and (met := _meet(ours, race, roster)):
                rows.append(met[0])
                sides.append((met[1].cell, ours.cell))
    cells = table("standings", with_holm(table("standings", rows), _CONTEST))
    means = []
    for _, contest in cells.groupby(_CONTEST, sort=False):
        worst = contest.iloc[contest["speedup"].argmin()]
        means.append(
            {name: worst[name] for name in (*_CONTEST, "field")}
            | summary(contest, [sides[at] for at in contest.index])
            | {f"worst_{n}": worst[n] for n in ("scheme", "operation", "rival", "low", "high")}
            | {"alike": contest["alike"].all()}
        )
    return cells, table("standing_means", means)


def _meet(ours: Entry, race: Race, roster: RunVariants) -> tuple[Row, Entry] | None:
    field = _field(race.scheme, ours.variant, roster)
    peers = [entry for entry in race.entries if entry.variant in roster.peers]
    if field == FIXED:
        peers = [entry for entry in peers if not roster.build(race.scheme, entry.variant).native]
    entered = {entry.variant for entry in peers}
    rivals = (e for e in peers if e.alike and e.variant + _NATIVE_SUFFIX not in entered)
    rival = next(rivals, None)
    if rival is None or (found := paired(rival.cell, ours.cell)) is None:
        return None
    cautions = ours.cautions
    for entry in (ours, rival):
        cautions += roster.cautions(*entry.cell.key, entry.variant)
    # The rules of the field must not hide a peer that is ahead of the rival.
    if peers[0] is not rival and (over_best := paired(peers[0].cell, ours.cell)):
        cautions.append(
            f"Outside this field, {peers[0].variant} took less time than the rival: "
            f"the ratio to it is {over_best.estimate:.2f}."
        )
    row = race.names | ours.cell.key._asdict() | columns_of(found, cautions)
    return row | {"field": field, "rival": rival.variant, "alike": ours.alike}, rival


def _field(scheme: str, variant: str, roster: RunVariants) -> str:
    """Code that goes beyond the target of `lto` meets the peers' builds for this very CPU."""
    if variant in roster.own:
        return NATIVE if roster.platform.exceeds_target(variant) else FIXED
    build = roster.build(scheme, variant)
    wide = any(name.startswith(("AVX-512", "SVE")) for name in build.instruction_sets)
    return NATIVE if build.native or wide else FIXED
