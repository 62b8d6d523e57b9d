"""The figures and tables of the experiments on migration. Each experiment has its own index."""

from pathlib import Path

from pqbench.analysis.migration import Findings
from pqbench.records.migration import CLASSICAL, HANDSHAKE, THREADS
from pqbench.report.exhibits.exhibit import Exhibit
from pqbench.report.exhibits.files import write_files
from pqbench.report.exhibits.migration import classical, handshake, threads

MODULES = {CLASSICAL: classical, HANDSHAKE: handshake, THREADS: threads}


def write_experiment(name: str, findings: Findings, index: Path, *, pgf: bool) -> list[Exhibit]:
    module = MODULES[name]
    return write_files(
        module.FIGURES, module.TABLES, findings, index.parent, pgf=pgf, index=index.name
    )
