"""Small files of timings, in each format."""

import json

import numpy as np

from pqbench.comparison.readers.hints import Hints
from pqbench.comparison.readers.sides import read_side


def save(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    text = content if isinstance(content, str | bytes) else json.dumps(content)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def read(path, **hints):
    """Each series by its name."""
    return {str(series.name): series for series in read_side(path, Hints(**hints)).series}


def processes(time, seed, count=10, spread=0.002):
    rng = np.random.default_rng(seed)
    return time * rng.lognormal(0, spread, (count, 1)) * rng.lognormal(0, 0.002, (count, 6))


def table(path, times, *, seed=0, unit="cycles", **options):
    """`times` has the true time of each operation."""
    rows = [f"operation,process,{unit}"]
    for index, (name, time) in enumerate(times.items()):
        quoted = '"' + name.replace('"', '""') + '"'
        for process, samples in enumerate(processes(time, [seed, index], **options).tolist()):
            rows += [f"{quoted},{process},{value}" for value in samples]
    return save(path, "\n".join(rows) + "\n")


def google(*rows):
    return {"context": {"num_cpus": 4, "caches": [{"size": 2**20}]}, "benchmarks": list(rows)}


def repetition(name, time, **fields):
    row = {"name": name, "run_name": name, "run_type": "iteration", "time_unit": "ns"}
    return row | {"real_time": time, "cpu_time": time / 2} | fields


def aggregate(name, kind, time):
    fields = {"run_type": "aggregate", "aggregate_name": kind, "name": f"{name}_{kind}"}
    return repetition(name, time) | fields


def hyperfine(**commands):
    return {
        "results": [
            {"command": name, "stddev": None, "times": times, "exit_codes": [0] * len(times)}
            for name, times in commands.items()
        ]
    }


PYPERF = {
    "metadata": {"name": "outer", "unit": "second", "cpu_model_name": "Abacus"},
    "benchmarks": [
        {"runs": [{"warmups": [[1, 9.0]]}, {"values": [1.0, 2.0]}, {"values": [3.0]}]},
        {"metadata": {"name": "inner"}, "runs": [{"values": [4.0]}]},
        {"metadata": {"name": "heap"}, "runs": [{"metadata": {"unit": "byte"}, "values": [64]}]},
    ],
}
CRITERION = {"sampling_mode": "Linear", "iters": [2.0, 4.0, 6.0], "times": [20.0, 44.0, 72.0]}
PREFIX = "20260101 box amd64 20260102 crypto_kem toy/timingleaks "
SUPERCOP = "".join(
    f"{PREFIX}{line}\n"
    for line in (
        "try 0a/0b ok 777 8888 3000000000 crypto_kem/toy/ref gcc",
        "implementation crypto_kem/toy/ref -",
        "cpucycles_implementation amd64-tsc",
        "enc_cycles - 102 101 102 140",
        "enc_randombytes - 32 32 32 32",
        "enc_cycles - 100 +5-1+0",
        "implementation crypto_kem/toy/ref -",
        "cpucycles_implementation amd64-tsc",
        "enc_cycles - 103 103 104",
    )
)
PQ_CRYSTALS = """\
Kyber, our fork
  NTT: 
  runs: 1000
  median: 150 cycles/ticks
  average: 161 cycles/ticks
  stddev: 3

keypair
median: 9000 cycles/ticks
average: 9100 cycles/ticks

NTT: 
median: 300 cycles/ticks
average: 310 cycles/ticks
"""  # noqa: W291
LIBOQS = """\
Speed test
Operation | Iterations | Total time (s) | Time (us): mean | pop. stdev | CPU cycles: mean | pop. stdev
--------- | ----------:| --------------:| ---------------:| ----------:| ----------------:| ----------:
Toy-1     |            |                |                 |            |                  |
keypair   |       1000 |          3.000 |           2.000 |      0.100 |             5000 |         70
Toy-2     |            |                |                 |            |                  |
keypair   |       1000 |          3.000 |           4.000 |      0.100 |             9000 |         80
Ended at noon
"""  # noqa: E501
