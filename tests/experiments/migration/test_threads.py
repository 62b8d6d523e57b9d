"""The threaded harness: its counts, its pinning, and ThreadSanitizer."""

import ctypes
import platform
import subprocess
from pathlib import Path

import numpy as np
import pytest

from pqbench.errors import MachineError, VariantError
from pqbench.experiments.migration import algorithms
from pqbench.experiments.migration.bridge import words
from pqbench.experiments.threads.task import THREAD, ThreadState, run_threads
from pqbench.experiments.threads.topology import Placement, this_machine
from pqbench.resources import CSRC

KEM = algorithms.ml_kem("ML-KEM-512", "o3")


@pytest.mark.parametrize("exchange", [KEM, algorithms.X25519], ids=lambda exchange: exchange.name)
@pytest.mark.parametrize("workload", ["keygen", "encaps", "decaps", "mixed"])
def test_every_thread_works_where_it_was_put(parties, exchange, workload):
    placement = next(p for p in this_machine()[0] if len(p.cpus) == 4)
    states = [ThreadState(parties, exchange, mixed=True) for _ in placement.cpus]
    before = [state.pair.sent.copy() for state in states]
    rows = run_threads(parties.bridge, states, workload, placement, 1e-4)
    assert tuple(row["cpu"] for row in rows) == placement.cpus
    assert all(row["units"] > 0 for row in rows)
    fresh = [not np.array_equal(old, d.pair.sent) for old, d in zip(before, states, strict=True)]
    assert fresh == [workload in ("encaps", "mixed")] * 4


def test_a_unit_longer_than_the_window_counts_in_part(parties):
    """A sleep is never shorter than asked, so these are bounds on any machine."""
    usleep = ctypes.cast(ctypes.CDLL(None).usleep, ctypes.c_void_p).value
    steps = [words(usleep, microseconds, 0, 0, 0) for microseconds in (200_000, 1000)]
    threads = np.zeros(2, THREAD)
    threads["steps"] = [own.ctypes.data for own in steps]
    threads["step_count"] = threads["unit_steps"] = threads["block_units"] = 1
    threads["cpu"] = -1
    parties.bridge.call("run_threads", threads, 2, 50_000_000, 100_000_000)
    slow, quick = threads
    assert 0 <= slow["units"] <= 0.5 < quick["units"] <= 100
    assert slow["quickest_ns"] == 0
    assert quick["quickest_ns"] >= 1e6


def test_a_cpu_that_is_not_ours_is_an_error(parties):
    with pytest.raises(MachineError, match="could not stay on its CPU"):
        run_threads(
            parties.bridge,
            [ThreadState(parties, KEM, False)],
            "decaps",
            Placement("", (9999,), 1),
            1e-4,
        )


def test_a_wrong_secret_on_a_thread_is_an_error(parties):
    state = ThreadState(parties, KEM, False)
    state.pair.ciphertext[0] ^= 1
    with pytest.raises(VariantError, match="disagree"):
        run_threads(parties.bridge, [state], "decaps", Placement("", (-1,), 1), 1e-4)


def test_it_is_clean_under_thread_sanitizer(toolchain, tmp_path):
    recipe, program = toolchain.recipe("o3", "ML-KEM-768"), tmp_path / "threads"
    sources = [*recipe.sources, "migration/party.c", "migration/threads.c"]
    flags = [*recipe.common_flags, "-O1", "-fsanitize=thread", "-pthread", "-Wall", "-Werror"]
    driver = str(Path(__file__).with_name("threads.c"))
    toolchain.compiler.run([*flags, *sources, driver, "-o", str(program)], CSRC)
    # Older runtimes cannot cope with newer kernels' random addresses.
    command = ["setarch", platform.machine(), "-R", program]
    if subprocess.run([*command[:3], "true"], capture_output=True).returncode:
        command = [program]
    clean = subprocess.run(command, capture_output=True, text=True)
    if "FATAL: ThreadSanitizer" in clean.stderr:
        pytest.skip("ThreadSanitizer does not start on this kernel")
    assert (clean.returncode, clean.stdout, clean.stderr) == (0, "agreed\n", "")
    racing = subprocess.run([*command, "share a party"], capture_output=True, text=True)
    assert "data race" in racing.stderr
