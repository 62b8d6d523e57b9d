"""One compiler on this machine, and the way from a variant's name to builds that are verified."""

from collections.abc import Iterable, Sequence

from pqbench.builds.build import Built, build
from pqbench.builds.cache import mask_argument, mask_text
from pqbench.builds.compilers import find_compiler
from pqbench.builds.implementation_recipes import manifest_recipe, rebuilt_recipe
from pqbench.builds.implementations import Implementation, resolve
from pqbench.builds.layout import finest_layout
from pqbench.builds.recipe import Recipe, own_recipe
from pqbench.errors import MachineError, VariantError
from pqbench.locks import share_machine
from pqbench.records.provenance import Build, Host, Record, Skipped
from pqbench.schemes import SCHEMES
from pqbench.schemes.workload import Finding
from pqbench.timing.correctness import check_builds
from pqbench.timing.host import describe_host, load_harness
from pqbench.timing.supervisor import VariantFailed
from pqbench.variants import find_variant, wrong_architecture


class Verification(Record):
    """The outcome of one variant's correctness check: its builds, or the reason why it has none."""

    builds: tuple[Build, ...] = ()
    skipped: Skipped | None = None

    def __str__(self) -> str:
        if skip := self.skipped:
            return f"{skip.variant}: {'FAILED' if skip.failed else 'skipped'}: {skip.reason}"
        schemes = ", ".join(record.scheme for record in self.builds)
        count = sum(len(record.operations) for record in self.builds)
        operations = "1 operation" if count == 1 else f"{count} operations"
        reused = sorted({kernel for record in self.builds for kernel in record.reused})
        note = f"; takes {', '.join(reused)} from the portable C" if reused else ""
        return f"{self.builds[0].variant}: passed, {operations} of {schemes}{note}"


class Toolchain:
    """Builds and verifies variants. Raises MachineError if this machine has no working compiler.

    A `variant` is the name of one of `implementations`, or else any word that `resolve` takes.
    """

    def __init__(
        self,
        compiler: str | None = None,
        host: Host | None = None,
        implementations: Iterable[Implementation] = (),
    ) -> None:
        self.compiler = find_compiler(compiler)
        try:
            self.harness = load_harness(self.compiler)
        except VariantError as error:
            raise MachineError(
                f"{self.compiler.version} cannot make pqbench's harness: {error}\n"
                "Install GCC 11 or Clang 12, or later, with the C library's headers "
                "(Debian: apt install build-essential)."
            ) from error
        self.host = host or describe_host(self.harness)
        self._implementations = {
            implementation.name: implementation for implementation in implementations
        }
        # What is timed is what passed the check, even if its files are edited meanwhile.
        self._recipes: dict[tuple[str, str], Recipe] = {}

    def add(self, implementations: Iterable[Implementation]) -> None:
        """Makes more implementations known by their names."""
        self._implementations |= {each.name: each for each in implementations}

    def implementation(self, variant: str) -> Implementation:
        return self._implementations.get(variant) or resolve([variant])[0]

    def cannot_run(self, variant: str) -> str | None:
        """Why this machine cannot run the variant, or None if it can."""
        implementation = self.implementation(variant)
        if implementation.origin == "own":
            if reason := wrong_architecture(implementation.base.name, self.host.architecture):
                return reason
        elif self.compiler.is_for_macos:
            return "manifests and peers are linked with GNU ld's options, so they need Linux"
        if missing := [f for f in implementation.features if f not in self.host.features]:
            return f"this CPU lacks {', '.join(missing).upper()}"
        return None

    def schemes(self, variant: str, wanted: Sequence[str]) -> list[str]:
        """The wanted schemes that the variant has."""
        return [scheme for scheme in wanted if scheme in self.implementation(variant).operations]

    def recipe(self, variant: str, scheme: str) -> Recipe:
        implementation = self.implementation(variant)
        if implementation.origin == "own":
            base = find_variant(
                implementation.base.name, self.host.architecture, self.host.features
            )
            own = own_recipe(base, SCHEMES[scheme], self.compiler)
            return rebuilt_recipe(own, implementation, self.host)
        if recipe := self._recipes.get((variant, scheme)):
            return recipe
        recipe = manifest_recipe(implementation, scheme, self.compiler, self.host)
        if variant in self._implementations:
            self._recipes[variant, scheme] = recipe
        return recipe

    def verify(self, variant: str, schemes: Sequence[str], *, again: bool = False) -> Verification:
        """Builds a variant and checks its answers, in a process of its own.

        One of our own builds that has passed before is checked only if `again` asks for it.
        """
        implementation, had = self.implementation(variant), self.schemes(variant, schemes)
        lacking = None if had else _lacking(implementation, schemes)
        if reason := lacking or self.cannot_run(variant):
            return Verification(skipped=Skipped(variant=implementation.name, reason=reason))
        try:
            with share_machine():
                builds = [build(self.recipe(variant, scheme)) for scheme in had]
                found = check_builds(self.harness.path, self.host, builds, again=again)
                records = (_record(implementation, b, found[b.recipe.scheme]) for b in builds)
                return Verification(builds=tuple(records))
        except VariantError as error:
            reason = error.reason if isinstance(error, VariantFailed) else str(error)
            reason = mask_text(reason, implementation.path.parent if implementation.path else None)
            return Verification(
                skipped=Skipped(variant=implementation.name, reason=reason, failed=True)
            )


def _lacking(implementation: Implementation, schemes: Sequence[str]) -> str:
    others = ", ".join(implementation.other_schemes)
    elsewhere = f"; the experiments on migration take its {others}" if others else ""
    return f"it has no {' or '.join(schemes)}{elsewhere}"


def _record(implementation: Implementation, built: Built, findings: dict[str, Finding]) -> Build:
    recipe = built.recipe
    notes = {
        operation: "; ".join(filter(None, [recipe.notes.get(operation), finding.note]))
        for operation, finding in findings.items()
    }
    return Build(
        variant=recipe.variant,
        scheme=recipe.scheme,
        description=recipe.description,
        compiler="unknown: the library came built" if recipe.library else recipe.compiler.version,
        flags=tuple(mask_argument(flag, recipe.root) for flag in recipe.flags),
        commands=tuple(map(tuple, built.commands)),
        source_sha256=recipe.source_sha256,
        library_sha256=built.hashes[built.code_file],
        operations=tuple(name for name in recipe.operations if name in findings),
        reused=dict(recipe.reused),
        layout=finest_layout(built),
        origin=recipe.origin,
        rebuilt=implementation.rebuild is not None,
        version=recipe.version,
        native=recipe.native,
        wipes=recipe.wipes,
        lanes=None if implementation.rebuild else recipe.lanes,
        instruction_sets=tuple(built.instruction_sets),
        unchecked=tuple(name for name, finding in findings.items() if not finding.checked),
        key_checks=tuple(name for name, finding in findings.items() if finding.checks_keys),
        key_bytes={name: found.key_bytes for name, found in findings.items() if found.key_bytes},
        notes={operation: note for operation, note in notes.items() if note},
    )
