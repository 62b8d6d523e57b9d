"""The CSV form of an exhibit's data."""

import pandas as pd

_FORMULA_STARTS = ("=", "+", "-", "@")


def to_csv(data: pd.DataFrame) -> str:
    return data.map(_field).to_csv(index=False, lineterminator="\n")


def _field(value: object) -> object:
    if isinstance(value, float):
        # The last bits of a logarithm differ between machines; ten digits do not.
        return float(f"{value:.10g}")
    if isinstance(value, list | tuple):
        value = " | ".join(map(str, value))
    if isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS):
        return f"'{value}"
    return value
