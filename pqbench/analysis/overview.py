"""Ranges, means and words of direction for groups of operations, within each family."""

from collections import defaultdict
from collections.abc import Iterator
from typing import get_args

import pandas as pd

from pqbench.analysis.cells import Cells, Key
from pqbench.analysis.comparisons import between
from pqbench.analysis.families import FAMILIES, family_of
from pqbench.analysis.ratios import summary
from pqbench.analysis.results import Row, of_family, table
from pqbench.schemes import describe
from pqbench.schemes.family import Group

GROUPS = (*get_args(Group), "kem", "all")


def overview(comparisons: pd.DataFrame, cells: Cells) -> pd.DataFrame:
    rows = (
        {"family": family, **row}
        for family in FAMILIES
        for row in _groups(of_family(comparisons, family), cells)
    )
    return table("overview", rows)


def _groups(comparisons: pd.DataFrame, cells: Cells) -> Iterator[Row]:
    for pair in dict.fromkeys(zip(comparisons["baseline"], comparisons["candidate"], strict=True)):
        compared = between(comparisons, pair)
        members, sides = defaultdict(list), []
        named = zip(compared["scheme"], compared["operation"], strict=True)
        for at, (scheme, operation) in enumerate(named):
            baseline, candidate = (cells[Key(scheme, operation, variant)] for variant in pair)
            sides.append((baseline, candidate))
            for group in groups_of(scheme, operation):
                members[group].append(at)
        yield from (
            {"baseline": pair[0], "candidate": pair[1], "group": group}
            | summary(compared.iloc[members[group]], [sides[at] for at in members[group]])
            for group in GROUPS
            if group in members
        )


def groups_of(scheme: str, operation: str) -> set[str]:
    family, group = family_of(scheme), describe(scheme, operation).group
    is_call = group == "whole" and operation in family.whole_calls
    return {group, family.calls_group if is_call else group, "all"}
