"""A new, portable-only family takes one folder of Python, its C, and one line in the registry."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from pqbench.builds.selection import this_platform
from pqbench.resources import ROOT
from pqbench.variants import THIS_ARCHITECTURE, X86_64

SIMD = this_platform().simd
THIS_IS_X86_LINUX = (sys.platform, THIS_ARCHITECTURE) == ("linux", X86_64)
FAMILY = '''
"""A toy family, whose one operation adds a number to each byte."""

from pqbench.schemes.family import Family, Lazy, Operation, Scheme

OPERATIONS = {"shift": Operation("shift", "whole", "add a number to each byte")}
FAMILY = Family(
    name="toy",
    title="Toy",
    schemes=(Scheme("Toy-3", "toy", {"TOY_STEP": 3}, OPERATIONS),),
    workload=Lazy(f"{__name__}.checks:ToyWorkload"),
)
'''
CHECKS = '''
"""The toy family's inputs and correctness check."""

from pqbench.errors import VariantError
from pqbench.schemes.calls import Calls, In, Out
from pqbench.schemes.workload import Finding, Pools


class ToyWorkload:
    def __init__(self, scheme, seed, most):
        self._rows = Pools(seed, most).packed(256)

    def calls(self, operation):
        return Calls((Out(256), In(self._rows)))

    def verify(self, operation, call):
        (output,) = call(operation, self.calls(operation))
        if (output != self._rows + 3).any():
            raise VariantError(f"{operation} gives a wrong answer")
        return Finding()
'''
C = """
#include <stdint.h>

__attribute__((visibility("default"))) void pqb_toy_shift(uint8_t *out, const uint8_t *in) {
    for (int i = 0; i < 256; i++) out[i] = in[i] + TOY_STEP;
}
"""


def add_toy_family(folder):
    """Copies the package and its C into `folder`, and adds the family to the copy."""
    for part in ("pqbench", "csrc"):
        shutil.copytree(ROOT / part, folder / part)
    for name, text in {
        "pqbench/schemes/toy/__init__.py": FAMILY,
        "pqbench/schemes/toy/checks.py": CHECKS,
        "csrc/toy/toy.c": C,
    }.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    registry = folder / "pqbench/registry.py"
    registry.write_text(registry.read_text().replace('"mldsa",\n', '"mldsa",\n    "toy",\n', 1))
    return folder


def run(copy, *arguments, **variables):
    return subprocess.run(
        [sys.executable, "-m", "pqbench", *arguments, "--scheme", "Toy-3"],
        cwd=copy,
        env=os.environ | {"PYTHONPATH": str(copy)} | variables,
        capture_output=True,
        text=True,
    )


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    return add_toy_family(tmp_path_factory.mktemp("with_toy"))


def test_check_passes_the_portable_code_and_skips_simd(copy):
    done = run(copy, "check", "o3", SIMD)
    assert done.returncode == 0, done.stderr
    assert "o3: passed" in done.stdout
    assert f"{SIMD}: skipped" in done.stdout


def test_check_fails_wrong_c(tmp_path):
    copy = add_toy_family(tmp_path)
    (copy / "csrc/toy/toy.c").write_text(C.replace("+ TOY_STEP", "- TOY_STEP"))
    done = run(copy, "check", "o3")
    assert done.returncode == 1
    assert "wrong answer" in done.stdout


def test_measure_gives_a_row_for_the_portable_code_only(copy):
    done = run(copy, "measure", "o0", "o3", SIMD, "--processes", "2", "--json")
    assert done.returncode == 0, done.stderr
    (row,) = json.loads(done.stdout)["comparisons"]
    assert (row["scheme"], row["operation"], row["candidate"]) == ("Toy-3", "shift", "o3")
    assert row["speedup"] > 0


@pytest.mark.skipif(not THIS_IS_X86_LINUX, reason="counting needs qemu here, or cannot be done")
def test_count_gives_a_row_for_the_portable_code_only(copy):
    done = run(copy, "count", "o3", SIMD, "--json", PQBENCH_VALGRIND="none")
    assert done.returncode == 0, done.stderr
    report = json.loads(done.stdout)
    assert [(row["variant"], row["operation"]) for row in report["counts"]] == [("o3", "shift")]
    assert [skip["variant"] for skip in report["skipped"]] == [SIMD]
