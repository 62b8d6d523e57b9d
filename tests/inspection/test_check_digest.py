import hashlib
import runpy
import sys

import numpy as np
from commands import ROOT, run

from pqbench.schemes.mlkem import Q
from pqbench.schemes.mlkem.model import N, decode
from pqbench.schemes.mlkem.secrets import needs_extra_block
from pqbench.variants import VARIANTS

SCRIPT = ROOT / "scripts" / "check_digest.py"


def test_all_variants_give_one_digest(toolchain):
    printed = run([sys.executable, SCRIPT], "--cases", 600, "--scheme", "ML-KEM-512").stdout
    rows = [line.split() for line in printed.splitlines()[1:] if "skipped" not in line]
    assert [row[0] for row in rows] == [name for name in VARIANTS if not toolchain.cannot_run(name)]
    assert len({row[1] for row in rows}) == 1


def test_too_few_cases_fail():
    done = run([sys.executable, SCRIPT], "o3", "--cases", 2, "--scheme", "ML-KEM-512", status=1)
    assert "never needed an extra block" in done.stdout


def test_digests_that_differ_fail(toolchain, monkeypatch):
    faults = runpy.run_path(str(SCRIPT))["faults"]
    monkeypatch.setitem(faults.__globals__, "digest", lambda toolchain, variant, *rest: variant)
    assert "the digests differ" in faults(toolchain, ["o0", "o3"], "ML-KEM-512", 1)


def test_extra_blocks_are_those_of_the_model():
    rhos = [bytes([i]) * 32 for i in range(200)]

    def is_short(seed):
        return (decode(hashlib.shake_128(seed).digest(504), 12) < Q).sum() < N

    expected = [[[is_short(rho + bytes([j, i])) for j in (0, 1)] for i in (0, 1)] for rho in rhos]
    assert np.any(expected)
    assert needs_extra_block(rhos, 2).tolist() == expected
