"""`pqbench check --emulate`."""

from pqbench.builds.selection import known_schemes
from pqbench.errors import InputError, VariantError
from pqbench.inspection.emulation.agreement import CASES
from pqbench.inspection.emulation.emulator import (
    DIGEST_CASES,
    REFERENCE,
    Emulator,
    arm_variants,
    cpus_for,
)
from pqbench.inspection.emulation.tools import Cpu
from pqbench.schemes import SCHEMES


def check_emulated(variants: list[str], schemes: list[str], inspects: bool) -> int:
    """`inspects`: --constant-time or --loops was given too."""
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
        f"Checks: the gate; {CASES} inputs of each kernel and a digest of {DIGEST_CASES} cases, "
        f"against this machine's {REFERENCE}",
        flush=True,
    )
    passed = [_check(emulator, name, cpu, chosen) for name in names for cpu in cpus_for(name)]
    return int(not all(passed))


def _check(emulator: Emulator, variant: str, cpu: Cpu, schemes: tuple[str, ...]) -> bool:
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
    count = sum(len(recipe.symbols) for recipe in recipes)
    reused = sorted({kernel for recipe in recipes for kernel in recipe.reused})
    note = f"; takes {', '.join(reused)} from the portable C" if reused else ""
    print(f"{variant} on {cpu}: passed, {count} operations of {', '.join(schemes)}{note}")
    print(f"  flags: {' '.join(recipes[0].flags)}", flush=True)
    return True
