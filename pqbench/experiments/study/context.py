"""What the paper's templates may ask of the study's results, beyond any experiment's."""

from collections.abc import Iterable
from functools import cached_property
from statistics import geometric_mean

from pqbench.analysis.families import FAMILIES, family_of, leading
from pqbench.analysis.overview import groups_of
from pqbench.analysis.precision import shortfall
from pqbench.analysis.results import Results
from pqbench.analysis.variants import Pair
from pqbench.experiments.counts.shown import shown_schemes
from pqbench.experiments.study.analysis.claims.claim import TOLERANCE
from pqbench.experiments.study.analysis.pairs import yardstick_operations
from pqbench.records.provenance import Build
from pqbench.report.paper.context import Context, Row
from pqbench.report.paper.phrases import out_of
from pqbench.report.text import literal, span
from pqbench.schemes import SCHEMES, Operation, describe
from pqbench.variants import AARCH64, BASELINE, UNSCHEDULED_SUFFIX, twin_of

KERNEL_GROUPS = ("arithmetic", "coding", "sampling", "hashing")
# A 95th percentile of fewer twins says little.
_FEWEST_FOR_FLOOR = 5
_CLAIMED_WORK = {
    "arithmetic": "arithmetic",
    "whole_kem": "whole calls",
    "gen_a": "matrix expansion",
    "noise_serial": "noise sampling",
}
_DISTURBED = 1.1
_MOST = 2 / 3
_COARSE_STEP_SECONDS = 20e-9


class StudyContext(Context):
    """`data` in the main paper.

    `rows` gives the rows of every scheme in the results. Groups, cells and standings are those of
    `family`.
    """

    def __init__(self, results: Results, *, may_have_ladder: bool = True) -> None:
        super().__init__(results)
        self.skipped = list({skip.variant: skip for skip in results.skipped}.values())
        self.schemes: list[str] = list(results.centres["scheme"].unique())
        self.variants: list[str] = list(results.centres["variant"].unique())
        self.operations: list[str] = list(results.centres["operation"].unique())
        self.twins = [name for name in self.variants if twin_of(name) in self.variants]
        # Where the prose quotes single cells, they are this scheme's.
        self.scheme = leading(self.schemes)
        self.family = family_of(self.scheme)
        self.subjects = [s if s in SCHEMES else f"{literal(s)} functions" for s in self.schemes]
        self.has_standard = any(scheme in SCHEMES for scheme in self.schemes)
        self.roster = roster = results.roster
        # Of the run's architecture: see variants.Platform.
        self.is_arm = roster.platform.architecture == AARCH64
        self.simd, self.simd_name = roster.platform.simd, roster.platform.simd_name
        self.target = roster.platform.target
        self.has_ladder = may_have_ladder and roster.has_ladder
        self.steps = [s for s in roster.steps if self.group(s.baseline, s.candidate, "all")]
        self.scheduling = self._headlines(roster.scheduling_pairs)
        self.widths = self._headlines(roster.width_pairs)
        self.sha3 = self._headlines(roster.sha3_pairs)
        self.manifests = [
            self._calls_behind(row) or row
            for row in self.rows("overview", group="all")
            if row.candidate in roster.entrants
            and {row.baseline, row.candidate} & {*roster.manifests}
        ]
        self.best_written = roster.best_written
        self.native_peers = [name for name in roster.peers if self.build(name).native]
        self.prelinked = [v for v in roster.entrants if self.build(v).layout.startswith("none")]
        self.counted_schemes = shown_schemes(results.counts)
        self.has_league = results.has_league
        self.control = self.row("twins", twin="all") if self.twins else None
        self.shortfall = shortfall(results.comparisons, self.setup.plan, len(self.processes))
        self.has_noise_floor = self.control is not None and self.control.cells >= _FEWEST_FOR_FLOOR
        self.testable = bool((results.comparisons["verdict"] != "untestable").any())

    @cached_property
    def families(self) -> list["StudyContext"]:
        """The facts of each family alone, beginning with `family`."""
        views = self._results.families.values()
        each = (StudyContext(view, may_have_ladder=self.has_ladder) for view in views)
        return sorted(each, key=lambda facts: facts.family is not self.family)

    def of(self, family: str) -> "StudyContext | None":
        return next((facts for facts in self.families if facts.family.name == family), None)

    @property
    def titles(self) -> list[str]:
        """Those of the families, such as ML-KEM."""
        return [facts.family.title for facts in self.families if facts.has_standard]

    @property
    def has_study(self) -> bool:
        """Whether the run repeats the published study."""
        return self.has_ladder and self.family.is_published

    @property
    def by_hand(self) -> str | None:
        """Our counterpart of the published study's vector code, if it met the baseline."""
        pair = self.roster.as_published
        return pair[1] if self.group(*pair, "all") else None

    @property
    def not_quiet(self) -> int:
        """How many comparisons are not from quiet samples."""
        return len(self.rows("comparisons", quiet=False))

    @property
    def keccak_shares(self) -> tuple[str, float, float] | None:
        """A whole call, and Keccak's share of it in the baseline and then in hand-written code.

        Lane scheduling overlaps the parts of a call, so only code without it has shares.
        """
        written = self.roster.unscheduled(self.simd)
        calls = list(dict.fromkeys(r.call for r in self.rows("breakdown", scheme=self.scheme)))
        if not calls or self.roster.is_scheduled(written):
            return None
        call = calls[len(calls) // 2]
        before, after = (self.share(v, call, "sampling", "hashing") for v in (BASELINE, written))
        return (call, before, after) if before and after else None

    @property
    def keccak_dominates(self) -> bool:
        """Whether hand-written code leaves Keccak most of a call, and more than it had."""
        shares = self.keccak_shares
        return shares is not None and shares[2] > max(shares[1], _MOST)

    @property
    def timeline_steps(self) -> list[int]:
        """The permutations of one encapsulation without lane scheduling and with it; or nothing."""
        pair = (self.simd + UNSCHEDULED_SUFFIX, self.simd)
        traces = [self.rows("timeline", scheme=self.scheme, variant=name) for name in pair]
        return [trace[-1].step + 1 for trace in traces] if all(traces) else []

    def over_floor(self, variant: str) -> float | None:
        """The calls' time over the least that Keccak allows, as a geometric mean."""
        rows = [
            r
            for r in self.rows("floors", variant=variant)
            if describe(r.scheme, r.operation).is_plain
        ]
        return geometric_mean(min(r.over_floor, r.over_bound) for r in rows) if rows else None

    @property
    def near_published(self) -> str:
        """How near to the published speedups ours come, as a sentence."""
        theirs = self.rows("close_replication")
        if not (rows := theirs or self.rows("replication")):
            return ""
        ratios = [row.ratio for row in rows]
        near = out_of(sum(1 / TOLERANCE <= r <= TOLERANCE for r in ratios), len(rows), "speedup")
        whose = "On PQClean’s adaptation of the code that it timed" if theirs else "With our code"
        calls = [row.ratio for row in rows if describe(row.scheme, row.operation).group == "whole"]
        if calls and len(calls) < len(rows):
            whose += f", whole calls gain {span(min(calls), max(calls))} what it reports. Over all"
            whose += " operations"
        return (
            f"{whose}, we find {span(min(ratios), max(ratios))} the published figures, and come "
            f"within a factor of {TOLERANCE} in {near}."
        )

    def lead_over(self, rebuild: Row) -> float | None:
        """Our SIMD code's mean speedup on whole calls over a row of `rebuild_means`."""
        rows = self.rows(
            "comparisons", scheme=rebuild.scheme, baseline=rebuild.baseline, candidate=self.simd
        )
        calls = family_of(rebuild.scheme).whole_calls
        speedups = [row.speedup for row in rows if row.operation in calls and row.speedup > 0]
        return geometric_mean(speedups) / rebuild.geomean if speedups else None

    @property
    def patched_verifiers(self) -> list[str]:
        """The peers to whose `verify` pqbench added the bound on z."""
        patched = (b for b in self.setup.builds if "bound on z" in b.notes.get("verify", ""))
        return list(dict.fromkeys(build.variant.removesuffix("-native") for build in patched))

    @property
    def described_operations(self) -> list[Operation]:
        """Two families' operations of one name are two operations."""
        cells = self._results.centres[["scheme", "operation"]].to_numpy()
        return list({(family_of(s).name, name): describe(s, name) for s, name in cells}.values())

    @property
    def unresolved(self) -> list[Row]:
        """The rows of `centres` whose single calls are too short for a coarse timer."""
        timer = self.setup.timer
        if timer.step <= _COARSE_STEP_SECONDS * timer.rate_hz or not timer.rate_hz:
            return []
        return [row for row in self.rows("centres") if row.centre < 10 * timer.step]

    @property
    def shuffled(self) -> str:
        """What the linker let us change in every build that could be linked again."""
        layouts = " ".join(build.layout for build in self.setup.builds)
        if "object order only" in layouts:
            return "object order"
        return "function order" if "without padding" in layouts else "function order, padding"

    @property
    def right_skewed(self) -> list[Row]:
        return [c for c in self.rows("centres") if c.p95 - c.median > c.median - c.p05]

    @property
    def pooled_test_misleads(self) -> bool:
        """Whether it tells twins apart far more often than chance, and than our test does."""
        if (c := self.control) is None:
            return False
        return bool(c.pooled_false_alarms > max(0.1 * c.cells, 2 * c.uncorrected_false_alarms, 2))

    @property
    def yardsticks(self) -> list[list[Row]]:
        """For each of our variants that met PQClean's counterpart, the cells that matter."""
        met = (
            [cell for cell in self._cells(self.family.name, pair) if cell.operation in wanted]
            for pair, wanted in yardstick_operations(self.family).items()
        )
        return list(filter(None, met))

    def standings(self, league: str) -> list[Row]:
        """Of `best_written`, from the widest down, and then of the manifests."""
        variants = [*reversed(self.best_written), *self.roster.manifests]
        rows = self.rows("standing_means", family=self.family.name, league=league)
        return [row for variant in variants for row in rows if row.variant == variant]

    @property
    def speedup_claims(self) -> dict[str, list[str]]:
        """By outcome: the work whose published speedup this run could test."""
        found: dict[str, list[str]] = {}
        for row in self.rows("claims"):
            if row.key in _CLAIMED_WORK and row.outcome != "untestable":
                found.setdefault(row.outcome, []).append(_CLAIMED_WORK[row.key])
        return found

    def leaders(self, league: str) -> list[Row]:
        """For each call of one scheme, the league's first."""
        rows = [row for row in self.rows("league", league=league) if row.variant == row.leader]
        scheme = self.scheme if self.scheme in {row.scheme for row in rows} else None
        return [row for row in rows if row.scheme == (scheme or rows[0].scheme)]

    def remainders(self, *, scheduled: bool) -> list[float]:
        """The shares that the parts leave over, in our variants with or without lane scheduling."""
        ours = [v for v in self.roster.own if self.roster.is_scheduled(v) == scheduled]
        return [r.share for r in self.rows("breakdown", part="remainder") if r.variant in ours]

    @property
    def disturbed(self) -> list[Row]:
        """The rows of `tails` whose mean is well above what their attempts explain, worst first."""
        rows = [row for row in self.rows("tails") if row.mean > _DISTURBED * row.undisturbed]
        return sorted(rows, key=lambda row: row.undisturbed / row.mean)

    def lane_limited(self, variant: str) -> int:
        """In how many whole calls the lanes are a tighter limit than the critical path."""
        return sum(row.bound > row.floor for row in self.rows("floors", variant=variant))

    def doubts(self, group: Row) -> list[str]:
        """What weakens a row of `headline`, as clauses."""
        pair = (group.baseline, group.candidate)
        cells = self._cells(group.family, pair)
        cells = [cell for cell in cells if group.group in groups_of(cell.scheme, cell.operation)]
        unlike = any(self.roster.sole_checker(c.scheme, c.operation, pair) for c in cells)
        found = {
            "some answers are unchecked": any(cell.unchecked for cell in cells),
            "only one side checks its keys": unlike,
        }
        return [clause for clause, applies in found.items() if applies]

    def _cells(self, family: str, pair: Pair) -> list[Row]:
        cells = self.rows("comparisons", baseline=pair[0], candidate=pair[1])
        return [cell for cell in cells if family_of(cell.scheme).name == family]

    def _calls_behind(self, row: Row) -> Row | None:
        """For a row of `overview`, that of the same pair on its family's whole calls."""
        same = {name: getattr(row, name) for name in ("family", "baseline", "candidate")}
        return self.row("overview", group=FAMILIES[row.family].calls_group, **same)

    def _headlines(self, pairs: Iterable[Pair]) -> list[Row]:
        return list(filter(None, (self.headline(*pair) for pair in pairs)))

    def group(self, baseline: str, candidate: str, group: str) -> Row | None:
        pair = {"baseline": baseline, "candidate": candidate}
        return self.row("overview", group=group, family=self.family.name, **pair)

    def kernel_groups(self, baseline: str, candidate: str) -> list[Row]:
        """From the largest geometric mean to the smallest."""
        found = (self.group(baseline, candidate, group) for group in KERNEL_GROUPS)
        return sorted(filter(None, found), key=lambda row: -row.geomean)

    def operations_in(self, group: Row) -> list[str]:
        """The operations behind a row of `kernel_groups`."""
        cells = self._cells(group.family, (group.baseline, group.candidate))
        return [c.operation for c in cells if describe(c.scheme, c.operation).group == group.group]

    def headline(self, baseline: str, candidate: str) -> Row | None:
        """Whole calls where they were measured, else everything that was."""
        everything = self.group(baseline, candidate, "all")
        return everything and (self._calls_behind(everything) or everything)

    def cell(self, baseline: str, candidate: str, operation: str) -> Row | None:
        pair = {"baseline": baseline, "candidate": candidate}
        return self.row("comparisons", scheme=self.scheme, operation=operation, **pair)

    def centre(self, variant: str, operation: str) -> Row | None:
        return self.row("centres", scheme=self.scheme, operation=operation, variant=variant)

    def share(self, variant: str, call: str, *groups: str) -> float | None:
        """The part of a whole call that the operations of these groups account for."""
        parts = self.rows("breakdown", scheme=self.scheme, variant=variant, call=call)
        shares = [row.share for row in parts if describe(self.scheme, row.part).group in groups]
        return sum(shares) if shares else None

    def build(self, variant: str) -> Build:
        return next(build for build in self.setup.builds if build.variant == variant)
