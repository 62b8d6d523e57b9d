"""Checks that all our variants give one digest over many seeded cases of each parameter set.

A case is a key generation, an encapsulation, its decapsulation and that of a damaged ciphertext.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Annotated

import numpy as np
import typer

from pqbench.builds.build import build
from pqbench.builds.selection import known_schemes
from pqbench.errors import VariantError
from pqbench.inspection.digest import chunks, digest_calls
from pqbench.inspection.emulation.emulator import REFERENCE, Emulator, arm_variants, cpus_for
from pqbench.inspection.emulation.guest import Cpu
from pqbench.schemes.calls import Array
from pqbench.schemes.mlkem import PARAMETERS
from pqbench.schemes.mlkem.model import hash_g
from pqbench.schemes.mlkem.secrets import needs_extra_block
from pqbench.terminal import clear_errors
from pqbench.timing.library import Library
from pqbench.timing.placement import LibraryCaller
from pqbench.timing.toolchain import Toolchain
from pqbench.variants import VARIANTS


def digest(toolchain: Toolchain, variant: str, scheme: str, cases: int) -> str:
    call = LibraryCaller(
        toolchain.harness, Library(build(toolchain.recipe(variant, scheme)).target())
    )
    return digest_calls(call, scheme, cases)


def emulated_digest(emulator: Emulator, cpu: Cpu, variant: str, scheme: str, cases: int) -> str:
    with emulator.running(variant, scheme, cpu) as guest:
        return digest_calls(guest, scheme, cases)


def extra_blocks(scheme: str, cases: int) -> Array:
    """For each entry of the matrix, the cases in which it needs more than three SHAKE blocks."""
    k = PARAMETERS[scheme].k
    counts = np.zeros((k, k), np.int64)
    for chunk in chunks(scheme, cases):
        rhos = [hash_g(bytes(d) + bytes([k]))[0] for d in chunk[:, :32]]
        counts += needs_extra_block(rhos, k).sum(axis=0)
    return counts


def faults(
    toolchain: Toolchain,
    variants: list[str],
    scheme: str,
    cases: int,
    emulator: Emulator | None = None,
) -> Iterator[str]:
    """With an emulator, the variants are Arm's, and this machine's reference joins them."""
    counts = extra_blocks(scheme, cases)
    print(f"{scheme}: {cases} cases; with an extra block, by matrix entry: {counts.tolist()}")
    if not counts.all():
        yield "some entry of the matrix never needed an extra block. Raise --cases"
    builds: dict[str, Callable[[str, int], str]] = {}
    for variant in [REFERENCE] if emulator else variants:
        builds[variant] = partial(digest, toolchain, variant)
    if emulator:
        for variant, cpu in [(name, cpu) for name in variants for cpu in cpus_for(name)]:
            builds[f"{variant} on {cpu.model}"] = partial(emulated_digest, emulator, cpu, variant)
    digests, width = set(), max(map(len, builds)) + 2
    for name, digest_of in builds.items():
        if name in variants and (reason := toolchain.cannot_run(name)):
            print(f"  {name:<{width}}skipped: {reason}")
            continue
        try:
            digests.add(found := digest_of(scheme, cases))
            print(f"  {name:<{width}}{found}", flush=True)
        except VariantError as error:
            yield f"{name}: {error}"
    if len(digests) != 1:
        yield "the digests differ" if digests else "no variant ran"


def main(
    variants: Annotated[list[str] | None, typer.Argument(help="By default, all of ours.")] = None,
    cases: Annotated[int, typer.Option(min=1, help="For each parameter set.")] = 100_000,
    scheme: Annotated[list[str] | None, typer.Option(help="By default, all.")] = None,
    emulate: Annotated[bool, typer.Option(help="Arm's variants, under qemu.")] = False,
) -> None:
    """Fails unless the digests agree, and every matrix entry needed an extra SHAKE block."""
    failed = False
    with clear_errors():
        toolchain, chosen = Toolchain(), known_schemes(scheme or PARAMETERS)
        names = arm_variants(variants or []) if emulate else variants or list(VARIANTS)
        emulator = Emulator() if emulate else None
        for name in filter(chosen.__contains__, PARAMETERS):
            for fault in faults(toolchain, names, name, cases, emulator):
                print(f"  FAILED: {fault}")
                failed = True
    raise typer.Exit(failed)


if __name__ == "__main__":
    typer.run(main)
