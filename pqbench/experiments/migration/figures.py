"""The figures and tables of the experiments on migration. Each experiment has its own index."""

from pathlib import Path

from pqbench.experiments.classical import figures as classical
from pqbench.experiments.handshake import figures as handshake
from pqbench.experiments.migration.analysis import Findings
from pqbench.experiments.threads import figures as threads
from pqbench.records.migration import CLASSICAL, HANDSHAKE, THREADS
from pqbench.report.files import write_files
from pqbench.report.index import Exhibit

MODULES = {CLASSICAL: classical, HANDSHAKE: handshake, THREADS: threads}


def write_experiment(name: str, findings: Findings, index: Path, *, pgf: bool) -> list[Exhibit]:
    module = MODULES[name]
    return write_files(
        module.FIGURES, module.TABLES, findings, index.parent, pgf=pgf, index=index.name
    )
