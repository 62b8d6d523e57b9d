"""Our hand-written variants, and users' manifests, against the fastest peer in each cell."""

import numpy as np
import pandas as pd

from pqbench.analysis.cells import Cell
from pqbench.analysis.ratios import columns_of, paired, summary, with_holm
from pqbench.analysis.results import Row, table
from pqbench.analysis.variants import FIXED, NATIVE, PLAIN, PREPARED, RunVariants
from pqbench.experiments.study.analysis.rankings import Entry, Race
from pqbench.schemes import describe
from pqbench.variants import WIPING

_CONTEST = ["league", "family", "variant"]


def standings(
    races: list[Race], roster: RunVariants, rebuilds: pd.DataFrame
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Returns a row for each cell, and a row for each league and variant.

    The rival in a cell is the fastest peer that does at least the same work, so no rule can
    flatter us. `rebuilds` tells what wiping secrets would cost.
    """
    rebuilds = rebuilds[(rebuilds["change"] == f"+{WIPING}") & (rebuilds["finding"] == "")]
    wiping = rebuilds.set_index(["scheme", "operation", "baseline"])["speedup"]
    rows: list[Row] = []
    sides: list[tuple[Cell, Cell]] = []
    contested = _contested(races, roster)
    for variant in [*roster.hand_written, *roster.manifests]:
        for race in contested:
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
            | {"alike": contest["alike"].all(), "wiping_cost": _wiping_cost(contest, wiping)}
            | {"rivals": " ".join(contest["rival"].value_counts().index)}
            | {"wiping_rivals": " ".join(contest.loc[contest["rival_wipes"], "rival"].unique())}
        )
    return cells, table("standing_means", means)


def _contested(races: list[Race], roster: RunVariants) -> list[Race]:
    """Leaves out a league with key checks or prepared keys that no peer entered.

    Its mean would be of `keygen` alone, or against calls from bytes, and so not what its name says.
    """
    entered = {
        (race.league, race.names["family"])
        for race in races
        if race.call != "keygen" and any(entry.variant in roster.peers for entry in race.entries)
    }
    return [r for r in races if r.league == PLAIN or (r.league, r.names["family"]) in entered]


def _wiping_cost(contest: pd.DataFrame, wiping: "pd.Series[float]") -> float:
    """Our time with wiping over that without, as a geometric mean; NaN unless all cells have it."""
    cells = pd.MultiIndex.from_frame(contest[["scheme", "operation", "variant"]])
    return float(np.exp(-np.log(wiping.reindex(cells).to_numpy()).mean()))


def _meet(ours: Entry, race: Race, roster: RunVariants) -> tuple[Row, Entry] | None:
    field = _field(race.scheme, ours.variant, roster)
    peers = [entry for entry in race.rivals if entry.variant in roster.peers]
    builds = {entry.variant: roster.build(race.scheme, entry.variant) for entry in peers}
    rival = next((e for e in peers if field == NATIVE or not builds[e.variant].native), None)
    if rival is None or (found := paired(rival.cell, ours.cell)) is None:
        return None
    cautions = ours.cautions
    if race.league == PLAIN and not rival.alike:
        cautions.append(f"{rival.variant} also checks the key, and was still the fastest peer.")
    if race.league == PREPARED and describe(*rival.cell.key[:2]).is_plain:
        cautions.append(f"{rival.variant} starts from bytes, and no prepared peer was faster.")
    for entry in (ours, rival):
        cautions += roster.cautions(*entry.cell.key, entry.variant)
    row = race.names | ours.cell.key._asdict() | columns_of(found, cautions)
    row |= {"field": field, "rival": rival.variant, "rival_wipes": builds[rival.variant].wipes}
    return row | {"alike": ours.alike or not rival.alike}, rival


def _field(scheme: str, variant: str, roster: RunVariants) -> str:
    """Code that goes beyond the target of `lto` also meets the peers' builds for this very CPU."""
    if variant in roster.own:
        return NATIVE if roster.platform.exceeds_target(variant) else FIXED
    build = roster.build(scheme, variant)
    wide = any(name.startswith(("AVX-512", "SVE")) for name in build.instruction_sets)
    return NATIVE if build.native or wide else FIXED
