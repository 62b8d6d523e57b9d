"""The keys and values of numbers.tex, for quoting a run in another paper."""

import re
from collections.abc import Iterator

from pqbench.analysis.families import FAMILIES
from pqbench.experiments.study.context import StudyContext
from pqbench.report.paper.markup import Fragment
from pqbench.report.paper.phrases import duration
from pqbench.report.text import interval, literal, percent, significant, span, times

_UNSAFE_IN_KEY = re.compile(r"[^A-Za-z0-9_.+-]")


def numbers(facts: StudyContext) -> Iterator[tuple[Fragment, str]]:
    for subject, values in _subjects(facts):
        for quantity, value in values.items():
            key = "/".join(map(_key_part, (quantity, *subject)))
            yield Fragment(key, key), value


def _key_part(name: str) -> str:
    return _UNSAFE_IN_KEY.sub(lambda unsafe: f"({ord(unsafe[0]):X})", name)


def _subjects(facts: StudyContext) -> Iterator[tuple[tuple[str, ...], dict[str, str]]]:
    run = {"run": literal(facts.name), "cpu": facts.cpu, "date": facts.date, "unit": facts.unit}
    yield (), run | {"processes": str(len(facts.processes))}
    if control := facts.control:
        twins = {"twin-cells": str(control.cells), "false-alarms": str(control.false_alarms)}
        yield (), twins | {"noise-floor": percent(control.noise_floor)}
    for row in facts.rows("overview"):
        values = {"range": span(row.lowest, row.highest), "geomean": times(row.geomean)}
        values |= {"direction": row.direction, "interval": interval(row.low, row.high)}
        family = () if FAMILIES[row.family].is_published else (row.family,)
        yield (*family, row.group, row.baseline, row.candidate), values
    for row in facts.rows("standing_means"):
        values = {"standing": times(row.geomean), "worst": times(row.lowest)}
        values["interval"] = interval(row.low, row.high)
        yield (row.family, row.league, row.variant), values
    for row in facts.rows("floors"):
        yield (row.scheme, row.operation, row.variant), {"over-floor": times(row.over_floor)}
    for row in facts.rows("comparisons"):
        values = {"speedup": times(row.speedup), "interval": interval(row.low, row.high)}
        values["verdict"] = row.verdict
        yield (row.scheme, row.operation, row.baseline, row.candidate), values
    for row in facts.rows("centres"):
        values = {"centre": significant(row.centre), "time": duration(row.seconds)}
        yield (row.scheme, row.operation, row.variant), values
    for row in facts.rows("tails"):
        figures = {"median": row.median, "p99": row.p99, "longest": row.longest}
        figures |= {"fixed-cost": row.fixed, "attempt-cost": row.each, "attempts": row.mean_stratum}
        values = {name: significant(figure) for name, figure in figures.items()}
        yield (row.scheme, row.operation, row.variant), values
    for row in facts.rows("claims"):
        yield (row.key,), {"claim": row.outcome}
