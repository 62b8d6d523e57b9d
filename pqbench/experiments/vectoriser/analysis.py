"""The vectoriser's decisions, counted for each operation and for each build."""

from collections import Counter
from collections.abc import Iterable

import pandas as pd

from pqbench.analysis.results import Row, table
from pqbench.records.loops import BLOCK, LIBRARY_CALL, MISSED, PARTLY, UNROLLED, VECTORISED
from pqbench.records.run import Run
from pqbench.records.supplements import Supplement


def vectorised_loops(run: Run) -> dict[str, pd.DataFrame]:
    loops = table("loops", run.supplements.get("vectoriser", Supplement()).table)
    by_operation = loops.groupby(["scheme", "variant", "operation"], sort=False)
    by_build = loops.groupby(["scheme", "variant"], sort=False)
    return {
        "loops": loops,
        "loop_counts": table("loop_counts", (_counts(rows) for _, rows in by_operation)),
        "loop_totals": table("loop_totals", (_counts(rows) for _, rows in by_build)),
    }


def reasons(details: Iterable[str]) -> list[str]:
    """Those of refused loops, without the name of the function that is in the way."""
    return [part.partition(": ")[0] for detail in details for part in detail.split("; ")]


def _counts(rows: pd.DataFrame) -> Row:
    """A loop of the source counts once, as vectorised if any of its copies is."""

    def places(*outcomes: str) -> set[tuple[str, int]]:
        found = rows[rows["outcome"].isin(outcomes)]
        return set(zip(found["file"], found["line"], strict=True))

    vectorised = places(VECTORISED, PARTLY)
    missed = places(MISSED) - vectorised
    given: Counter[str] = Counter()
    for place, copies in rows[rows["outcome"] == MISSED].groupby(["file", "line"]):
        if place in missed:
            given.update(sorted(set(reasons(copies["detail"]))))
    reason, count = given.most_common(1)[0] if given else ("", 0)
    return {name: rows[name].iloc[0] for name in ("scheme", "variant", "operation")} | {
        "vectorised": len(vectorised),
        "missed": len(missed),
        "unrolled": len(places(UNROLLED, LIBRARY_CALL) - vectorised - missed),
        "blocks": len(places(BLOCK)),
        "reason": reason,
        "reason_count": count,
        "same_code": rows["same_code"].all(),
    }
