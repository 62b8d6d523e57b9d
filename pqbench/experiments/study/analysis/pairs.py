"""Which variants the study compares with which, and those speedups beside the published ones."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator

import pandas as pd

from pqbench.analysis import published
from pqbench.analysis.cells import Key
from pqbench.analysis.comparisons import between
from pqbench.analysis.families import Family
from pqbench.analysis.results import table
from pqbench.analysis.variants import AVX2, PQCLEAN, Pair, RunVariants
from pqbench.variants import BASELINE, BEST_PORTABLE, UNOPTIMISED, twin_of

# The comparison that the published study is about, on PQClean's code.
PQCLEAN_SIMD: Pair = (PQCLEAN[BASELINE], PQCLEAN[AVX2])
# Ours comes first, so that the speedup is our time over PQClean's.
YARDSTICKS: tuple[Pair, Pair] = ((BASELINE, PQCLEAN[BASELINE]), (AVX2, PQCLEAN[AVX2]))
# The ladder that PQClean can climb too, under our names.
SHARED_STEPS: list[Pair] = [
    ("o3-novec", above) if above == "lto-novec" else (below, above)
    for below, above in itertools.pairwise(PQCLEAN)
]


def yardstick_operations(family: Family) -> dict[Pair, tuple[str, ...]]:
    """What is shown of each of YARDSTICKS. The leagues have the whole calls of the AVX2 code."""
    studied = (*published.ARITHMETIC, "gen_a")
    kernels = studied if family.is_published else family.in_groups("arithmetic", "sampling")
    return dict(zip(YARDSTICKS, (family.main_operations, kernels), strict=True))


def study_pairs(roster: RunVariants, cells: Iterable[Key]) -> list[Pair]:
    """In the order of the variants. Other peers meet the rest in the leagues."""
    wanted = {(step.baseline, step.candidate) for step in roster.steps}
    wanted |= {*roster.scheduling_pairs, *roster.width_pairs, *roster.sha3_pairs, *SHARED_STEPS}
    wanted |= {(UNOPTIMISED, name) for name in roster.own}
    wanted |= {(original, name) for name in roster.twins if (original := twin_of(name))}
    wanted |= {PQCLEAN_SIMD, *YARDSTICKS, *((PQCLEAN[a], PQCLEAN[b]) for a, b in SHARED_STEPS)}
    wanted |= {(PQCLEAN[BASELINE], PQCLEAN[name]) for name in ("lto-novec", "lto")}
    wanted |= {(PQCLEAN[UNOPTIMISED], PQCLEAN[BASELINE])}
    # What is left for hand-written code to gain over the best that a compiler does.
    wanted |= {(BEST_PORTABLE, name) for name in roster.hand_written}
    entrants = defaultdict(set)
    for scheme, operation, variant in cells:
        entrants[scheme, operation].add(variant)
    for present in entrants.values():
        wanted.update(_pairs_of_cell(roster, [name for name in roster.entrants if name in present]))
    return [pair for pair in itertools.permutations(roster.variants, 2) if pair in wanted]


def _pairs_of_cell(roster: RunVariants, entrants: list[str]) -> Iterator[Pair]:
    """The baseline is `o3`, or else the first; and later manifests meet the first one too."""
    manifests = [name for name in entrants if name in roster.manifests]
    ours = [name for name in entrants if name not in roster.peers]
    if not ours:
        return
    baseline = BASELINE if BASELINE in entrants else (entrants if manifests else ours)[0]
    for name in entrants if baseline in manifests else ours:
        if name != UNOPTIMISED or baseline in manifests:
            yield baseline, name
    yield from ((manifests[0], name) for name in manifests[1:])


def replication(comparisons: pd.DataFrame, pair: Pair) -> pd.DataFrame:
    theirs = pd.DataFrame(
        {"scheme": scheme, "operation": operation, "published": figure}
        for operation, figures in published.SPEEDUPS.items()
        for scheme, figure in zip(published.SCHEMES, figures, strict=True)
    )
    both = between(comparisons, pair).merge(theirs, on=["scheme", "operation"])
    return table("replication", both.assign(ratio=both["speedup"] / both["published"]))
