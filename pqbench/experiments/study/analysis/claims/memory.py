"""The study's two explanations that blame memory."""

import math

import pandas as pd

from pqbench.analysis import published
from pqbench.analysis.results import Results
from pqbench.errors import Unavailable
from pqbench.experiments.conditions.analysis import BLOCKS_PER_ENTRY
from pqbench.experiments.study.analysis.claims.claim import (
    NOT_COMPARABLE,
    REPLICATES,
    UNSUPPORTED,
    Claim,
    Finding,
    decide,
    figure,
    times,
)
from pqbench.schemes.mlkem import PARAMETERS
from pqbench.stats.verdicts import MIN_PROCESSES
from pqbench.variants import BASELINE

_MOST = 0.5


def _memory_bound(results: Results) -> Finding:
    rows = results.bandwidth[results.bandwidth["processes"] >= MIN_PROCESSES]
    if rows.empty:
        return _memory_bound_by_times(results)
    evidence = f"At worst, it would use {rows['share'].max():.0%} of one core's bandwidth."
    if len(cold := _slowdowns(results, "cold_data", operation="gen_a")):
        evidence += f" With its data flushed it takes {times(cold)} as long."
    for source in ("counted", "simulated"):
        if not math.isnan(misses := rows[f"{source}_misses"].max()):
            evidence += f" A call has up to {max(misses, 0):,.1f} {source} last-level misses."
    if rows["counted_share_low"].max() > _MOST:
        return Finding(REPLICATES, evidence)
    if rows["high"].max() < _MOST:
        return Finding(UNSUPPORTED, evidence)
    return Finding(NOT_COMPARABLE, f"{evidence} That neither rules it out nor shows it.")


def _memory_bound_by_times(results: Results) -> Finding:
    centres = results.centres[results.centres["variant"] == BASELINE]
    rows = centres[centres["operation"] == "gen_a"].merge(
        centres[centres["operation"] == "keccak"], on="scheme", suffixes=("", "_keccak")
    )
    rows = rows[rows["scheme"].isin(published.SCHEMES)]
    if rows.empty:
        raise Unavailable("This run did not measure both `gen_a` and `keccak` in `o3`.")
    permutations = [BLOCKS_PER_ENTRY * PARAMETERS[scheme].k ** 2 for scheme in rows["scheme"]]
    share = (rows["centre_keccak"] * permutations / rows["centre"]).min()
    evidence = (
        "The bandwidth was not measured. Permutations of a 200-byte state account for at least "
        f"{share:.0%} of `gen_a`."
    )
    if share > _MOST:
        return Finding(UNSUPPORTED, evidence)
    return Finding(NOT_COMPARABLE, f"{evidence} Timings cannot say what limits the rest.")


def cache_state(results: Results) -> Finding:
    """Whether a whole call before it slows the NTT unequally in the parameter sets."""
    spreads = results.ntt_spreads.set_index(["variant", "condition"]).to_dict("index")
    if (after := spreads.get((BASELINE, "after_call"))) is None:
        raise Unavailable(
            "This run did not time `o3`'s `ntt` after a whole call in two parameter sets."
        )
    if after["processes"] < MIN_PROCESSES:
        raise Unavailable(
            f"This run has fewer than the {MIN_PROCESSES} processes that a test needs."
        )
    slowdowns = _slowdowns(results, "after_call", operation="ntt", variant=BASELINE)
    evidence = (
        f"After a whole call it takes {times(slowdowns)} as long; the sets differ in that by "
        f"{after['spread']:.1%}, and at most {after['widest']:.1%}."
    )
    if cold := spreads.get((BASELINE, "cold")):
        slowest = _slowdowns(results, "cold", operation="ntt", variant=BASELINE).max()
        evidence += f" Cold, it takes up to {figure(slowest)}×, with {cold['spread']:.1%} between"
        evidence += " the sets."
    return decide(
        evidence,
        holds=after["differs"],
        fails=after["widest"] < published.NTT_SPREAD,
        otherwise=UNSUPPORTED,
    )


def _slowdowns(results: Results, condition: str, **wanted: str) -> "pd.Series[float]":
    rows = results.conditions[results.conditions["scheme"].isin(published.SCHEMES)]
    for column, value in (wanted | {"condition": condition}).items():
        rows = rows[rows[column] == value]
    return rows["slowdown"]


MEMORY_BOUND = Claim(
    "memory_bound",
    "The matrix gains little because SHAKE is bound by memory bandwidth.",
    f"Not supported if `gen_a` would use under {_MOST:.0%} of one core's measured bandwidth "
    "with every state and block sent to memory and back; without that measurement, if "
    "permutations in cache "
    f"take over {_MOST:.0%} of its time. Replicates if counted misses use over {_MOST:.0%}.",
    _memory_bound,
)
