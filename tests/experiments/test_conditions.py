"""Cold caches, fixed inputs and a preceding call. What is flushed is checked, never its speed."""

import ctypes
import random
from types import SimpleNamespace

import numpy as np
import pytest
from commands import pqbench

from pqbench.builds.build import build
from pqbench.experiments.conditions import measuring as conditions
from pqbench.records.provenance import Plan
from pqbench.schemes.calls import Calls, In, InOut
from pqbench.timing.conditions import CONDITIONS, under
from pqbench.timing.library import Library
from pqbench.timing.placement import PlacedCalls
from pqbench.timing.runner import make_setup
from pqbench.timing.sampler import Group

SCHEME = "ML-KEM-768"
POOL = np.arange(3, dtype=np.uint8).reshape(3, 1)
Callback = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.POINTER(ctypes.c_uint8))


def contest_of(function, kind=In):
    placed = PlacedCalls(Calls((kind(POOL),)), random.Random(0))
    address = (
        function if isinstance(function, int) else ctypes.cast(function, ctypes.c_void_p).value
    )
    return Group(SCHEME, "ntt", {"o3": placed}, {"o3": address})


def calls_made(toolchain, condition, kind):
    seen = []
    timed = Callback(lambda byte: seen.append(byte[0]) or 0)
    before = Callback(lambda _: seen.append("before") or 0)
    context = SimpleNamespace(rng=random.Random(0))
    group = under(CONDITIONS[condition], contest_of(timed, kind), context, contest_of(before))
    cell = group.placed["o3"].cell(group.functions["o3"], 1, 0)
    cell.disturb(*group.disturbances.get("o3", ([], None)))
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
    group = contest_of(function, InOut)
    cold = under(CONDITIONS[condition], group, SimpleNamespace(targets=[target]))
    spans = cold.disturbances["o3"][0]

    def flushed(address):
        return any(0 <= address - start < size for start, size in spans)

    assert flushed(function) == code
    assert flushed(group.placed["o3"].cell(function, 1, 0).c.arguments[0])
    assert not flushed(toolchain.harness.nothing)
    contents = b"".join(ctypes.string_at(*span) for span in spans)
    assert np.array([-758, -359, -1517], "<i2").tobytes() in contents


def test_the_supplement_has_every_condition_in_every_process(toolchain):
    schemes, operations = ("ML-KEM-512", SCHEME), ("ntt", "gen_a", "tomsg")
    plan = {"variants": ("o3",), "rounds": 1, "samples_per_round": 1, "seed": 0, "processes": 2}
    plan = Plan(profile="paper", schemes=schemes, operations=operations, **plan)
    setup = make_setup(toolchain, plan, [toolchain.verify("o3", schemes)])
    table = conditions.conditions(toolchain, setup).table
    assert table.groupby(["scheme", "operation"]).size().to_dict() == {
        ("", "read_memory"): 2,
        ("ML-KEM-512", "ntt"): 12,
        (SCHEME, "ntt"): 12,
        (SCHEME, "gen_a"): 10,
    }
    assert set(table[~table["condition"].isin(["warm", "fixed"])]["batch"]) == {1}
    quick = setup.model_copy(update={"plan": plan.model_copy(update={"profile": "quick"})})
    assert "paper or full" in conditions.conditions(toolchain, quick).missing[0].cure


def test_measure_says_under_which_conditions_it_timed():
    options = ("--op", "ntt", "--op", "gen_a", "--processes", 1, "--cold", "--fixed-inputs")
    said = pqbench("measure", "o3", "o3-twin", *options).stdout
    assert all(words in said for words in ("gen_a", "Cold:", "Fixed inputs:"))
