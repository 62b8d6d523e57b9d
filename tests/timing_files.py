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


def _each(template, scale, unit=1):
    """The template for three operations, of 40, 50 and 60 µs in ns at a `scale` of 1."""
    times = {"keygen": 40_000, "encaps": 50_000, "decaps": 60_000}
    return "".join(
        template.format(name=name, Name=name.title(), t=t * scale / unit, rate=1e9 / (t * scale))
        for name, t in times.items()
    )


def _hyperfine_2(scale):
    clocks = ({"value": 0.04 * scale * (1 + run / 1000), "unit": "second"} for run in range(6))
    runs = [{"time_wall_clock": clock, "exit_code": 0} for clock in clocks]
    return json.dumps({"schema_version": 2, "results": [{"command": "a", "measurements": runs}]})


def _jmh(scale):
    def result(name, mode, unit, value):
        forks = [[value * (1 + fork / 1000), value] for fork in range(5)]
        metric = {"score": value, "scoreUnit": unit, "rawData": forks}
        known = {"benchmark": f"Alpha.{name}", "mode": mode, "params": {"level": "768"}}
        return known | {"primaryMetric": metric}

    times = [result(name, "avgt", "us/op", 40 * scale) for name in ("keygen", "encaps")]
    return json.dumps([*times, result("decaps", "thrpt", "ops/s", 16_000 / scale)])


def _pytest_benchmark(scale):
    tests = [
        {"name": f"test_{n}", "stats": {"data": [n * 1e-5 * scale + k * 1e-9 for k in range(5)]}}
        for n in (4, 5, 6)
    ]
    return json.dumps({"machine_info": {}, "benchmarks": tests})


def _openssl_speed(s):
    return f"""\
version: 3.5.0
                  keygen    encaps    decaps keygens/s  encaps/s  decaps/s
       ALPHA-1 0.000040s 0.000050s 0.000060s {25e3 / s:.1f} {20e3 / s:.1f} {16e3 / s:.1f}
                       sign    verify    sign/s verify/s
 256 bits ecdsa (p256)   0.0000s   0.0001s  {40e3 / s:.1f}  {13e3 / s:.1f}
                          op      op/s
 253 bits ecdh (X25519)   0.0000s  {27e3 / s:.1f}
 448 bits ecdh (X448)   0.0000s  inf
The 'numbers' are in 1000s of bytes per second processed.
type             16 bytes     64 bytes
hash          {9e4 / s:.2f}k   {3e5 / s:.2f}k
"""


def _pqm4(s):
    def headings(*names):
        return ",".join(f"{n} [cycles] ({what})" for n in names for what in ("min", "mean"))

    return f"""\
Speed Evaluation,,,,,,,
Key Encapsulation Schemes,,,,,,,
Scheme,Implementation,{headings("Key Generation", "Encapsulation", "Decapsulation")}
alpha ({round(10 * s)} executions),plain,{_each("1,{t:.0f},", s)[:-1]}
Signature Schemes,,,,,,,
Scheme,Implementation,{headings("Sign", "Verify")},,
beta (10 executions),plain,1,{4e6 * s:.0f},1,{2e6 * s:.0f},,
Memory Evaluation,,,,,,,
Key Encapsulation Schemes,,,,,,,
Scheme,Implementation,Key Generation [bytes],Encapsulation [bytes],,,,
alpha,plain,3000,4000,,,,
"""


def _criterion(scale):
    change = "                change: [-1.2% +0.1% +1.3%] (p = 0.85 > 0.05)\n"
    line = "alpha/{name}    time:   [1.0000 µs \x1b[1m{t:.3f} µs\x1b[0m 99.000 µs]\n"
    text = _each("Benchmarking alpha/{name}: Analyzing\n" + line + change, scale, 1000)
    return text.replace("alpha/decaps    ", "alpha/a name too long for its column\n        ")


# What each tool prints, for code whose times are scaled by the argument.
OTHER_TOOLS = {
    "hyperfine 2": _hyperfine_2,
    "rates": lambda s: "algo,op,ops_per_sec\n" + _each("Alpha,{name},{rate:.1f}\n", s),
    "column per operation": lambda s: (
        "Algorithm,PublicKeyBytes,KeyGen_ms,Encaps_ms,Decaps_ms,Sign_ms\n"
        f"Alpha,900,{_each('{t:.6f},', s, 1e6)}\nBeta,1800,{_each('{t:.6f},', 2 * s, 1e6)}-\n"
    ),
    "mlkem-native": lambda s: (
        _each("    {name} cycles = {t:.0f}\n", s)
        + "\n           percentile      1     50     99\n"
        + _each("    {name} percentiles:  1  {t:.0f}  99999\n", s)
    ),
    "cargo bench": lambda s: (
        "\nrunning 3 tests\n" + _each("test {name} ... bench:   {t:,.0f} ns/iter (+/- 310)\n", s)
    ),
    "criterion": _criterion,
    "labelled lines": lambda s: "Timings of Alpha\n" + _each("the {name}:    {t:.0f} cycles\n", s),
    "openssl speed": _openssl_speed,
    "pqm4": _pqm4,
    "go": lambda s: (
        "goos: linux\npkg: example.org/alpha\n"
        + _each("Benchmark{Name}-4  \t  20000\t  {t:.0f} ns/op\t  64 B/op\n" * 3, s)
    ),
    "jmh": _jmh,
    "pytest-benchmark": _pytest_benchmark,
}
