"""Supplements: named tables beside a run's samples, each written once."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from pqbench.files import write_atomically
from pqbench.records import folder as files
from pqbench.records.parquet import METADATA_KEY, read_parquet
from pqbench.records.provenance import Missing


@dataclass(frozen=True, eq=False)
class Supplement:
    """`table` is tidy, and may be empty. `facts` holds versions and settings, as strict JSON."""

    table: pd.DataFrame = field(default_factory=pd.DataFrame)
    missing: tuple[Missing, ...] = ()
    facts: Mapping[str, Any] = field(default_factory=dict)


def encode(supplement: Supplement) -> bytes:
    metadata = {
        "format": files.FORMAT,
        "missing": [missing.model_dump() for missing in supplement.missing],
        "facts": dict(supplement.facts),
    }
    table = pa.Table.from_pandas(supplement.table, preserve_index=False)
    table = table.replace_schema_metadata({METADATA_KEY: json.dumps(metadata, allow_nan=False)})
    buffer = pa.BufferOutputStream()
    pq.write_table(table, buffer, compression="zstd", write_page_checksum=True)
    return bytes(buffer.getvalue().to_pybytes())


def write_supplement(folder: Path, name: str, supplement: Supplement) -> None:
    write_atomically(files.supplement_file(folder, name), encode(supplement), replace=False)


def read_supplements(folder: Path) -> dict[str, Supplement]:
    paths = files.supplement_files(folder)
    return {path.stem: read_parquet(path, "a supplement", _decode) for path in paths}


def _decode(metadata: dict[str, Any], table: pa.Table) -> Supplement:
    missing = tuple(map(Missing.model_validate, metadata["missing"]))
    return Supplement(table.to_pandas(), missing, dict(metadata["facts"]))
