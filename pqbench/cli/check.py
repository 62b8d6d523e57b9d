"""`pqbench check`."""

from pqbench.builds.implementations import line_up
from pqbench.builds.selection import known_schemes
from pqbench.cli.constant_time import check_constant_time
from pqbench.cli.findings import describe_builds
from pqbench.cli.loops import print_loops
from pqbench.records.provenance import Skipped
from pqbench.timing.toolchain import Admission, Bench
from pqbench.variants import AARCH64, KNOWN, VARIANTS, twin_of


def check(
    variants: list[str], schemes: list[str], constant_time: bool = False, loops: bool = False
) -> int:
    entrants = {entrant.name: entrant for entrant in line_up(variants or VARIANTS)}
    chosen = known_schemes(schemes, entrants.values())
    bench = Bench(entrants=entrants.values())
    failed = False
    for name, entrant in entrants.items():
        admission = bench.admit(name, chosen or list(entrant.operations))
        details = (f"  {line}" for line in describe_builds(admission.builds))
        print(describe_admission(admission), *details, sep="\n", flush=True)
        failed |= bool(admission.skipped and admission.skipped.failed)
        if loops:
            print_loops(bench, admission.builds)
        if constant_time:
            failed |= check_constant_time(bench, admission.builds)
    return int(failed)


def with_emulation_hint(skip: Skipped | None) -> Skipped | None:
    """For a variant of ours that only Arm has."""
    name = skip and (twin_of(skip.variant) or skip.variant)
    if not skip or name in VARIANTS or name not in KNOWN or KNOWN[name].architecture != AARCH64:
        return skip
    return skip.model_copy(update={"reason": f"{skip.reason}. Add --emulate to run it under qemu"})


def describe_admission(admission: Admission) -> str:
    if skip := with_emulation_hint(admission.skipped):
        return f"{skip.variant}: {'FAILED' if skip.failed else 'skipped'}: {skip.reason}"
    builds = admission.builds
    schemes = ", ".join(build.scheme for build in builds)
    count = sum(len(build.operations) for build in builds)
    reused = sorted({kernel for build in builds for kernel in build.reused})
    note = f"; takes {', '.join(reused)} from the portable C" if reused else ""
    return f"{builds[0].variant}: passed, {count} operation{'s' * (count > 1)} of {schemes}{note}"
