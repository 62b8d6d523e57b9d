"""Made-up counters, energy and conditions with known answers. They never leave a test."""

from dataclasses import replace

import numpy as np
import pandas as pd
from synthetic import plausible_cost

from pqbench.records.supplements import Supplement

# For each cycle.
EVENTS = {"cycles": 1, "instructions": 3, "branches": 0.2, "branch_misses": 1e-3}
EVENTS |= {"l1d_misses": 2e-3, "l1i_misses": 1e-3, "l2_misses": 1e-5, "llc_misses": 0}
WATTS, IDLE_WATTS = {"package": 12, "dram": 0.3}, 20
SLOWDOWNS = {"warm": 1, "fixed": 0.9, "single": 1, "after_call": 1, "cold_data": 1.2, "cold": 1.5}
STREAM_BYTES = 1 << 20


def usual_slowdown(scheme, operation, variant, condition):
    return SLOWDOWNS[condition]


def with_instruments(
    run,
    *,
    events=EVENTS,
    watts=WATTS,
    slowdown=usual_slowdown,
    cost=plausible_cost,
    bandwidth=8,
    spread=0.003,
):
    """`bandwidth` is in bytes a tick."""
    rng = np.random.default_rng(1)
    counters, energy, conditions = [], [], []
    cells = run.raw[["scheme", "operation", "variant"]].drop_duplicates().to_numpy()

    def about(value):
        return value * rng.lognormal(0, spread)

    for process in range(len(run.processes)):
        timed = {"process": process, "samples": 48, "batch": 1, "overhead": 30}
        stream = {"scheme": "", "operation": "read_memory", "variant": "", "condition": "cold_data"}
        conditions.append(timed | stream | {"elapsed": 30 + about(STREAM_BYTES / bandwidth)})
        for scheme, operation, variant in cells:
            if variant not in ("o3", "avx2", "avx512", "neon"):
                continue
            time = cost(scheme, operation, variant)
            cell = {"process": process, "scheme": scheme, "operation": operation}
            cell |= {"variant": variant}
            for event, rate in events.items():
                count = round(about(100 * time * rate) + about(500))
                counters.append(cell | {"event": event, "calls": 100, "count": count})
                counters[-1] |= {"control": 500, "rejected": 0}
            for zone, power in watts.items() if operation in ("keygen", "encaps", "decaps") else ():
                window = {"zone": zone, "calls": 1000, "seconds": 1000 * time / 2.5e9}
                joules = about(power + IDLE_WATTS) * window["seconds"]
                energy.append(cell | window | {"joules": joules, "idle_watts": IDLE_WATTS})
            if variant != "avx512" and operation in ("ntt", "gen_a", "keygen"):
                for name in (c for c in SLOWDOWNS if c != "after_call" or operation == "ntt"):
                    elapsed = 30 + about(time * slowdown(scheme, operation, variant, name))
                    conditions.append(timed | cell | {"condition": name, "elapsed": elapsed})
    supplements = {
        "counters": Supplement(pd.DataFrame(counters)),
        "energy": Supplement(pd.DataFrame(energy)),
        "conditions": Supplement(pd.DataFrame(conditions), facts={"stream_bytes": STREAM_BYTES}),
    }
    return replace(run, supplements={**run.supplements, **supplements})
