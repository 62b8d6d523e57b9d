"""The study's figures and tables by name, and how much of a run each sees."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TypeVar

from pqbench.analysis.families import FAMILIES, PUBLISHED, Family
from pqbench.analysis.results import Results
from pqbench.errors import Unavailable
from pqbench.experiments.conditions import figures as conditions
from pqbench.experiments.counters import figures as hardware
from pqbench.experiments.counts import figures as count_figures
from pqbench.experiments.counts import tables as counts
from pqbench.experiments.study.figures import (
    as_published,
    attempts,
    cliffs_delta,
    compilers,
    controls,
    findings,
    lanes,
    measurements,
    pqclean,
    rankings,
    setup,
    speedups,
    summaries,
    times,
)
from pqbench.report.chart import Chart
from pqbench.report.table import Section, Table, as_cell
from pqbench.report.text import code, listing
from pqbench.schemes import describe

Made = TypeVar("Made", Chart, Table)


def within(family: Family, make: Callable[[Results], Made]) -> Callable[[Results], Made]:
    """Where there is room for doubt, the caption begins with the family."""

    def exhibit(results: Results) -> Made:
        if family.name not in results.families:
            raise Unavailable(f"the run does not measure {family.title}")
        made = make(results.families[family.name])
        if family.title in made.caption or (family.is_published and len(results.families) == 1):
            return made
        return replace(made, caption=f"{family.title}. {made.caption}")

    return exhibit


def noting_means(make: Callable[[Results], Made]) -> Callable[[Results], Made]:
    """The caption names each operation in the exhibit whose centre is a mean."""

    def exhibit(results: Results) -> Made:
        made = make(results)
        cells = results.centres[["scheme", "operation"]].drop_duplicates().to_numpy()
        means = dict.fromkeys(name for s, name in cells if describe(s, name).centre == "mean")
        if not (shown := [code(name) for name in means if _shows(made, name)]):
            return made
        note = f"For {listing(shown)}, whose work depends on the input, we compare means."
        return replace(made, caption=f"{made.caption} {note}")

    return exhibit


def _shows(made: Chart | Table, operation: str) -> bool:
    if isinstance(made, Chart):
        panels = made.figure.axes
        labels = [label.get_text() for label in panels[0].get_yticklabels()]
        return operation in [*labels, *(axes.get_title() for axes in panels)]
    texts = [made.caption, *(column.group for column in made.columns)]
    for row in made.rows:
        texts += [row.title] if isinstance(row, Section) else [as_cell(c).text for c in row]
    return any(code(operation) in text for text in texts)


def _catalogue(
    *,
    of_the_run: Mapping[str, Callable[[Results], Made]],
    of_the_study: Mapping[str, Callable[[Results], Made]],
    of_each_family: Mapping[str, Callable[[Results], Made]],
    of_attempts: Mapping[str, Callable[[Results], Made]],
) -> dict[str, Callable[[Results], Made]]:
    """An exhibit of the run must keep the schemes apart by itself; the others see one family."""
    makers = dict(of_the_run) | {name: within(PUBLISHED, f) for name, f in of_the_study.items()}
    for family in FAMILIES.values():
        makers |= {family.qualify(name): within(family, f) for name, f in of_each_family.items()}
    makers = {name: noting_means(make) for name, make in makers.items()}
    for family in FAMILIES.values():
        if any(operation.stratum for operation in family.operations):
            makers |= {family.qualify(name): within(family, f) for name, f in of_attempts.items()}
    return makers


FIGURES: dict[str, Callable[[Results], Chart]] = _catalogue(
    of_the_run={
        "gains": findings.gains,
        "time_shares": findings.time_shares,
        "timeline": findings.timeline,
        "distributions": times.distributions,
        "compilers": compilers.compilers,
        "manifests": rankings.manifests,
        "mechanism": count_figures.mechanism,
        "executed": count_figures.executed,
        "mix": count_figures.mix,
        "footprint": count_figures.footprint,
        "counters_core": hardware.core,
        "counters_branches": hardware.branches,
        "counters_caches": hardware.caches,
        "energy": hardware.energy,
    },
    of_the_study={
        "study_distributions": as_published.distributions,
        "study_decomposition": as_published.decomposition,
        "study_speedups": as_published.speedups,
        "study_deltas": as_published.deltas,
        "study_parameter_sets": as_published.parameter_sets,
        "agreement": as_published.agreement,
        "cliffs_delta": cliffs_delta.heat_map,
        "cross_parameter": speedups.cross_parameter,
        "league_checked": rankings.checked_league,
    },
    of_each_family={
        "decomposition": speedups.decomposition,
        "hand_simd": speedups.hand_simd,
        "whole_kem": speedups.whole_calls,
        "breakdown": times.breakdown,
        "twins": speedups.twins,
        "league": rankings.plain_league,
    },
    of_attempts={"attempts": attempts.strata},
)
TABLES: dict[str, Callable[[Results], Table]] = _catalogue(
    of_the_run={
        "call_times": findings.call_times,
        "libraries": findings.libraries,
        "twins_table": summaries.twins,
        "planted": controls.planted,
        "sharing": controls.sharing,
        "compilers_table": compilers.means,
        "compiler_steps": compilers.findings,
        "loops": compilers.loops,
        "permutations": lanes.permutations,
        "mechanism_table": counts.mechanism,
        "counts_table": counts.counts,
        "simulation": counts.simulation,
        "conditions": conditions.conditions,
        "manifests_table": measurements.manifests,
        "builds": setup.builds,
        "machine": setup.machine,
    },
    of_the_study={
        "steps_table": summaries.steps,
        "replication": summaries.replication,
        "study_table": as_published.speedup_table,
        "main_claims": summaries.main_claims,
        "claims": summaries.claims,
        "close_replication": pqclean.close_replication,
    },
    of_each_family={
        "hand_simd_table": measurements.hand_simd,
        "ladder": summaries.ladder,
        "whole_kem_table": measurements.whole_calls,
        "all_operations": measurements.all_operations,
        "scheduling": lanes.scheduling,
        "floors": lanes.floors,
        "reductions": counts.reductions,
        "pqclean_ladder": pqclean.ladder,
        "yardsticks": pqclean.yardsticks,
        "league_table": rankings.league_table,
        "other_leagues": rankings.other_leagues,
        "prepared_keys": rankings.prepared_keys,
        "standings": rankings.standings,
        "standings_by_cell": rankings.standings_by_cell,
    },
    of_attempts={"attempts_table": attempts.tails},
)
