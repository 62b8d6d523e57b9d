"""The whole analysis of a run."""

import pandas as pd

from pqbench.analysis.cells import split_cells
from pqbench.analysis.centres import centres, distributions
from pqbench.analysis.comparisons import comparable, compare_cells, with_cautions
from pqbench.analysis.controls import planted, twins
from pqbench.analysis.overview import overview
from pqbench.analysis.rebuilds import compare_rebuilds, without_rebuilds
from pqbench.analysis.results import Results, table
from pqbench.analysis.sharing import sharing
from pqbench.analysis.variants import RunVariants
from pqbench.experiments.counters.analysis import hardware
from pqbench.experiments.counts.analysis import explain
from pqbench.experiments.study.analysis.attempts import stratify
from pqbench.experiments.study.analysis.best_peer import standings
from pqbench.experiments.study.analysis.breakdown import breakdown, floors, permutations
from pqbench.experiments.study.analysis.claims import judge
from pqbench.experiments.study.analysis.consistency import consistency
from pqbench.experiments.study.analysis.pairs import PQCLEAN_SIMD, replication, study_pairs
from pqbench.experiments.study.analysis.rankings import league, races
from pqbench.experiments.vectoriser.analysis import vectorised_loops
from pqbench.records.run import Run
from pqbench.records.supplements import Supplement


def analyse(run: Run) -> Results:
    """The same run always gives the same results: every bootstrap is seeded."""
    of_compilers = compare_rebuilds(run) | vectorised_loops(run)
    run = without_rebuilds(run)
    cells = split_cells(run)
    roster = RunVariants(run.setup, (key.variant for key in cells))
    times = centres(cells, roster, run)
    compared = compare_cells(comparable(cells), study_pairs(roster, cells), run.setup)
    comparisons = with_cautions(compared, roster)
    whole_calls = races(cells, roster)
    against_peers, standing_means = standings(whole_calls, roster, of_compilers["rebuilds"])
    measured = Results.of(run).with_tables(
        centres=times,
        comparisons=comparisons,
        distributions=distributions(run),
        breakdown=breakdown(times),
        twins=twins(comparisons),
        planted=planted(run, cells),
        sharing=sharing(run, cells),
        consistency=consistency(cells, comparisons, roster.hand_simd),
        overview=overview(comparisons, cells),
        replication=replication(comparisons, roster.as_published),
        close_replication=replication(comparisons, PQCLEAN_SIMD),
        league=league(whole_calls, times, roster),
        standings=against_peers,
        standing_means=standing_means,
        permutations=permutations(times, roster),
        floors=floors(cells, roster),
        counts=table("counts"),
        mechanism=table("mechanism"),
        mechanism_means=table("mechanism_means"),
        reductions=table("reductions"),
        timeline=table("timeline", run.supplements.get("timeline", Supplement()).table),
        unmeasured=_unmeasured(run),
        claims=table("claims"),
        **stratify(run),
        **hardware(run),
        **of_compilers,
    )
    measured = explain(measured, run.supplements)
    return measured.with_tables(claims=judge(measured))


def _unmeasured(run: Run) -> pd.DataFrame:
    """What the run's supplements could not measure."""
    rows = (
        {"supplement": name} | missing.model_dump()
        for name, supplement in run.supplements.items()
        for missing in supplement.missing
    )
    return table("unmeasured", rows)
