"""Made-up runs of other machines, and storing them."""

import pyarrow as pa
from synthetic import ARM, TIMER, make_run, plausible_cost

from pqbench.records import folder, store
from pqbench.records.table import SCHEMA

SMALL = {
    "schemes": ("ML-KEM-768",),
    "variants": ("o3", "lto", "avx2", "o3-twin"),
    "operations": ("ntt", "keygen", "encaps"),
    "rounds": 2,
}


def machine_run(*, slowdown=1.0, rate_hz=TIMER.rate_hz, unit="ticks", **options):
    """Every call takes `slowdown` times as long in seconds as by default, whatever the timer."""
    cost = options.pop("cost", plausible_cost)
    timer = TIMER.model_copy(update={"rate_hz": rate_hz, "unit": unit})
    return make_run(**SMALL | options, timer=timer, cost=lambda *cell: cost(*cell) * slowdown)


def arm_run(variants=("o3", "lto", "neon", "o3-twin"), **options):
    builds = {name: {"compiler": "clang 19"} for name in variants}
    return machine_run(variants=variants, platform=ARM, builds=builds, cpu="Some Arm", **options)


def save(run, path, processes=None):
    """With `processes`, only so many of them, and the run is unfinished."""
    folder.write_setup(path, run.setup)
    for process in run.processes[:processes]:
        rows = run.raw[run.raw["process"] == process.index]
        columns = rows.reindex(columns=SCHEMA.names, fill_value=0).to_dict("list")
        store.write_process(path, process, pa.table(columns).cast(SCHEMA))
    if processes is None:
        folder.finish(path)
    return path
