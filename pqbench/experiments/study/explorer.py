"""The data behind the report's pickers. The page only shows it, so it agrees with the paper."""

import json

import pandas as pd

from pqbench.analysis.results import Results
from pqbench.analysis.variants import PLAIN
from pqbench.report.selection import first_hand_written, lead_scheme, where
from pqbench.schemes import describe
from pqbench.variants import BASELINE

_CELL = ["scheme", "operation"]
_PAIR = [*_CELL, "baseline", "candidate"]


def explorer(results: Results) -> dict[str, object]:
    """Every comparison with an interval, and each variant's distribution. It may be empty."""
    # A peer meets the others in the leagues, as the baseline of the leader.
    league = where(results.league, league=PLAIN).query("variant != leader")
    against_peers = (
        league.rename(columns={"variant": "baseline", "leader": "candidate"}),
        where(results.standings, league=PLAIN).rename(
            columns={"rival": "baseline", "variant": "candidate"}
        ),
    )
    rows = pd.concat([results.comparisons, *against_peers]).drop_duplicates(_PAIR)
    rows = rows[[*_PAIR, "speedup", "low", "high", "verdict", "warnings"]]
    times = results.centres.assign(time=results.centres["centre"] * results.scale)
    for side in ("baseline", "candidate"):
        its = times[[*_CELL, "variant", "time"]].rename(
            columns={"variant": side, "time": f"{side}_time"}
        )
        rows = rows.merge(
            its,
        )
    if rows.empty:
        return {}
    bins = results.shown(results.distributions, "left", "right")
    histograms = {
        json.dumps(key, separators=(",", ":"), ensure_ascii=False): own[["left", "right", "share"]]
        .round({"left": 0, "right": 0, "share": 4})
        .to_numpy()
        .ravel()
        .tolist()
        for key, own in bins.groupby([*_CELL, "variant"], sort=False)
    }
    cells = rows[_CELL].drop_duplicates().to_numpy()
    return {
        "unit": results.shown_unit,
        "comparisons": json.loads(rows.to_json(orient="split", index=False, double_precision=4)),
        "histograms": histograms,
        "operations": {f"{s} {name}": describe(s, name).description for s, name in cells},
        "variants": {build.variant: build.description for build in results.setup.builds},
        "first": {
            "scheme": lead_scheme(rows),
            "baseline": BASELINE,
            "candidate": first_hand_written(results),
        },
    }
