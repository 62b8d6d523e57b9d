"""Where the time of a whole call goes: to which parts, and how much of it Keccak must take."""

import math

import pandas as pd

from pqbench.analysis.cells import Cell, Cells, Key, distinct
from pqbench.analysis.ratios import paired
from pqbench.analysis.results import Row, table
from pqbench.analysis.variants import BATCHED_KECCAK, LONE_KECCAK, RunVariants
from pqbench.schemes import SCHEMES


def breakdown(centres: pd.DataFrame) -> pd.DataFrame:
    """Only calls with every part measured: else the remainder would hide the missing ones."""
    rows: list[Row] = []
    for scheme in distinct(centres["scheme"]):
        calls = SCHEMES[scheme].parts if scheme in SCHEMES else {}
        of_scheme = centres[centres["scheme"] == scheme]
        for variant in distinct(of_scheme["variant"]):
            own = of_scheme[of_scheme["variant"] == variant]
            times = dict(zip(own["operation"], own["centre"], strict=True))
            for call, counts in calls.items():
                if not {call, *counts} <= times.keys():
                    continue
                parts = [(op, counts[op], counts[op] * times[op]) for op in times if op in counts]
                parts.append(("remainder", 1, times[call] - sum(time for _, _, time in parts)))
                names = {"scheme": scheme, "variant": variant, "call": call}
                rows += [
                    names | {"part": part, "count": n, "time": time, "share": time / times[call]}
                    for part, n, time in parts
                ]
    return table("breakdown", rows)


def permutations(centres: pd.DataFrame, roster: RunVariants) -> pd.DataFrame:
    """The times of our variants' lone and batched permutations, and the time for each lane."""
    ours = centres["variant"].isin(roster.own)
    rows = centres[ours & centres["operation"].isin([LONE_KECCAK, BATCHED_KECCAK])]
    lanes = [
        roster.lanes(scheme, variant) if operation == BATCHED_KECCAK else 1
        for scheme, variant, operation in rows[["scheme", "variant", "operation"]].to_numpy()
    ]
    return table("permutations", rows.assign(lanes=lanes, per_lane=rows["centre"] / lanes))


def floors(cells: Cells, roster: RunVariants) -> pd.DataFrame:
    rows: list[Row] = []
    for (scheme, operation, variant), call in cells.items():
        hashing = SCHEMES[scheme].hashing.get(operation) if scheme in SCHEMES else None
        lone = cells.get(Key(scheme, LONE_KECCAK, variant))
        if hashing is None or lone is None or variant not in roster.hand_written:
            continue
        lanes = roster.lanes(scheme, variant)
        batches = math.ceil(hashing.permutations / lanes)
        batched = cells.get(Key(scheme, BATCHED_KECCAK, variant))
        rows.append(
            call.key._asdict()
            | {"lanes": lanes, "critical_path": hashing.critical_path, "batches": batches}
            | {"permutations": hashing.permutations, "time": call.centre}
            | _distance("floor", call, lone, hashing.critical_path)
            | _distance("bound", call, batched, batches)
        )
    return table("floors", rows)


def _distance(name: str, call: Cell, unit: Cell | None, count: int) -> dict[str, float]:
    """The time of `count` units, and the call's time over it."""
    columns = (name, f"over_{name}", f"{name}_low", f"{name}_high")
    if unit is None or (found := paired(call, unit)) is None:
        return dict.fromkeys(columns, math.nan)
    ratios = (value / count for value in (found.estimate, found.low, found.high))
    return dict(zip(columns, (count * unit.centre, *ratios), strict=True))
