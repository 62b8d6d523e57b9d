"""`pqbench check`."""

from pqbench.builds.implementations import resolve
from pqbench.builds.selection import known_schemes
from pqbench.cli.constant_time import check_constant_time
from pqbench.cli.findings import describe_builds
from pqbench.cli.loops import print_loops
from pqbench.records.provenance import Skipped
from pqbench.timing.toolchain import Toolchain, Verification
from pqbench.variants import AARCH64, KNOWN, VARIANTS, twin_of


def check(
    variants: list[str], schemes: list[str], constant_time: bool = False, loops: bool = False
) -> int:
    implementations = {
        implementation.name: implementation for implementation in resolve(variants or VARIANTS)
    }
    chosen = known_schemes(schemes, implementations.values())
    toolchain = Toolchain(implementations=implementations.values())
    failed = False
    for name, implementation in implementations.items():
        verification = toolchain.verify(name, chosen or list(implementation.operations))
        details = (f"  {line}" for line in describe_builds(verification.builds))
        print(describe_verification(verification), *details, sep="\n", flush=True)
        failed |= bool(verification.skipped and verification.skipped.failed)
        if loops:
            print_loops(toolchain, verification.builds)
        if constant_time:
            failed |= check_constant_time(toolchain, verification.builds)
    return int(failed)


def with_emulation_hint(skip: Skipped | None) -> Skipped | None:
    """For a variant of ours that only Arm has."""
    name = skip and (twin_of(skip.variant) or skip.variant)
    if not skip or name in VARIANTS or name not in KNOWN or KNOWN[name].architecture != AARCH64:
        return skip
    return skip.model_copy(update={"reason": f"{skip.reason}. Add --emulate to run it under qemu"})


def describe_verification(verification: Verification) -> str:
    if skip := with_emulation_hint(verification.skipped):
        return f"{skip.variant}: {'FAILED' if skip.failed else 'skipped'}: {skip.reason}"
    builds = verification.builds
    schemes = ", ".join(build.scheme for build in builds)
    count = sum(len(build.operations) for build in builds)
    reused = sorted({kernel for build in builds for kernel in build.reused})
    note = f"; takes {', '.join(reused)} from the portable C" if reused else ""
    return f"{builds[0].variant}: passed, {count} operation{'s' * (count > 1)} of {schemes}{note}"
