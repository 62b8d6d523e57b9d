"""Who is in a run, and what the run's record says of each."""

from collections.abc import Iterable

from pqbench.records.provenance import Build, Setup
from pqbench.schemes import describe
from pqbench.variants import BASELINE, KNOWN, UNSCHEDULED_SUFFIX, Step, platform_of, twin_of

Pair = tuple[str, str]

AVX2 = "avx2"
# PQClean adapts the code that the published study timed. These are its builds that match ours.
PQCLEAN = {
    "o0": "pqclean-clean-o0",
    "o3-novec": "pqclean-clean-o3-novec",
    "o3": "pqclean-clean",
    "lto-novec": "pqclean-clean-lto-novec",
    "lto": "pqclean-clean-lto",
    "avx2": "pqclean-avx2",
}
LONE_KECCAK, BATCHED_KECCAK = "keccak", "keccak_batch"
CHECKED_SUFFIX = "_checked"
# The rankings of whole calls: without the standard's key checks, with them, and on prepared keys.
PLAIN, CHECKED, PREPARED = LEAGUES = "plain", "checked", "prepared"
# The two kinds of peer: built with -march=native, or for a fixed set of CPU features.
NATIVE, FIXED = "native", "fixed"
UNCHECKED = "Unchecked: the correctness check could not judge the answers"
# By back end, in runs that do not record their lanes, where today's differ.
_UNRECORDED_LANES = {"neon": 2}


class RunVariants:
    """Each list is in the plan's order, and only `variants` and `twins` hold twins."""

    def __init__(self, setup: Setup, measured: Iterable[str]) -> None:
        # That of the run's host, whichever machine reads it.
        self.platform = platform_of(setup.host.architecture, setup.host.features)
        present = dict.fromkeys(measured)
        planned = [name for name in setup.plan.variants if name in present]
        self.variants = list(dict.fromkeys([*planned, *present]))
        self.twins = [name for name in self.variants if twin_of(name)]
        self.entrants = [name for name in self.variants if not twin_of(name)]
        self._builds = {(build.scheme, build.variant): build for build in setup.builds}
        origins = {build.variant: build.origin for build in setup.builds}
        self.peers = [name for name in self.entrants if origins.get(name) == "peer"]
        self.own = [v for v in self.entrants if v in KNOWN and origins.get(v, "own") == "own"]
        self.manifests = [name for name in self.entrants if name not in self.own + self.peers]
        self.hand_written = [name for name in self.own if KNOWN[name].hand_written]

    def build(self, scheme: str, variant: str) -> Build:
        return self._builds[scheme, variant]

    def lanes(self, scheme: str, variant: str) -> int:
        """The Keccak states in a batch of one of our variants, as it was when it was measured."""
        known = KNOWN[variant]
        unrecorded = _UNRECORDED_LANES.get(known.backend, known.lanes)
        return self.build(scheme, variant).lanes or unrecorded

    def is_scheduled(self, variant: str) -> bool:
        """A run that was stored before lane scheduling existed has no batched Keccak."""
        builds = (build for build in self._builds.values() if build.variant == variant)
        batched = any(BATCHED_KECCAK in build.operations for build in builds)
        return variant in self.hand_written and KNOWN[variant].scheduled and batched

    def unscheduled(self, variant: str) -> str:
        """The variant with the same kernels and no lane scheduling, if measured; else itself."""
        sibling = variant + UNSCHEDULED_SUFFIX
        return sibling if sibling in self.hand_written else variant

    @property
    def steps(self) -> list[Step]:
        """The ladder's steps. One that ends in an absent unscheduled variant joins the next."""
        steps, ladder = [], self.platform.steps
        for step, following in zip(ladder, [*ladder[1:], None], strict=True):
            if step.candidate not in self.own and following and _only_schedules(following):
                scheduled = self.is_scheduled(following.candidate)
                both = f"{step.isolates} with {following.isolates}" if scheduled else step.isolates
                step = Step(step.baseline, following.candidate, both)
            if step.baseline in self.own and step.candidate in self.own:
                steps.append(step)
        return steps

    @property
    def scheduling_pairs(self) -> list[Pair]:
        """The same kernels, without and with lane scheduling."""
        pairs = ((self.unscheduled(name), name) for name in self.hand_written)
        return [pair for pair in pairs if pair[0] != pair[1]]

    @property
    def sha3_pairs(self) -> list[Pair]:
        """The same code without and with Arm's SHA3 instructions, where the CPU has them."""
        pair = self.platform.sha3_pair
        return [pair] if pair and set(pair) <= set(self.own) else []

    @property
    def best_written(self) -> list[str]:
        """Each back end's variant with lane scheduling, where the run has it."""
        lesser = {unscheduled for unscheduled, _ in [*self.scheduling_pairs, *self.sha3_pairs]}
        return [name for name in self.hand_written if name not in lesser]

    @property
    def width_pairs(self) -> list[Pair]:
        """The same schedule, on fewer and on more lanes."""
        written = [KNOWN[name] for name in self.hand_written]
        return [
            (narrow.name, wide.name)
            for narrow in written
            for wide in written
            if narrow.scheduled == wide.scheduled and narrow.lanes < wide.lanes
        ]

    @property
    def hand_simd(self) -> Pair:
        """The comparison that the published study is about, on this run's architecture."""
        return BASELINE, self.platform.simd

    @property
    def as_published(self) -> Pair:
        """Our pair that is nearest to the published study's, whose hashes share no lanes."""
        return BASELINE, self.unscheduled(self.platform.simd)

    @property
    def has_ladder(self) -> bool:
        """Whether the run is about our own variants, and not only about others' code."""
        return len(self.own) > 1 or not (self.peers or self.manifests)

    def adds_check(self, scheme: str, operation: str, variant: str) -> bool:
        """Whether the call checks its key, although its name does not say so."""
        checks = operation in self.build(scheme, variant).key_checks
        return checks and describe(scheme, operation).is_plain

    def sole_checker(self, scheme: str, operation: str, pair: Iterable[str]) -> str | None:
        checkers = [variant for variant in pair if self.adds_check(scheme, operation, variant)]
        return checkers[0] if len(checkers) == 1 else None

    def cautions(self, scheme: str, operation: str, variant: str, who: str = "") -> list[str]:
        """What a reader must know of a cell's work. `who` names its side in a comparison."""
        build = self.build(scheme, variant)
        found = []
        if operation in build.unchecked:
            found.append(f"{UNCHECKED} of {who}." if who else f"{UNCHECKED}.")
        if note := build.notes.get(operation, "").strip().rstrip("."):
            found.append(f"In {who}: {note}." if who else f"Note: {note}.")
        return found


def _only_schedules(step: Step) -> bool:
    before, after = KNOWN[step.baseline], KNOWN[step.candidate]
    return before.backend == after.backend and after.scheduled and not before.scheduled
