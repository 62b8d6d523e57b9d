"""Splitting a series whose values are of different work, by a title or by an unread column.

Both sides decide together, so that they are split alike and still match.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import fdtrc

from pqbench.comparison.readers.counters import without_counters
from pqbench.comparison.readers.series import TITLE, Reading, Series

# Small, since every unread column of every series is tested.
_ALPHA = 1e-4
_LEAST_DIFFERENCE = 0.02
_A_COUNTER = {"1", "2", "3", "4", "5"}


def split_sides(sides: Sequence[Reading]) -> list[Reading]:
    """The sides, with a series for each title and for each value of a column that matters."""
    every = [series for side in sides for series in side.series]
    titles = without_counters(
        title for each in every if TITLE in each.labels for title in each.labels[TITLE].categories
    )
    if any(len({titles[t] for t in each.labels[TITLE].categories}) > 1 for each in _titled(every)):
        names = _without_shared_words(titles)
        sides = [
            replace(s, series=[p for e in s.series for p in _by_title(e, names)]) for s in sides
        ]
    elif len(set(titles.values())) == len(sides) == len({_titles_of(side) for side in sides}) > 1:
        sides = [
            replace(side, notes=[*side.notes, *(f"its title is {t!r}." for t in _titles_of(side))])
            for side in sides
        ]
    columns = dict.fromkeys(key for each in every for key in each.labels if key != TITLE)
    for column in columns:
        if any(_times_depend_on(column, each) for side in sides for each in side.series):
            note = f"the times differ with {column!r}, so each value has its own row."
            sides = [
                Reading(
                    [part for each in side.series for part in _by_column(each, column)],
                    side.omitted,
                    [*side.notes, note],
                )
                for side in sides
            ]
    return list(sides)


def _titled(series: Sequence[Series]) -> list[Series]:
    return [each for each in series if TITLE in each.labels]


def _titles_of(side: Reading) -> tuple[str, ...]:
    return tuple(dict.fromkeys(each.title for each in _titled(side.series)))


def _without_shared_words(titles: dict[str, str]) -> dict[str, str]:
    """Makes `Kyber512` and `Kyber768` of `Timings of Kyber512` and `Timings of Kyber768`."""
    words = {title: bare.split() for title, bare in titles.items()}
    named = [each for each in words.values() if each]
    while all(len(each) > 1 for each in named) and len({each[0] for each in named}) == 1:
        for each in named:
            del each[0]
    return {title: " ".join(each) for title, each in words.items()}


def _by_title(series: Series, names: dict[str, str]) -> Iterator[Series]:
    if TITLE not in series.labels:
        yield series
        return
    labels = series.labels[TITLE]
    for name in dict.fromkeys(names[title] for title in labels.categories):
        part = series.taken(labels.isin([t for t in labels.categories if names[t] == name]))
        scheme = f"{name} {series.name.scheme}".strip()
        yield replace(part, name=series.name._replace(scheme=scheme))


def _by_column(series: Series, column: str) -> Iterator[Series]:
    if column not in series.labels:
        yield series
        return
    labels = series.labels[column]
    for label in labels.unique():
        operation = f"{series.name.operation} {column}={label}".strip()
        part = series.taken(np.asarray(labels == label))
        yield replace(part, name=series.name._replace(operation=operation))


def _times_depend_on(column: str, series: Series) -> bool:
    """An analysis of variance over the column's values.

    Where there are several processes it takes each one's median, so that a column which only
    names the process is not mistaken for other work.
    """
    labels = series.labels.get(column)
    if labels is None or _A_COUNTER.issubset(labels.categories) or not series.values.all():
        return False
    unit = series.process_of_value if series.sizes.size > 1 else np.arange(series.values.size)
    logs = pd.Series(np.log(series.values)).groupby([labels.codes, unit]).median()
    groups = logs.groupby(level=0)
    freedom, means = logs.size - groups.ngroups, groups.transform("mean")
    if not freedom or np.ptp(means) < _LEAST_DIFFERENCE:
        return False
    between = ((means - logs.mean()) ** 2).sum() / (groups.ngroups - 1)
    within = ((logs - means) ** 2).sum() / freedom
    return not within or bool(fdtrc(groups.ngroups - 1, freedom, between / within) < _ALPHA)
