"""`pqbench check --constant-time`: the checks of each build, in words."""

from collections.abc import Iterator, Sequence

from pqbench.builds.build import build
from pqbench.inspection.constant_time import Report, examine_without_probe
from pqbench.inspection.constant_time.outcome import Outcome
from pqbench.inspection.constant_time.places import Locator
from pqbench.inspection.constant_time.timing import THRESHOLD
from pqbench.inspection.probe import Probe
from pqbench.inspection.valgrind import find_valgrind
from pqbench.records.provenance import Build
from pqbench.system import is_macos
from pqbench.terminal import say
from pqbench.timing.toolchain import Toolchain
from pqbench.variants import X86_64

_MOST_PLACES = 4


def check_constant_time(toolchain: Toolchain, builds: Sequence[Build]) -> bool:
    """Prints the outcomes for builds that passed the gate. Returns whether any check failed."""
    failed = False
    has_probe = toolchain.host.architecture == X86_64 and not is_macos()
    if builds and has_probe and not find_valgrind():
        say("Without Valgrind every call is single-stepped, which takes minutes for plain C.")
    for record in builds:
        built = build(toolchain.recipe(record.variant, record.scheme))
        if has_probe:
            # Its decoder is installed on x86 only.
            from pqbench.inspection.constant_time.probed import examine

            report = examine(Probe(toolchain.compiler, built), record.notes)
        else:
            report = examine_without_probe(built)
        print(f"  constant time of {record.scheme}:")
        print(*(f"    {line}" for line in describe(report, Locator(built))), sep="\n", flush=True)
        outcomes = (outcome for check in report.outcomes.values() for outcome in check.values())
        failed |= any(outcome.status == "FAILED" for outcome in outcomes)
    return failed


def describe(report: Report, locator: Locator) -> Iterator[str]:
    if not report.operations:
        yield "skipped: none of its operations has a secret that pqbench knows of"
    for reason in dict.fromkeys(report.not_checkable.values()):
        names = [name for name, why in report.not_checkable.items() if why == reason]
        yield f"{', '.join(names)}: not checkable: {reason}"
    for check, outcomes in report.outcomes.items():
        yield from (f"{check}: {line}" for line in _lines(outcomes, report.operations, locator))


def _lines(outcomes: dict[str, Outcome], operations: list[str], locator: Locator) -> Iterator[str]:
    if not outcomes:
        yield "skipped: no operation is checkable"
    for status in ("FAILED", "skipped"):
        groups: dict[str, list[str]] = {}
        for operation, outcome in outcomes.items():
            for finding in _findings(outcome, locator) if outcome.status == status else ():
                groups.setdefault(finding, []).append(operation)
        for finding, names in groups.items():
            which = "" if len(names) == len(outcomes) > 1 else f" [{', '.join(names)}]"
            yield f"{status}: {finding}{which}"
    passed = [outcome for outcome in outcomes.values() if outcome.status == "passed"]
    if passed:
        ts = [outcome.t for outcome in passed if outcome.t is not None]
        margin = f"; largest |t| {max(ts):.1f}, where {THRESHOLD} fails" if ts else ""
        count = len(operations)
        yield f"passed for {len(passed)} of {count} operation{'s' * (count > 1)}{margin}"


def _findings(outcome: Outcome, locator: Locator) -> list[str]:
    """An unrolled loop leaks at many addresses, so each kind of leak shows only its first few."""
    findings = [outcome.detail] if outcome.detail else []
    for what in dict.fromkeys(leak.what for leak in outcome.leaks):
        leaks = [leak for leak in outcome.leaks if leak.what == what]
        findings += map(locator.describe, leaks[:_MOST_PLACES])
        if len(leaks) > _MOST_PLACES:
            findings.append(f"{what} at {len(leaks) - _MOST_PLACES} more places")
    return list(dict.fromkeys(findings))
