"""`pqbench check`: printing the outcome of each check."""

from collections.abc import Iterator, Sequence

from pqbench.builds.build import build
from pqbench.builds.implementations import Implementation, resolve
from pqbench.builds.selection import known_schemes
from pqbench.comparison.wording import first_few
from pqbench.errors import InputError, VariantError
from pqbench.inspection.constant_time import Report, examine_without_probe
from pqbench.inspection.constant_time.outcome import Locator, Outcome
from pqbench.inspection.constant_time.timing import THRESHOLD
from pqbench.inspection.emulation.emulator import (
    DIGEST_CASES,
    KERNEL_CASES,
    REFERENCE,
    Emulator,
    arm_variants,
    cpus_for,
)
from pqbench.inspection.emulation.guest import Cpu
from pqbench.inspection.monitor import Monitor
from pqbench.inspection.valgrind import find_valgrind
from pqbench.inspection.vectoriser import find_loops
from pqbench.records.provenance import FIXED_LAYOUT, Build, Skipped
from pqbench.schemes import CUSTOM, FAMILIES, SCHEMES
from pqbench.system import is_macos
from pqbench.terminal import say
from pqbench.terminal_table import print_table
from pqbench.timing.toolchain import Toolchain, Verification
from pqbench.variants import AARCH64, KNOWN, VARIANTS, X86_64, twin_of

_MOST_PLACES = 4
_MOST_OPERATIONS = 3
# Both forms of each call that has a key check. A manifest's own KEM has these names too.
_MAY_CHECK_KEYS = {
    name for family in FAMILIES.values() for pair in family.checked_forms.items() for name in pair
}


def check(
    variants: list[str], schemes: list[str], constant_time: bool = False, loops: bool = False
) -> int:
    implementations = {each.name: each for each in resolve(variants or VARIANTS)}
    chosen = known_schemes(schemes, implementations.values())
    toolchain = Toolchain(implementations=implementations.values())
    failed = False
    for name, implementation in implementations.items():
        verification = toolchain.verify(name, chosen or list(implementation.operations), again=True)
        details = (f"  {line}" for line in describe_builds(verification.builds))
        skip = with_emulation_hint(verification.skipped)
        print(
            Verification(builds=verification.builds, skipped=skip), *details, sep="\n", flush=True
        )
        failed |= bool(skip and skip.failed)
        if loops:
            print_loops(toolchain, verification.builds)
        if constant_time:
            failed |= check_constant_time(toolchain, verification.builds)
    return int(failed)


def with_emulation_hint(skip: Skipped | None) -> Skipped | None:
    """Adds a hint at --emulate, if the skipped variant is one of ours that only Arm has."""
    name = skip and (twin_of(skip.variant) or skip.variant)
    if not skip or name in VARIANTS or name not in KNOWN or KNOWN[name].architecture != AARCH64:
        return skip
    return skip.model_copy(update={"reason": f"{skip.reason}. Add --emulate to run it under qemu"})


def describe_builds(builds: Sequence[Build], *, notes: bool = True) -> list[str]:
    """What verifying one variant found. A line names its schemes unless it holds for all."""
    schemes: dict[str, list[str]] = {}
    for record in builds:
        for line in [*_build_facts(record), *(_build_notes(record) if notes else ())]:
            schemes.setdefault(line, []).append(record.scheme)
    return [
        line if len(names) == len(builds) else f"{line} [{', '.join(names)}]"
        for line, names in schemes.items()
    ]


def _build_facts(build: Build) -> Iterator[str]:
    if build.rebuilt:
        yield f"compiler: {build.compiler}"
    if (build.origin != "own" or build.rebuilt) and build.flags:
        yield f"flags: {' '.join(build.flags)}"
    yield f"instruction sets: {', '.join(build.instruction_sets) or 'scalar code only'}"
    if build.scheme != CUSTOM and _MAY_CHECK_KEYS.intersection(build.operations):
        yield f"key checks: {', '.join(build.key_checks) or 'none'}"
    if build.key_bytes:
        sizes = (f"{size:,} bytes for {name}" for name, size in build.key_bytes.items())
        yield f"prepared keys: {', '.join(sizes)}"
    if build.unchecked:
        yield f"unchecked: {', '.join(build.unchecked)}"


def _build_notes(build: Build) -> Iterator[str]:
    if build.layout == FIXED_LAYOUT:
        yield f"layouts: {build.layout}"
    yield from (f"{operation}: {note}" for operation, note in build.notes.items())


def check_constant_time(toolchain: Toolchain, builds: Sequence[Build]) -> bool:
    """Prints the outcomes for builds that passed the correctness check. True if any failed."""
    failed = False
    has_probe = toolchain.host.architecture == X86_64 and not is_macos()
    if builds and has_probe and not find_valgrind():
        say("Without Valgrind every call is single-stepped, which takes minutes for plain C.")
    for record in builds:
        built = build(toolchain.recipe(record.variant, record.scheme))
        if has_probe:
            # Its decoder is installed on x86 only.
            from pqbench.inspection.constant_time.probed import examine

            report = examine(Monitor(toolchain.compiler, built), record.notes)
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
            is_of_all = len(outcomes) > 1 and len(names) == len(outcomes)
            which = "" if is_of_all else f" [{', '.join(names)}]"
            yield f"{status}: {finding}{which}"
    passed = [outcome for outcome in outcomes.values() if outcome.status == "passed"]
    if passed:
        ts = [outcome.t for outcome in passed if outcome.t is not None]
        margin = f"; largest |t| {max(ts):.1f}, where {THRESHOLD} fails" if ts else ""
        noun = "operations" if len(operations) > 1 else "operation"
        yield f"passed for {len(passed)} of {len(operations)} {noun}{margin}"


def _findings(outcome: Outcome, locator: Locator) -> list[str]:
    """An outcome in words. An unrolled loop leaks at many places, so only the first few show."""
    findings = [outcome.detail] if outcome.detail else []
    for what in dict.fromkeys(leak.what for leak in outcome.leaks):
        leaks = [leak for leak in outcome.leaks if leak.what == what]
        findings += map(locator.describe, leaks[:_MOST_PLACES])
        if len(leaks) > _MOST_PLACES:
            findings.append(f"{what} at {len(leaks) - _MOST_PLACES} more places")
    return list(dict.fromkeys(findings))


def print_loops(toolchain: Toolchain, builds: Sequence[Build]) -> None:
    for record in builds:
        title = f"  loops of {record.scheme}:"
        try:
            loops = find_loops(toolchain.recipe(record.variant, record.scheme))
        except VariantError as error:
            print(f"{title} skipped: {error}")
            continue
        if loops.empty:
            print(f"{title} the compiler reports none")
            continue
        print(title, flush=True)
        if not loops["same_code"].all():
            print("  Asking changed the machine code: the timed build may differ in these loops.")
        alike = loops.groupby(["file", "line", "function", "outcome", "detail"])["operation"]
        rows = []
        for (file, line, function, outcome, detail), names in alike:
            operations = first_few(list(names), _MOST_OPERATIONS)
            rows.append([f"{file}:{line}", str(function), operations, str(outcome), str(detail)])
        print_table(["place", "function", "operations", "outcome", "detail"], rows, left=4)


def check_emulated(variants: list[str], schemes: list[str], inspects: bool) -> int:
    """`pqbench check --emulate`. `inspects`: --constant-time or --loops was given too."""
    if inspects:
        raise InputError(
            "--constant-time and --loops examine this machine's builds. Run them without --emulate."
        )
    names, chosen = arm_variants(variants), known_schemes(schemes) or tuple(SCHEMES)
    if others := [scheme for scheme in chosen if scheme not in SCHEMES]:
        raise InputError(f"Our variants have no {others[0]}. Choose from {', '.join(SCHEMES)}.")
    emulator = Emulator()
    print(f"64-bit Arm, under emulation: {emulator.tools.qemu_version}")
    print(f"Built by {emulator.tools.compiler.version}")
    print(
        f"Checks: correctness; {KERNEL_CASES} inputs of each kernel and a digest of "
        f"{DIGEST_CASES} cases, against this machine's {REFERENCE}",
        flush=True,
    )
    passed = [_check(emulator, name, cpu, chosen) for name in names for cpu in cpus_for(name)]
    return int(not all(passed))


def _check(emulator: Emulator, variant: str, cpu: Cpu, wanted: tuple[str, ...]) -> bool:
    schemes = [scheme for scheme in wanted if scheme in Implementation(variant).operations]
    if not schemes:
        print(f"{variant} on {cpu}: skipped: it has no {' or '.join(wanted)}", flush=True)
        return True
    try:
        for scheme in schemes:
            emulator.check(variant, scheme, cpu)
    except VariantError as error:
        print(f"{variant} on {cpu}: FAILED: {error}")
        print(
            "  Mend the code in csrc/, or reinstall pqbench if you changed none. "
            "Until then, do not use this build.",
            flush=True,
        )
        return False
    recipes = [emulator.recipe(variant, scheme, cpu) for scheme in schemes]
    count = sum(len(recipe.operations) for recipe in recipes)
    reused = sorted({kernel for recipe in recipes for kernel in recipe.reused})
    note = f"; takes {', '.join(reused)} from the portable C" if reused else ""
    print(f"{variant} on {cpu}: passed, {count} operations of {', '.join(schemes)}{note}")
    print(f"  flags: {' '.join(recipes[0].flags)}", flush=True)
    return True
