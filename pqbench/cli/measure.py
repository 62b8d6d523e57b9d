"""`pqbench measure`."""

import json
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from pqbench.analysis.comparisons import compare, with_cautions
from pqbench.analysis.variants import RunVariants
from pqbench.builds.implementations import Implementation, resolve
from pqbench.builds.revisions import at_revisions
from pqbench.builds.selection import choose_comparison
from pqbench.cli.compare import check_outputs
from pqbench.cli.findings import print_builds, with_findings
from pqbench.cli.verdicts import as_report
from pqbench.comparison.gate import require_percent
from pqbench.comparison.output import gate_fields, strict
from pqbench.comparison.output.wording import gate_sentence
from pqbench.errors import InputError
from pqbench.records.provenance import Plan
from pqbench.records.run import Run
from pqbench.records.table import to_frame
from pqbench.report.text import interval, significant, times, to_plain
from pqbench.schemes import describe
from pqbench.terminal import print_table, say, with_progress
from pqbench.timing.job import USUAL, Condition
from pqbench.timing.runner import Campaign, make_setup
from pqbench.timing.toolchain import Toolchain
from pqbench.variants import TWIN_SUFFIX

_JSON_FIELDS = (
    *("scheme", "operation", "baseline", "candidate", "unit"),
    *("baseline_median", "candidate_median", "speedup", "low", "high", "verdict"),
    *("cliffs_delta", "log10_p", "processes", "warnings"),
    *("baseline_centre", "candidate_centre"),
)


@dataclass(frozen=True)
class Race:
    plan: Plan
    implementations: list[Implementation]
    # What is left out, and why.
    remarks: list[str]


def measure(
    race: Race,
    as_json: bool,
    condition: Condition = USUAL,
    fail_if_slower: float | None = None,
    outputs: Sequence[Path] = (),
) -> int:
    require_percent(fail_if_slower)
    check_outputs(
        outputs,
        [implementation.path for implementation in race.implementations if implementation.path],
    )
    run = measure_in_memory(race, condition)
    baseline, *candidates = run.setup.plan.variants
    comparisons = compare(run, [(baseline, candidate) for candidate in candidates])
    comparisons = with_cautions(comparisons, RunVariants(run.setup, run.setup.plan.variants))
    comparisons = with_findings(comparisons, run.setup.builds, instruction_sets=as_json)
    remarks = [*race.remarks, *_describe(condition)]
    report = as_report(run, comparisons, remarks, fail_if_slower)
    if as_json:
        rows = comparisons[list(_JSON_FIELDS)].to_dict("records")
        skipped = [{"variant": skip.variant, "reason": skip.reason} for skip in run.skipped]
        content: dict[str, object] = {"comparisons": list(map(strict, rows)), "skipped": skipped}
        content |= {"gate": gate_fields(report)} if report.gate else {}
        print(json.dumps(content, indent=2, allow_nan=False))
    else:
        print_comparisons(comparisons, run.unit)
        if any(
            implementation.origin != "own" or implementation.rebuild
            for implementation in race.implementations
        ):
            print_builds(run.setup.builds)
        for skip in run.skipped:
            print(f"Skipped {skip.variant}: {skip.reason}")
    for remark in [*remarks, *([to_plain(gate_sentence(report.gate))] if report.gate else [])]:
        (say if as_json else print)(remark)
    for path in outputs:
        report.save(path)
    failed = any(skip.failed for skip in run.skipped)
    return int(failed or (report.gate is not None and not report.gate.passed))


def make_plan(
    variants: Sequence[str], schemes: Sequence[str], operations: Sequence[str], processes: int
) -> Race:
    implementations = resolve(variants)
    names = tuple(implementation.name for implementation in implementations)
    if len(names) < 2:
        raise InputError("Name at least two variants, as in: pqbench measure o3 avx2")
    for word, name in zip(variants, names, strict=True):
        if names.count(name) > 1:
            raise InputError(
                f"{word} is named twice. To race it against itself, use {word}{TWIN_SUFFIX}."
            )
    return _race(implementations, schemes, operations, processes)


def plan_revisions(
    variants: Sequence[str],
    schemes: Sequence[str],
    operations: Sequence[str],
    processes: int,
    revisions: Sequence[str],
    same_manifest: bool,
) -> Race:
    """By default on every scheme that both have, so that a gate misses none."""
    if len(variants) != 1:
        raise InputError("Name one manifest, as in: pqbench measure DIR --revisions main HEAD")
    implementations, remarks = at_revisions(variants[0], revisions, same_manifest=same_manifest)
    every = [scheme for implementation in implementations for scheme in implementation.operations]
    race = _race(implementations, schemes or every, operations, processes)
    return replace(race, remarks=[*remarks, *race.remarks])


def _race(
    implementations: list[Implementation],
    schemes: Sequence[str],
    operations: Sequence[str],
    processes: int,
) -> Race:
    cells, remarks = choose_comparison(implementations, schemes, operations)
    chosen_schemes, timed = (tuple(dict.fromkeys(column)) for column in zip(*cells, strict=True))
    plan = Plan(
        profile="measure",
        schemes=chosen_schemes,
        variants=tuple(implementation.name for implementation in implementations),
        operations=timed,
        processes=processes,
        # Starting a process costs more than sampling a few operations well.
        rounds=max(50, 200 // len(timed)),
        samples_per_round=2,
        # A second measurement must not inherit the luck of the first one's layouts.
        seed=secrets.randbits(32),
    )
    return Race(plan, implementations, remarks)


def measure_in_memory(race: Race, condition: Condition = USUAL) -> Run:
    """No process runs unless the baseline and a candidate pass the gate."""
    plan, toolchain = race.plan, Toolchain(implementations=race.implementations)
    say(f"Building and checking {', '.join(plan.variants)}")
    verifications = [toolchain.verify(variant, plan.schemes) for variant in plan.variants]
    setup = make_setup(toolchain, plan, verifications)
    done = []
    if verifications[0].builds and any(verification.builds for verification in verifications[1:]):
        campaign = Campaign(toolchain, setup, condition=condition)
        done = list(with_progress(campaign.processes(), 0, plan.processes))
    raw = to_frame([table for _, table in done])
    return Run(plan.profile, setup, tuple(process for process, _ in done), raw)


def print_comparisons(comparisons: pd.DataFrame, unit: str, *, stderr: bool = False) -> None:
    """One table for each pair of variants, with the warnings as footnotes."""
    show = say if stderr else print
    if comparisons.empty:
        show("Nothing could be compared.")
    notes = list(dict.fromkeys(note for warnings in comparisons["warnings"] for note in warnings))
    for (baseline, candidate), pair in comparisons.groupby(["baseline", "candidate"], sort=False):
        means = dict.fromkeys(row["operation"] for row in pair.to_dict("records") if _is_mean(row))
        but = f" (for {' and '.join(means)}, the mean)" if means else ""
        show(f"\n{candidate} against {baseline}: {unit} a call{but}, and the speedup")
        rows = [
            [
                *(row["scheme"], row["operation"]),
                *(significant(row[f"{side}_centre"]) for side in ("baseline", "candidate")),
                *(times(row["speedup"]), interval(row["low"], row["high"])),
                row["verdict"] + "".join(f" [{notes.index(note) + 1}]" for note in row["warnings"]),
            ]
            for row in pair.to_dict("records")
        ]
        headers = ["scheme", "operation", str(baseline), str(candidate), "speedup", "95% interval"]
        print_table([*headers, "verdict"], rows, left=2, stderr=stderr)
    for number, note in enumerate(notes, 1):
        show(f"[{number}] {note}")


def _is_mean(row: dict[Any, Any]) -> bool:
    return describe(row["scheme"], row["operation"]).centre == "mean"


def _describe(condition: Condition) -> list[str]:
    cold = "Cold: each time is of one call after a flush of the caches, with the timer's overhead."
    fixed = "Fixed inputs: each process repeats one input, which the branch predictor may learn."
    return [cold] * (condition.caches == "cold") + [fixed] * condition.fixed_inputs
