"""From the names of our variants to builds for Arm, and to the checks that those must pass."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, cached_property

import numpy as np

from pqbench.builds.build import Built, build
from pqbench.builds.cache import mask_text
from pqbench.builds.peers import PEER_NAMES
from pqbench.builds.recipe import Recipe, own_recipe
from pqbench.errors import InputError, MachineError, Unavailable, VariantError, unknown_name
from pqbench.inspection.digest import digest_calls
from pqbench.inspection.emulation.guest import (
    WITH_SHA3,
    WITHOUT_SHA3,
    Cpu,
    Guest,
    find_tools,
    start_guest,
)
from pqbench.locks import share_machine
from pqbench.schemes import SCHEMES, family_of, make_workload
from pqbench.schemes.answers import WrongAnswer, congruent, find_order
from pqbench.schemes.calls import Array, Caller
from pqbench.schemes.family import NttDomain
from pqbench.timing.correctness import CHECK_SEED
from pqbench.timing.library import Library
from pqbench.timing.placement import LibraryCaller
from pqbench.timing.toolchain import Toolchain
from pqbench.variants import AARCH64, KNOWN, find_variant, platform_of, twin_of

ARM_VARIANTS = tuple(platform_of(AARCH64, WITH_SHA3.features).variants)
# This machine's build, which the emulated ones must agree with.
REFERENCE = "o3"
DIGEST_CASES = 16
KERNEL_CASES = 128
_SEED = 204
_KERNELS = ("arithmetic", "coding", "sampling", "hashing")


def arm_variants(words: Iterable[str]) -> list[str]:
    """The variants for Arm that the words name, each once; for no word, all."""
    words = list(dict.fromkeys(words))
    for word in words:
        name = twin_of(word) or word
        if name in ARM_VARIANTS:
            continue
        if name in KNOWN:
            fault = f"{word} is for x86-64, and --emulate builds for Arm"
        elif name in PEER_NAMES or any(sign in word for sign in "/.@+"):
            fault = f"--emulate takes no manifest, peer or rebuild, such as {word}"
        else:
            raise unknown_name("variant for --emulate", word, ARM_VARIANTS)
        raise InputError(f"{fault}. Leave out --emulate, or choose from {', '.join(ARM_VARIANTS)}.")
    return words or list(ARM_VARIANTS)


def cpus_for(variant: str) -> list[Cpu]:
    """A CPU for each build that the name stands for: the least that should run it."""
    cpus = [WITH_SHA3, WITHOUT_SHA3]
    flags = {find_variant(variant, AARCH64, cpu.features).flags for cpu in cpus}
    return cpus if len(flags) > 1 else [WITHOUT_SHA3]


class PortableKernels:
    """The portable C's answers for one scheme's kernels, on far more inputs than the model's."""

    def __init__(self, scheme: str, portable: Caller) -> None:
        workload, family = make_workload(scheme, _SEED, KERNEL_CASES), family_of(scheme)
        self._domain = family.ntt_domain
        # A kernel whose work differs between variants is left to the correctness check.
        self.calls = {
            operation.name: workload.calls(operation.name)
            for operation in family.operations
            if operation.group in _KERNELS and operation.comparable
        }
        self._answers = {name: portable(name, calls) for name, calls in self.calls.items()}

    def compare(self, call: Caller) -> None:
        """Asks a build for the same answers. Raises VariantError for a difference."""
        if self._domain:
            self._compare_in_its_order(call, self._domain)
            return
        for name, calls in self.calls.items():
            if not all(map(np.array_equal, call(name, calls), self._answers[name])):
                raise WrongAnswer(name, "the portable C")

    def _compare_in_its_order(self, call: Caller, domain: NttDomain) -> None:
        """Coefficients need only be equal modulo q, in the back end's order of the NTT domain."""
        ntt = domain.transform
        portable = self._answers[ntt][0].astype(np.int64)
        order = find_order(call(ntt, self.calls[ntt])[0], portable, domain.q)
        if order is None:
            raise WrongAnswer(ntt, "the portable C")

        def ordered(polys: Array) -> Array:
            return polys.reshape(-1, len(order)).take(order, axis=1).reshape(polys.shape)

        for name, calls in self.calls.items():
            given = calls
            if name in domain.readers:
                given = calls.map_inputs(lambda a: replace(a, rows=ordered(a.rows)))
            for ours, theirs in zip(call(name, given), self._answers[name], strict=True):
                expected = ordered(theirs) if name in domain.writers else theirs
                if not congruent(ours, expected, domain.q):
                    raise WrongAnswer(name, "the portable C")


class Emulator:
    """Builds our variants for Arm, and checks them under qemu."""

    def __init__(self) -> None:
        try:
            self.tools = find_tools()
        except Unavailable as error:
            raise MachineError(f"Arm cannot be emulated: {error.reason}. {error.hint}") from error
        # All variants share the answers of the model, and of this machine's build.
        self._workload, self._reference = cache(make_workload), cache(self._ask_reference)

    def recipe(self, variant: str, scheme: str, cpu: Cpu) -> Recipe:
        """What a real CPU with those features would build."""
        chosen = find_variant(variant, AARCH64, cpu.features)
        return own_recipe(chosen, SCHEMES[scheme], self.tools.compiler)

    def build(self, variant: str, scheme: str, cpu: Cpu) -> Built:
        # Without SHA3, neon is neon-nosha3: one build serves both.
        plain = find_variant("neon-nosha3", AARCH64)
        if variant == "neon" and find_variant(variant, AARCH64, cpu.features).flags == plain.flags:
            variant = plain.name
        return build(self.recipe(variant, scheme, cpu))

    @contextmanager
    def running(self, variant: str, scheme: str, cpu: Cpu) -> Iterator[Guest]:
        """Starts a build under qemu. Any fault of it is a VariantError that names the scheme."""
        try:
            target = self.build(variant, scheme, cpu).target()
            with share_machine(), start_guest(self.tools, cpu, target) as guest:
                yield guest
        except VariantError as error:
            raise VariantError(f"{mask_text(str(error), None)} ({scheme})") from error

    def verify(self, guest: Guest, scheme: str) -> None:
        """The correctness check, as a native build passes it, but for the sweep."""
        workload = self._workload(scheme, CHECK_SEED)
        for operation in SCHEMES[scheme].operations:
            finding = workload.verify(operation, guest)
            # The check lets in others' conventions with a remark; ours has none.
            if finding.note or not finding.checked:
                why = finding.note or "does not follow the standard's layout"
                raise VariantError(f"{operation} gives a wrong answer: it {why}")

    def check(self, variant: str, scheme: str, cpu: Cpu) -> None:
        """The correctness check; then the kernels and the digest, against this machine's."""
        with self.running(variant, scheme, cpu) as guest:
            self.verify(guest, scheme)
            kernels, digest = self._reference(scheme)
            kernels.compare(guest)
            if digest_calls(guest, scheme, DIGEST_CASES) != digest:
                raise VariantError(f"its digest differs from that of this machine's {REFERENCE}")

    @cached_property
    def _toolchain(self) -> Toolchain:
        return Toolchain()

    def _ask_reference(self, scheme: str) -> tuple[PortableKernels, str]:
        library = Library(build(self._toolchain.recipe(REFERENCE, scheme)).target())
        call = LibraryCaller(self._toolchain.harness, library)
        return PortableKernels(scheme, call), digest_calls(call, scheme, DIGEST_CASES)
