"""The experiments on what a migration costs, from their samples to tables."""

from pqbench.experiments.classical import analysis as classical
from pqbench.experiments.handshake import analysis as handshake
from pqbench.experiments.migration.findings import Findings
from pqbench.experiments.threads import analysis as threads
from pqbench.records.migration import CLASSICAL, HANDSHAKE, SURVEY, THREADS
from pqbench.records.run import Run
from pqbench.records.supplements import Missing

__all__ = ["Findings", "analyse_experiment"]

_ANALYSES = {CLASSICAL: classical.tables, HANDSHAKE: handshake.tables, THREADS: threads.tables}


def analyse_experiment(name: str, run: Run) -> Findings:
    tables, left_out = ({}, []) if run.samples.empty else _ANALYSES[name](run)
    supplements = sorted(run.supplements.items(), key=lambda item: item[0] != SURVEY)
    missing = [
        *(Missing(what=skip.variant, reason=skip.reason) for skip in run.skipped),
        *(gap for _, supplement in supplements for gap in supplement.missing),
        *left_out,
    ]
    facts = {key: value for _, each in supplements for key, value in each.facts.items()}
    return Findings(run.name, run.setup, run.processes, run.skipped, tables, tuple(missing), facts)
