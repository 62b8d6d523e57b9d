"""Every exhibit of the study, by name."""

from collections.abc import Callable, Mapping

from pqbench.analysis.families import FAMILIES, PUBLISHED
from pqbench.analysis.results import Results
from pqbench.experiments.conditions import figures as conditions
from pqbench.experiments.counters import figures as hardware
from pqbench.experiments.counts import figures as count_figures
from pqbench.experiments.counts import tables as counts
from pqbench.experiments.study.figures import attempts as strata_figures
from pqbench.experiments.study.figures import cliffs_delta, rivals, speedups, times
from pqbench.experiments.study.figures import compilers as compiler_figures
from pqbench.experiments.study.tables import attempts as strata
from pqbench.experiments.study.tables import (
    builds,
    compilers,
    lanes,
    machine,
    measurements,
    pqclean,
    summaries,
)
from pqbench.experiments.study.tables import rankings as leagues
from pqbench.report.chart import Chart
from pqbench.report.scope import Made, noting_means, within
from pqbench.report.table import Table


def _catalogue(
    *,
    of_the_run: Mapping[str, Callable[[Results], Made]],
    of_the_study: Mapping[str, Callable[[Results], Made]],
    of_each_family: Mapping[str, Callable[[Results], Made]],
    of_strata: Mapping[str, Callable[[Results], Made]],
) -> dict[str, Callable[[Results], Made]]:
    """An exhibit of the run must keep the schemes apart by itself; the others see one family."""
    makers = dict(of_the_run) | {name: within(PUBLISHED, f) for name, f in of_the_study.items()}
    for family in FAMILIES.values():
        makers |= {family.qualify(name): within(family, f) for name, f in of_each_family.items()}
    makers = {name: noting_means(make) for name, make in makers.items()}
    for family in FAMILIES.values():
        if any(operation.stratum for operation in family.operations):
            makers |= {family.qualify(name): within(family, f) for name, f in of_strata.items()}
    return makers


FIGURES: dict[str, Callable[[Results], Chart]] = _catalogue(
    of_the_run={
        "distributions": times.distributions,
        "compilers": compiler_figures.compilers,
        "manifests": rivals.manifests,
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
        "cliffs_delta": cliffs_delta.heat_map,
        "cross_parameter": speedups.cross_parameter,
        "league_checked": rivals.checked_league,
    },
    of_each_family={
        "decomposition": speedups.decomposition,
        "hand_simd": speedups.hand_simd,
        "whole_kem": speedups.whole_calls,
        "breakdown": times.breakdown,
        "twins": speedups.twins,
        "league": rivals.plain_league,
    },
    of_strata={"attempts": strata_figures.strata},
)
TABLES: dict[str, Callable[[Results], Table]] = _catalogue(
    of_the_run={
        "twins_table": summaries.twins,
        "compilers_table": compilers.compilers,
        "compiler_steps": compilers.findings,
        "loops": compilers.loops,
        "permutations": lanes.permutations,
        "mechanism_table": counts.mechanism,
        "counts_table": counts.counts,
        "simulation": counts.simulation,
        "conditions": conditions.conditions,
        "manifests_table": measurements.manifests,
        "builds": builds.builds,
        "machine": machine.machine,
    },
    of_the_study={
        "steps_table": summaries.steps,
        "replication": summaries.replication,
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
        "league_table": leagues.league,
        "other_leagues": leagues.other_leagues,
        "standings": leagues.standings,
        "standings_by_cell": leagues.standings_by_cell,
    },
    of_strata={"attempts_table": strata.tails},
)
