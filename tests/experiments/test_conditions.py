"""Cold caches, fixed inputs and a preceding call. What is flushed is checked, never its speed."""

import ctypes
import random

import numpy as np
import pytest
from commands import pqbench
from workers import begun, runner_of

from pqbench.builds.build import build
from pqbench.experiments.conditions import measuring as conditions
from pqbench.experiments.conditions.task import CONDITIONS
from pqbench.schemes.calls import Calls, In, InOut
from pqbench.timing.conditions import under
from pqbench.timing.library import Library
from pqbench.timing.placement import PlacedCalls
from pqbench.timing.sampler import Benchmark

SCHEME = "ML-KEM-768"
POOL = np.arange(3, dtype=np.uint8).reshape(3, 1)
Callback = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.POINTER(ctypes.c_uint8))


def benchmark_of(function, kind=In):
    placed = PlacedCalls(Calls((kind(POOL),)), random.Random(0))
    address = (
        function if isinstance(function, int) else ctypes.cast(function, ctypes.c_void_p).value
    )
    return Benchmark(SCHEME, "ntt", "o3", address, placed)


def calls_made(toolchain, condition, kind):
    seen = []
    timed = Callback(lambda byte: seen.append(byte[0]) or 0)
    before = Callback(lambda _: seen.append("before") or 0)
    usual, preceding = [benchmark_of(timed, kind)], [benchmark_of(before)]
    (benchmark,) = under(CONDITIONS[condition], usual, [], random.Random(0), preceding)
    cell = benchmark.inputs.cell(benchmark.function, 1, 0)
    cell.disturb(*benchmark.disturbance or ([], None))
    toolchain.harness.sample(cell, 0, 1, 1, np.zeros(2, np.uint64))
    return seen


@pytest.mark.parametrize("kind", [In, InOut])
def test_what_runs_after_one_call_of_warm_up(toolchain, kind):
    assert calls_made(toolchain, "single", kind) == [2, 0, 1]
    assert calls_made(toolchain, "fixed", kind) == [0, 0, 0]
    assert calls_made(toolchain, "after_call", kind) == [2, "before", 0, "before", 1]


@pytest.mark.parametrize(("condition", "code"), [("cold", True), ("cold_data", False)])
def test_the_flush_covers_constants_and_arguments_and_code_only_when_all_is_cold(
    toolchain, condition, code
):
    target = build(toolchain.recipe("o3", SCHEME)).target()
    function = Library(target).functions["ntt"]
    usual = benchmark_of(function, InOut)
    (cold,) = under(CONDITIONS[condition], [usual], [target], random.Random(0))
    spans = cold.disturbance[0]

    def flushed(address):
        return any(0 <= address - start < size for start, size in spans)

    assert flushed(function) == code
    assert flushed(usual.inputs.cell(function, 1, 0).c.arguments[0])
    assert not flushed(toolchain.harness.nothing)
    contents = b"".join(ctypes.string_at(*span) for span in spans)
    assert np.array([-758, -359, -1517], "<i2").tobytes() in contents


def test_the_supplement_has_every_condition_in_every_process(toolchain):
    schemes, operations = ("ML-KEM-512", SCHEME), ("ntt", "gen_a", "tomsg")
    runner = begun(toolchain, "o3", schemes, operations)
    table = conditions.measure(runner).table
    assert table.groupby(["scheme", "operation"]).size().to_dict() == {
        ("", "read_memory"): 2,
        ("ML-KEM-512", "ntt"): 12,
        (SCHEME, "ntt"): 12,
        (SCHEME, "gen_a"): 10,
    }
    assert set(table[~table["condition"].isin(["warm", "fixed"])]["batch"]) == {1}
    quick = runner_of(toolchain, runner.setup, "quick")
    assert "paper or full" in conditions.measure(quick).missing[0].cure


def test_measure_says_under_which_conditions_it_timed():
    options = ("--op", "ntt", "--op", "gen_a", "--processes", 1, "--cold", "--fixed-inputs")
    said = pqbench("measure", "o3", "o3-twin", *options).stdout
    assert all(words in said for words in ("gen_a", "Cold:", "Fixed inputs:"))
