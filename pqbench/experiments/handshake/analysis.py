"""Each suite's time on the client and on the server, beside the classical suites'."""

import math
from typing import Any

import pandas as pd

from pqbench.analysis.ratios import columns_of, with_holm
from pqbench.analysis.results import Results
from pqbench.experiments.migration import published
from pqbench.experiments.migration.estimates import Seconds, located
from pqbench.records.migration import CLIENT_STEPS, CORE, OPENSSL, SERVER_STEPS, SURVEY
from pqbench.records.run import Run
from pqbench.stats.centres import Replicates, replicates
from pqbench.stats.ratios import ratio
from pqbench.variants import twin_of

_PARTS = {
    "client": CLIENT_STEPS,
    "server": SERVER_STEPS,
    "both": CLIENT_STEPS + SERVER_STEPS,
    "core": (CORE,),
}
# A suite and its variant.
Name = tuple[str, str]


def analyse(run: Run) -> Results:
    if run.samples.empty:
        return Results.of(run)
    cells = Seconds(run, by_mean=True)
    survey = run.supplements[SURVEY].table.to_dict("records")
    suites = {(s["scheme"], s["variant"]): s for s in survey}
    suites = {name: suite for name, suite in suites.items() if (*name, CORE) in cells}
    parts = {name: {part: _sum(cells, name, _PARTS[part]) for part in _PARTS} for name in suites}
    rows = []
    for name, suite in suites.items():
        row: dict[Any, Any] = suite | {"handshakes": sum(map(len, cells[*name, CORE]))}
        for part, values in parts[name].items():
            row |= located(f"{part}_seconds", values)
            row[f"{part}_per_second"] = 1 / row[f"{part}_seconds"]
        rows.append(
            row
            | {"quiet": (*name, CORE) in cells.quiet, "warnings": cells.warnings_of((*name, CORE))}
        )
    ratios = [
        {"scheme": name[0], "variant": name[1], "part": part, "baseline": baseline[0]}
        | {"control": baseline[0] == name[0]}
        | columns_of(
            ratio(parts[baseline][part], parts[name][part]),
            cells.warnings_of((*baseline, CORE), (*name, CORE)),
        )
        | {"published": _published(baseline, suites[name]["exchange"], part)}
        for name in suites
        for baseline in _baselines(name, list(suites))
        for part in _PARTS
    ]
    found = {"suites": pd.DataFrame(rows)}
    if ratios:
        found["ratios"] = with_holm(pd.DataFrame(ratios), ["scheme", "variant", "baseline"])
    return Results.of(run, found)


def _sum(cells: Seconds, name: Name, steps: tuple[str, ...]) -> Replicates:
    """Means, since ML-DSA signs in a number of attempts that varies."""
    by_process = zip(*(cells[*name, step] for step in steps), strict=True)
    return replicates([sum(times[1:], times[0]) for times in by_process], "mean", name[0])


def _baselines(name: Name, suites: list[Name]) -> list[Name]:
    if original := twin_of(name[1]):
        return [other for other in suites if other == (name[0], original)]
    return [other for other in suites if other[1] == OPENSSL and other != name]


def _published(baseline: Name, exchange: str, part: str) -> float:
    figures = published.HANDSHAKES.get(baseline[0], {}) if part == "core" else {}
    return figures.get(exchange, math.nan)
