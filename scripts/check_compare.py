"""Measures the figures in docs/results.md.

python scripts/check_compare.py gate [SIMULATIONS]
python scripts/check_compare.py cost [FORMAT]...
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

import pqbench
from pqbench.stats.inputs import Floats

PROCESSES = 20
SPREAD = 0.02
SAMPLES = 10_000_000
_OPERATIONS = 10

app = typer.Typer(add_completion=False, help=__doc__)


def simulate(shape: tuple[int, int, int], scale: float, rng: np.random.Generator) -> Floats:
    """Ticks by operation, process and sample. Processes differ by SPREAD, and samples by 3%."""
    levels = 25_000 * scale * rng.lognormal(0, SPREAD, (*shape[:2], 1))
    return np.asarray((levels * rng.lognormal(0, 0.03, shape)).round())


def as_csv(values: Floats) -> Iterator[str]:
    yield "operation,process,ticks\n"
    for operation, process in np.ndindex(values.shape[:2]):
        yield "".join(f"op{operation},{process},{v:.0f}\n" for v in values[operation, process])


def as_hyperfine(values: Floats) -> Iterator[str]:
    """Every sample is a process."""
    results = [
        {"command": f"op{at}", "times": (own.ravel() / 3e6).tolist(), "exit_codes": [0] * own.size}
        for at, own in enumerate(values)
    ]
    return json.JSONEncoder(indent=2).iterencode({"results": results})


def as_pyperf(values: Floats) -> Iterator[str]:
    benchmarks = [
        {"metadata": {"name": f"op{at}"}, "runs": [{"values": run} for run in (own / 3e9).tolist()]}
        for at, own in enumerate(values)
    ]
    yield json.dumps({"benchmarks": benchmarks})


def as_supercop(values: Floats) -> Iterator[str]:
    prefix = "20260831 host amd64 20260921 crypto_kem mlkem768/timingleaks"
    for process in range(values.shape[1]):
        yield f"{prefix} implementation crypto_kem/mlkem768/ref -\n"
        for at, own in enumerate(values[:, process]):
            for line in (own.reshape(-1, 25) - 25_000).astype(int).tolist():
                yield f"{prefix} op{at}_cycles - 25000 {''.join(f'{d:+}' for d in line)}\n"


WRITERS: dict[str, Callable[[Floats], Iterable[str]]] = {
    "csv": as_csv,
    "hyperfine": as_hyperfine,
    "pyperf": as_pyperf,
    "supercop": as_supercop,
}


def write(path: Path, pieces: Iterable[str]) -> None:
    with path.open("w") as stream:
        stream.writelines(pieces)


def firing_rate(slowdown: float, simulations: int) -> float:
    """How often the gate at 1% fails a pair of files of one operation."""
    rng, fired = np.random.default_rng(8), 0
    with tempfile.TemporaryDirectory() as folder:
        paths = Path(folder, "old.csv"), Path(folder, "new.csv")
        for _ in range(simulations):
            for path, scale in zip(paths, (1, 1 + slowdown), strict=True):
                write(path, as_csv(simulate((1, PROCESSES, 10), scale, rng)))
            outcome = pqbench.compare(*paths, fail_if_slower=1).gate
            assert outcome and outcome.tested
            fired += not outcome.passed
    return fired / simulations


@app.command()
def gate(simulations: Annotated[int, typer.Argument()] = 1000) -> None:
    print("| The candidate is slower by | The gate fails |\n|---|---|")
    for slowdown in (0, 0.01, 0.05):
        print(f"| {slowdown:.0%} | {firing_rate(slowdown, simulations):.1%} |", flush=True)


@app.command(hidden=True)
def make(form: str, path: Path, seed: int) -> None:
    shape = (_OPERATIONS, PROCESSES, SAMPLES // (2 * _OPERATIONS * PROCESSES))
    write(path, WRITERS[form](simulate(shape, 1, np.random.default_rng(seed))))


@app.command()
def cost(forms: Annotated[list[str] | None, typer.Argument()] = None) -> None:
    print("| Format | Both files | Time | Peak memory |\n|---|---|---|---|")
    for form in forms or WRITERS:
        with tempfile.TemporaryDirectory() as folder:
            paths = [Path(folder, name) for name in ("old", "new")]
            for seed, path in enumerate(paths):
                # Elsewhere, since a child's peak memory starts from its parent's.
                subprocess.run(
                    [sys.executable, __file__, "make", form, path, str(seed)], check=True
                )
            began = time.monotonic()
            command = [sys.executable, "-m", "pqbench", "compare", *map(str, paths), "--json"]
            child = subprocess.Popen(command, stdout=subprocess.DEVNULL)
            _, status, usage = os.wait4(child.pid, 0)
            assert status == 0
            seconds, size = time.monotonic() - began, sum(path.stat().st_size for path in paths)
            peak = usage.ru_maxrss * 1024
            cells = (f"{size / 1e6:.0f} MB", f"{seconds:.1f} s", f"{peak / 1e6:.0f} MB")
            print(f"| {form} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    app()
