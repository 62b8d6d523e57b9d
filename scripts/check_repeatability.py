"""Measures whether this machine's numbers repeat. docs/results.md has the figures.

python scripts/check_repeatability.py repeats [COUNT [MINUTES]]   # by default 20 over an hour
python scripts/check_repeatability.py chains
python scripts/check_repeatability.py controls [COUNT]
"""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd

from pqbench.analysis.cells import split_cells
from pqbench.analysis.comparisons import compare
from pqbench.analysis.controls import planted
from pqbench.analysis.precision import half_widths, widest_half_width
from pqbench.config import Config
from pqbench.timing.job import TimeOperations
from pqbench.timing.runner import measure_in_memory
from pqbench.timing.toolchain import Toolchain
from pqbench.workflow.comparison import plan_variants

# Each rotation and each XOR takes one cycle, on every x86 core; the probe uses neither.
_CHAIN = r"""
void chain(unsigned long *scratch) {
    unsigned long x = *scratch;
    for (unsigned long left = CYCLES / 20; left; left--) {
        __asm__ volatile(".rept 10\nrol $7, %0\nxor %1, %0\n.endr" : "+r"(x) : "r"(left) : "cc");
    }
    *scratch = x;
}
"""


@contextmanager
def busy_loops(count: int) -> Iterator[None]:
    loops = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(count)]
    try:
        yield
    finally:
        for loop in loops:
            loop.kill()
            loop.wait()


def measure(*arguments: str, loops: int = 0) -> pd.DataFrame:
    """The rows of one `pqbench measure`, beside so many busy loops."""
    command = [sys.executable, "-m", "pqbench", "measure", *arguments, "--json"]
    with busy_loops(loops):
        answer = subprocess.run(command, capture_output=True, check=True).stdout
    return pd.DataFrame(json.loads(answer)["comparisons"]).assign(loops=loops)


def repeats(count: int = 20, minutes: int = 60) -> None:
    """One measurement again and again, every other time beside two busy loops."""
    began, found = time.monotonic(), []
    for index in range(count):
        time.sleep(max(0, began + 60 * minutes * index / (count - 1) - time.monotonic()))
        found.append(measure("o3", "avx2", "--op", "ntt", "--op", "encaps", loops=2 * (index % 2)))
        print(found[-1][["operation", "loops", "speedup", "low", "high", "quiet"]], flush=True)
    for operation, rows in pd.concat(found).groupby("operation"):
        quiet = rows[rows["quiet"]]
        figures = quiet[["speedup", "baseline_cycles", "candidate_cycles"]]
        median = figures.median()
        holds = ((quiet["low"] <= median["speedup"]) & (median["speedup"] <= quiet["high"])).sum()
        warned = rows.loc[~rows["quiet"], "warnings"].map(bool).sum()
        print(f"\n{operation}: {len(quiet)} of {len(rows)} are quiet, and {warned} others warn.")
        print(f"{holds} quiet intervals hold the median.")
        farthest = 100 * (figures / median - 1).abs().max()
        print(pd.DataFrame({"median": median, "farthest from it, %": farthest}).round(2))


def chains() -> None:
    """Code whose cycles are known: alone, and then long enough to be pre-empted."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "chain.c").write_text(_CHAIN)

        def manifest(cycles: int) -> str:
            keys = {"name": f"chain-{cycles}", "sources": ["chain.c"], "cflags": ["-O2"]}
            content = {**keys, "defines": {"CYCLES": cycles}, "functions": {"chain": "chain"}}
            (path := Path(folder, f"{cycles}.yaml")).write_text(json.dumps(content))
            return str(path)

        for first, second, loops in ((100_000, 20_000, 0), (13_000_000, 650_000, 2)):
            row = measure(manifest(first), manifest(second), loops=loops).iloc[0]
            errors = row["baseline_cycles"] / first - 1, row["candidate_cycles"] / second - 1
            print(
                f"Chains of {first:,} and {second:,} cycles beside {loops} busy loops: "
                f"{errors[0]:+.2%} and {errors[1]:+.2%}; {row['speedup']:.2f}× {row['warnings']}"
            )


def controls(count: int = 10) -> None:
    """Twins and the planted slowdown, on ML-KEM-768's whole calls, by the default stopping rule."""
    twins, slowed = [], []
    for _ in range(count):
        plan = plan_variants(["o3", "o3-twin"], [], ["keygen", "encaps", "decaps"], Config()).plan
        task = TimeOperations(single_calls=False, planted=("o3-twin",))
        run = measure_in_memory(Toolchain(), plan, task, widest_half_width)
        twins.append(compare(run, [("o3", "o3-twin")]))
        slowed.append(planted(run, split_cells(run)))
    same, other = pd.concat(twins), pd.concat(slowed)
    narrow = other[other["half_width"] <= 0.005]
    print(
        f"Twins differ in {same['verdict'].isin(['faster', 'slower']).sum()} of {len(same)} rows, "
        f"with a median half-width of {half_widths(same).median():.2%}. The planted slowdown is "
        f"found in {narrow['found'].sum()} of the {len(narrow)} rows that reach 0.5%, and measures "
        f"{other['slowdown'].median():.2%}."
    )


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["repeats", *numbers]:
            repeats(*map(int, numbers))
        case ["chains"]:
            chains()
        case ["controls", *numbers]:
            controls(*map(int, numbers))
        case _:
            sys.exit(__doc__)
