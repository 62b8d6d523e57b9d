"""Looking rows up in tables of results, as every paper's templates do."""

from collections.abc import Callable
from types import SimpleNamespace

import pandas as pd

Row = SimpleNamespace


class Tables:
    def __init__(self, find: Callable[[str], pd.DataFrame]) -> None:
        self._find = find
        self._rows: dict[str, list[Row]] = {}

    def rows(self, table: str, **wanted: object) -> list[Row]:
        """The rows of one table whose columns have the given values."""
        if table not in self._rows:
            records = self._find(table).to_dict("records")
            self._rows[table] = [Row(**{str(k): v for k, v in r.items()}) for r in records]
        return [row for row in self._rows[table] if wanted.items() <= vars(row).items()]

    def row(self, table: str, **wanted: object) -> Row | None:
        return next(iter(self.rows(table, **wanted)), None)
