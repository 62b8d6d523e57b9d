"""Samples on disk: one Parquet file for each process, written once."""

import json
import warnings
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from pqbench.errors import DataError
from pqbench.files import write_atomically
from pqbench.records import folder as files
from pqbench.records.parquet import METADATA_KEY, read_parquet
from pqbench.records.provenance import Process, Setup
from pqbench.records.run import Run
from pqbench.records.supplements import read_supplements
from pqbench.records.table import SCHEMA, conform, to_frame


def write_process(folder: Path, process: Process, samples: pa.Table) -> None:
    metadata = {"format": files.FORMAT, "process": process.model_dump(mode="json")}
    buffer = pa.BufferOutputStream()
    with pq.ParquetWriter(
        buffer,
        SCHEMA,
        compression="zstd",
        compression_level=19,
        use_dictionary=[name for name in SCHEMA.names if name != "elapsed"],
        column_encoding={"elapsed": "BYTE_STREAM_SPLIT"},
        write_page_checksum=True,
    ) as writer:
        writer.write_table(samples)
        writer.add_key_value_metadata({METADATA_KEY: json.dumps(metadata)})
    path = files.process_file(folder, process.index)
    write_atomically(path, buffer.getvalue().to_pybytes(), replace=False)


def read_processes(folder: Path) -> Iterator[tuple[Process, pa.Table]]:
    return (read_parquet(path, "samples", _decode) for path in files.process_files(folder))


def read_samples(folder: Path, setup: Setup) -> Run:
    """Returns the processes that a folder has so far, as a run with no supplements."""
    processes: list[Process] = []

    def tables() -> Iterator[pa.Table]:
        for process, table in read_processes(folder):
            processes.append(process)
            yield table

    raw = to_frame(tables())
    pa.default_memory_pool().release_unused()
    return Run(folder.absolute().name, setup, tuple(processes), raw)


def load(path: str | Path) -> Run:
    """Opens a stored run, such as data/reference."""
    folder = Path(path)
    run = read_samples(folder, files.read_setup(folder))
    if finished := files.is_finished(folder):
        files.check_whole(folder)
        _require_samples(folder, run)
    else:
        done = run.setup.plan.progress(len(run.processes))
        warnings.warn(f"{folder} is unfinished: it has {done}.", stacklevel=3)
    experiments = {name: load(folder / name) for name in files.finished_experiments(folder)}
    supplements = read_supplements(folder)
    return replace(run, supplements=supplements, experiments=experiments, finished=finished)


def _require_samples(folder: Path, run: Run) -> None:
    failures = [skip for process in run.processes for skip in process.failed]
    if failures and not run.trusted.any():
        raise DataError(
            f"{folder} holds no samples to use, since every variant failed "
            f"({failures[0].variant}: {failures[0].reason}). "
            "Move that folder away or choose a new name, and measure again."
        )


def _decode(metadata: dict[str, Any], table: pa.Table) -> tuple[Process, pa.Table]:
    return Process.model_validate(metadata["process"]), conform(table)
