"""The table of raw samples."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from pqbench.records.probes import Readings

if TYPE_CHECKING:
    import pandas as pd

_NAME = pa.dictionary(pa.int32(), pa.string())
_FORMAT_1 = pa.schema(
    [
        ("scheme", _NAME),
        ("operation", _NAME),
        ("variant", _NAME),
        ("process", pa.int32()),
        ("round", pa.int32()),
        ("single", pa.bool_()),
        ("batch", pa.int32()),
        ("elapsed", pa.int64()),
        ("stratum", pa.int32()),
    ]
)
SCHEMA = pa.schema(
    [
        *_FORMAT_1,
        ("layout", pa.uint8()),
        ("extra", pa.bool_()),
        ("planted", pa.bool_()),
        *((name, pa.uint16()) for name in Readings._fields),
    ]
)


def conform(table: pa.Table) -> pa.Table:
    """Gives a file's columns their types. Format 1 has no probes, and may leave `stratum` out."""
    if "stratum" not in table.column_names:
        table = table.append_column("stratum", pa.repeat(0, len(table)))
    return table.cast(SCHEMA if "extra" in table.column_names else _FORMAT_1)


def to_frame(tables: Iterable[pa.Table]) -> "pd.DataFrame":
    """A table at a time, then a column at a time: a long run is never in memory twice."""
    import pandas as pd

    frames = [table.to_pandas() for table in tables] or [SCHEMA.empty_table().to_pandas()]
    columns: dict[str, Any] = {}
    for field in SCHEMA if "extra" in frames[0] else _FORMAT_1:
        parts = [frame.pop(field.name) for frame in frames]
        filled = [part for part in parts if len(part)] or parts[:1]
        join = pd.api.types.union_categoricals if field.type == _NAME else np.concatenate
        columns[field.name] = join(filled)
    return pd.DataFrame(columns, copy=False)
