"""Reading a run's Parquet files, each of which names its format in JSON metadata."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import pyarrow as pa
import pyarrow.parquet as pq

from pqbench.records import folder as files

METADATA_KEY = b"pqbench"
Content = TypeVar("Content")


def read_parquet(
    path: Path, what: str, decode: Callable[[dict[str, Any], pa.Table], Content]
) -> Content:
    """`decode` gets the metadata and the table. Whatever it finds wrong counts as damage."""
    content = path.read_bytes()
    try:
        file = pq.ParquetFile(pa.BufferReader(content), page_checksum_verification=True)
        metadata = json.loads(file.metadata.metadata[METADATA_KEY])
        format_ = metadata["format"]
        if format_ in range(1, files.FORMAT + 1):
            return decode(metadata, file.read())
    except (pa.ArrowException, OSError, KeyError, TypeError, ValueError) as error:
        raise files.damaged(path, f"it is not a whole Parquet file of {what}") from error
    files.require_known_format(path, format_)
    raise files.damaged(path, "its format is unknown")
