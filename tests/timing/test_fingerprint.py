"""A run's default name changes with the code that can affect a sample, and with no other."""

import os
import shutil
import subprocess
import sys

import pytest

from pqbench.resources import ROOT

NAME = """
from pqbench.records.provenance import Plan
from pqbench.timing.fingerprint import default_name
from pqbench.timing.toolchain import Toolchain

sizes = {"processes": 2, "rounds": 1, "samples_per_round": 1}
plan = Plan(profile="quick", schemes=["ML-KEM-512"], variants=["o3"], seed=1, **sizes)
print(default_name(Toolchain(), plan))
"""
STATEMENT = "\nEDITED = True\n"


@pytest.fixture(scope="module")
def name_after(tmp_path_factory):
    """Gives the name in a copy of the package, with some text added to some of its files."""
    copy = tmp_path_factory.mktemp("copy")
    for part in ("pqbench", "csrc"):
        shutil.copytree(ROOT / part, copy / part)

    def name(edits):
        before = {file: (copy / file).read_text() for file in edits}
        for file, text in edits.items():
            (copy / file).write_text(before[file] + text)
        environment = os.environ | {"PYTHONPATH": str(copy)}
        found = subprocess.check_output([sys.executable, "-c", NAME], cwd=copy, env=environment)
        for file, text in before.items():
            (copy / file).write_text(text)
        return found

    return name


def test_code_that_cannot_affect_a_sample_starts_no_new_run(name_after):
    modules = """builds/drafting/__init__ cli/doctor report/text stats/ratios comparison/report
        experiments/study/figures/times experiments/threads/analysis
        inspection/constant_time/traces"""
    edits = {f"pqbench/{module}.py": STATEMENT for module in modules.split()}
    assert name_after(edits | {"pqbench/timing/sampler.py": "# A comment.\n"}) == name_after({})


def test_a_title_starts_no_new_run(name_after):
    one, other = (
        {"pqbench/experiments/threads/__init__.py": f'TITLE = "{t}"'} for t in ("a b", "c d")
    )
    assert name_after(one) == name_after(other)


@pytest.mark.parametrize(
    "edit",
    [
        {"pqbench/timing/sampler.py": STATEMENT},
        {"pqbench/experiments/conditions/task.py": STATEMENT},
        {"pqbench/records/migration.py": STATEMENT},
        {"csrc/harness/loop.c": "int edited;\n"},
    ],
)
def test_code_that_can_affect_a_sample_starts_a_new_run(name_after, edit):
    assert name_after(edit) != name_after({})
