"""The study's results for quoting: a few sentences for the terminal, and numbers.tex."""

import re
from collections.abc import Iterator

from pqbench.analysis.families import FAMILIES
from pqbench.analysis.variants import CHECKED, LEAGUES, PLAIN, PREPARED
from pqbench.experiments.study.context import StudyContext
from pqbench.report.paper.markup import Fragment
from pqbench.report.paper.phrases import (
    caveat,
    compare,
    duration,
    league,
    mean,
    names,
    out_of,
    speed,
    standing,
    topic,
    versus,
    wiping,
)
from pqbench.report.text import code, interval, literal, percent, significant, span, times
from pqbench.variants import BASELINE

_UNSAFE_IN_KEY = re.compile(r"[^A-Za-z0-9_.+-]")


def headline(facts: StudyContext, *, brief: bool = False) -> Iterator[str]:
    """`brief` leaves out the steps between our variants, and the league with key checks."""
    for family in facts.families:
        yield from _findings(family, brief)
    yield from _controls(facts)
    if facts.shortfall and not brief:
        yield facts.shortfall


def _controls(facts: StudyContext) -> Iterator[str]:
    if control := facts.control:
        floor = f"; noise floor {percent(control.noise_floor)}" if facts.has_noise_floor else ""
        cells = f"{control.cells} {'cell' if control.cells == 1 else 'cells'}"
        yield f"Twins: {control.false_alarms} false alarms in {cells}{floor}."
    if planted := facts.rows("planted"):
        found = out_of(sum(row.found for row in planted), len(planted), "cell")
        yield f"A planted slowdown of 2% was found in {found}."
    if facts.setup.has_probes:
        compared = facts.rows("comparisons")
        quiet = out_of(sum(row.quiet for row in compared), len(compared), "comparison")
        share = percent(facts.quiet_share, 0)
        yield f"The core was quiet {share} of the time; quiet samples gave {quiet}."


def in_short(facts: StudyContext) -> Iterator[str]:
    """The findings in few enough sentences for one screen."""
    for family in facts.families:
        pairs = [(step.baseline, step.candidate) for step in family.steps]
        pairs += [(BASELINE, name) for name in family.best_written]
        ours = [row for pair in pairs if (row := family.headline(*pair))]
        for row in [*ours[-1:], *family.manifests[:2]]:
            yield f"On {topic(row)}, {versus(row)}{caveat(family.doubts(row))}."
        for row in (family.standings(CHECKED) or family.standings(PLAIN))[:1]:
            rivals = f"its rivals ({names(row.rivals.split())})"
            yield f"In {league(row)}, {code(row.variant)} {speed(row)} {rivals}. {wiping(row)}"
    yield " ".join([*_controls(facts), facts.shortfall])
    if facts.skipped:
        yield f"Skipped {names(skip.variant for skip in facts.skipped)}; the report says why."


def _findings(facts: StudyContext, brief: bool) -> Iterator[str]:
    over_reference = (facts.headline(BASELINE, variant) for variant in facts.best_written)
    steps = [] if brief else [*facts.scheduling, *facts.widths, *facts.sha3]
    for row in [*filter(None, over_reference), *steps, *facts.manifests]:
        average = f"; geometric mean {mean(row)}" if row.cells > 1 else ""
        yield f"On {topic(row)}, {compare(row)}{caveat(facts.doubts(row))}{average}."
    for name in (PLAIN, PREPARED) if brief else LEAGUES:
        for row in facts.standings(name):
            worst = f"{times(row.lowest)} at worst"
            yield f"In {league(row)}, {standing(row)}; {worst}. {wiping(row)}".strip()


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
        if row.cycles_source:
            values["cycles"] = significant(row.cycles)
        yield (row.scheme, row.operation, row.variant), values
    for row in facts.rows("tails"):
        figures = {"median": row.median, "p99": row.p99, "longest": row.longest}
        figures |= {"fixed-cost": row.fixed, "attempt-cost": row.each, "attempts": row.mean_stratum}
        values = {name: significant(figure) for name, figure in figures.items()}
        yield (row.scheme, row.operation, row.variant), values
    for row in facts.rows("claims"):
        yield (row.key,), {"claim": row.outcome}
