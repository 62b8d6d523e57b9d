"""The timed loop, watched from inside the functions that it calls."""

import ctypes
import random

import numpy as np
import pytest

from pqbench.errors import InputError
from pqbench.schemes.calls import Calls, In, InOut
from pqbench.timing.host import choose_cpu, describe_host
from pqbench.timing.placement import PlacedCalls
from pqbench.timing.sampler import shared_batches
from pqbench.timing.timer import choose_timer, step_of


def watcher(action, arity=1):
    function = ctypes.CFUNCTYPE(ctypes.c_int, *[ctypes.c_size_t] * arity)(action)
    return function, ctypes.cast(function, ctypes.c_void_p).value


def sample(toolchain, calls, address, *, batch, count, first_slot=0):
    cell = PlacedCalls(calls, random.Random(0)).cell(address, batch, stack_offset=48)
    elapsed = np.zeros(count, np.uint64)
    return toolchain.harness.sample(cell, first_slot, batch, 0, elapsed), elapsed


POOL = np.arange(3, dtype=np.uint8).reshape(3, 1)


@pytest.mark.parametrize("kind", [In, InOut])
def test_inputs_rotate_and_in_place_calls_never_see_an_output(toolchain, kind):
    seen = []

    def record(pointer):
        assert pointer % 64 == 0
        byte = ctypes.c_uint8.from_address(pointer)
        seen.append(byte.value)
        byte.value += 100 * (kind is InOut)
        return 0

    _kept, address = watcher(record)
    _, elapsed = sample(toolchain, Calls((kind(POOL),)), address, batch=4, count=3, first_slot=1)
    assert seen == [(1 + call) % 3 for call in range(12)]
    assert elapsed.all()


@pytest.mark.parametrize("arity", range(2, 9))
def test_every_argument_arrives(toolchain, arity):
    seen = []
    _kept, address = watcher(lambda *words: seen.append(words[1:]) or 0, arity)
    sample(toolchain, Calls((In(POOL), *range(1, arity))), address, batch=1, count=1)
    assert seen == [tuple(range(1, arity))]


def test_one_error_in_a_batch_is_reported(toolchain):
    results = iter([0, 0, -1, 0])
    _kept, address = watcher(lambda _: next(results))
    assert sample(toolchain, Calls((In(POOL),)), address, batch=2, count=2)[0] != 0


@pytest.mark.parametrize("step", [1, 2, 25.6, 104])
def test_the_timers_step_is_found(step):
    rng = np.random.default_rng(0)
    start = rng.uniform(0, 1e6, 8000)
    end = start + 40 + np.arange(8000) % 400
    elapsed = np.floor(end // step * step) - np.floor(start // step * step)
    assert step_of(elapsed.astype(np.uint64)) == pytest.approx(step, abs=1.5, rel=0.05)


def test_ticks_say_why_they_are_not_cycles(toolchain):
    timer = choose_timer(toolchain.harness)
    toolchain.harness.use_ticks()
    assert (timer.unit == "ticks") == bool(timer.note)
    assert min(timer.rate_hz, timer.step, timer.overhead) > 0


def test_near_ties_share_a_batch_size():
    needed = {"fast": 70, "twin": 66, "medium": 9, "slow": 2, "slower": 1}
    assert shared_batches(needed) == {"fast": 70, "twin": 70, "medium": 9, "slow": 2, "slower": 2}


def fake_sysfs(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text + "\n")
    return root / "system/cpu"


def test_the_host_is_read_from_sysfs_and_unknowns_stay_unknown(toolchain, tmp_path):
    cache = f"system/cpu/cpu{choose_cpu()}/cache/index0"
    files = {f"{cache}/level": "1", f"{cache}/type": "Data", f"{cache}/size": "32K"}
    sysfs = fake_sysfs(tmp_path, files | {"system/cpu/intel_pstate/no_turbo": "0"})
    host = describe_host(toolchain.harness, sysfs)
    assert (host.boost, host.smt, host.governor, host.caches) == (True, None, None, {"L1d": "32K"})


def test_the_cpu_is_allowed_and_no_efficiency_core(monkeypatch, tmp_path):
    monkeypatch.setattr("os.sched_getaffinity", lambda _: {2, 3, 8, 9})
    sysfs = fake_sysfs(tmp_path, {"cpu_atom/cpus": "8-11,14"})
    assert (choose_cpu(None, sysfs), choose_cpu(8, sysfs)) == (3, 8)
    with pytest.raises(InputError, match=r"\[2, 3, 8, 9\]"):
        choose_cpu(0, sysfs)
