"""Each suite's handshakes a second, what it loses, and what faster code would give back."""

from typing import Any

import numpy as np
import pandas as pd

from pqbench.analysis.ratios import columns_of, with_holm
from pqbench.analysis.results import Results
from pqbench.experiments.migration.estimates import Seconds, located, one_each, without_baseline
from pqbench.experiments.tls.suites import BASELINE, ENCAPS, KEM_OF_GROUP, SIGN, Suite
from pqbench.records.migration import CLIENT_STEPS, OPENSSL, SERVER_STEPS, SURVEY
from pqbench.records.run import Run
from pqbench.schemes import mldsa
from pqbench.stats.inputs import Floats
from pqbench.stats.ratios import ratio

# Ten segments (RFC 6928), of 1,460 bytes as on Ethernet.
INITIAL_WINDOW = 14_600
# ML-DSA signs at the first attempt a fifth of the time or more, so this quantile is such a call.
_ONE_ATTEMPT = 0.05
_SIDES = {"server": SERVER_STEPS, "client": CLIENT_STEPS}


def analyse(run: Run) -> Results:
    if run.samples.empty:
        return Results.of(run)
    cells, ours = Seconds(run, by_mean=True), "".join(run.setup.plan.variants[:1])
    rows = []
    for found in run.supplements[SURVEY].table.to_dict("records"):
        suite = Suite(found["group"], found["signature"], found["resumed"])
        keys = [(suite.name, OPENSSL, step) for step in (*SERVER_STEPS, *CLIENT_STEPS)]
        if keys[0] not in cells:
            continue
        row: dict[Any, Any] = found | {"handshakes": sum(map(len, cells[keys[0]]))}
        row |= {f"{side}_bytes": int(found[f"{side}_bytes"]) for side in _SIDES}
        row["exceeds_initial_window"] = row["server_bytes"] > INITIAL_WINDOW
        for side in _SIDES:
            row |= located(f"{side}_per_second", one_each(1 / _means(_times(cells, suite, side))))
        estimate = _estimate(cells, suite, ours)
        row |= located("estimated_server_per_second", one_each(1 / estimate))
        row |= {"estimated_with": ours if estimate.size else "", "quiet": keys[0] in cells.quiet}
        row |= _against_baseline(cells, suite, cells.warnings_of(*keys))
        rows.append(row)
    table = pd.DataFrame(rows)
    return Results.of(run, {"suites": with_holm(table, ["variant"])} if rows else {})


def _times(cells: Seconds, suite: Suite, side: str) -> list[Floats]:
    """For each process, that side's seconds in each handshake."""
    first, second = (cells[suite.name, OPENSSL, step] for step in _SIDES[side])
    return [a + b for a, b in zip(first, second, strict=True)]


def _means(processes: list[Floats]) -> Floats:
    return np.array([samples.mean() for samples in processes])


def _one_attempt(processes: list[Floats]) -> Floats:
    return np.array([np.quantile(samples, _ONE_ATTEMPT) for samples in processes])


def _against_baseline(cells: Seconds, suite: Suite, warnings: list[str]) -> dict[str, object]:
    """The server's speed over that with X25519 and ECDSA; for a resumed one, with X25519."""
    baseline = Suite(BASELINE.group, BASELINE.signature, suite.resumed)
    if suite == baseline or (baseline.name, OPENSSL, SERVER_STEPS[0]) not in cells:
        return without_baseline(warnings)
    sides = (one_each(_means(_times(cells, each, "server"))) for each in (baseline, suite))
    return {"baseline": baseline.name} | columns_of(ratio(*sides), warnings)


def _estimate(cells: Seconds, suite: Suite, ours: str) -> Floats:
    """For each process, the server's seconds with our calls in place of OpenSSL's; or nothing."""
    kem = KEM_OF_GROUP.get(suite.group)
    signs = suite.signature in mldsa.PARAMETERS and not suite.resumed
    calls = [(kem, ENCAPS)] if kem else []
    calls += [(suite.signature, SIGN)] if signs else []
    if not calls or any((s, v, op) not in cells for s, op in calls for v in (OPENSSL, ours)):
        return np.empty(0)
    server = _times(cells, suite, "server")
    rest = _means(server)
    if signs:
        # Two means would differ by the luck of their attempts, which can be more than the rest.
        rest = _one_attempt(server) - _one_attempt(cells[suite.signature, OPENSSL, SIGN])
    if kem:
        rest = rest - _means(cells[kem, OPENSSL, ENCAPS])
    if rest.min() <= 0:
        return np.empty(0)
    return sum((_means(cells[scheme, ours, operation]) for scheme, operation in calls), rest)
