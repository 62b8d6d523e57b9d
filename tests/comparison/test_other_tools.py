"""What other tools print, in the layouts that people publish. The numbers are invented."""

import json

import numpy as np
import pytest
from timing_files import OTHER_TOOLS, google, processes, read, repetition, save

import pqbench
from pqbench.errors import InputError

# For each tool: the rows, the processes of a side, and the baseline's first time with its unit.
EXPECTED = {
    "hyperfine 2": (1, 6, 0.04, "s"),
    "rates": (3, 1, 40e-6, "s"),
    "column per operation": (6, 1, 0.04, "ms"),
    "mlkem-native": (3, 1, 40_000, "cycles"),
    "cargo bench": (3, 1, 40_000, "ns"),
    "criterion": (3, 1, 40, "us"),
    "labelled lines": (3, 1, 40_000, "cycles"),
    "openssl speed": (8, 1, 40e-6, "s"),
    "pqm4": (5, 1, 40_000, "cycles"),
    "go": (3, 1, 40_000, "ns"),
    "jmh": (3, 5, 40, "us"),
    "pytest-benchmark": (3, 1, 40e-6, "s"),
}


def sides(folder, tool, change=lambda text: text):
    make = OTHER_TOOLS[tool]
    return save(folder / "old", make(1)), save(folder / "new", change(make(0.8)))


@pytest.mark.parametrize("tool", OTHER_TOOLS)
@pytest.mark.parametrize(
    "saved",
    [str, str.rstrip, lambda text: text.replace("\n", "\r\n").encode("utf-16")],
    ids=["plain", "no last line break", "PowerShell"],
)
def test_each_tool_gives_its_speedup(tmp_path, tool, saved):
    rows = pqbench.compare(*sides(tmp_path, tool, saved)).comparisons
    count, each_side, time, unit = EXPECTED[tool]
    assert list(rows.speedup) == pytest.approx([1.25] * count, rel=1e-3)
    assert set(rows.processes) == {each_side}
    assert set(rows.verdict) == {"faster" if each_side > 1 else "untestable"}
    assert (rows.baseline_centre[0], rows.unit[0]) == (pytest.approx(time, rel=0.01), unit)


@pytest.mark.parametrize(
    ("tool", "names"),
    [
        ("pqm4", ["alpha Key Generation plain", "beta Verify plain"]),
        ("column per operation", ["Alpha KeyGen", "Beta Decaps"]),
        ("criterion", ["alpha/keygen", "alpha/a name too long for its column"]),
        ("openssl speed", ["ALPHA-1 keygen", "256 bits ecdsa (p256) verify", "hash 64 bytes"]),
        ("jmh", ["Alpha.keygen level=768 mode=avgt", "Alpha.decaps level=768 mode=thrpt"]),
    ],
)
def test_a_row_has_the_name_that_the_file_gives(tmp_path, tool, names):
    assert set(names) <= read(save(tmp_path / "t", OTHER_TOOLS[tool](1))).keys()


@pytest.mark.parametrize("tool", sorted(OTHER_TOOLS.keys() - {"hyperfine 2", "jmh"}))
def test_a_folder_of_five_runs_gets_a_verdict(tmp_path, tool):
    for side, scale in (("old", 1), ("new", 1.2)):
        for run in range(5):
            save(tmp_path / side / f"{run}.txt", OTHER_TOOLS[tool](scale * (1 + run / 400)))
    found = pqbench.compare(tmp_path / "old", tmp_path / "new", fail_if_slower=5)
    assert len(found.gate.regressions) == EXPECTED[tool][0]


@pytest.mark.parametrize("tool", ["mlkem-native", "cargo bench", "go", "labelled lines", "rates"])
def test_a_run_cut_anywhere_in_its_last_time_is_not_taken_for_whole(tmp_path, tool):
    for side in ("old", "new"):
        for run in range(6):
            last = save(tmp_path / side / f"{run}.txt", text := OTHER_TOOLS[tool](1 + run / 400))
    digits = {"cargo bench": "60,750", "rates": "16460"}.get(tool, "60750")
    for kept in range(1, len(digits) - 1):
        last.write_text(text[: text.index(digits) + kept])
        try:
            gate = pqbench.compare(tmp_path / "old", tmp_path / "new", fail_if_slower=5).gate
        except InputError as error:
            assert "5.txt: line" in str(error)
        else:
            assert gate.failures


@pytest.mark.parametrize(
    ("tool", "line"),
    [("go", "--- FAIL: BenchmarkDecaps-4"), ("cargo bench", "test decaps ... FAILED")],
)
def test_a_failed_benchmark_fails_the_gate(tmp_path, tool, line):
    found = pqbench.compare(*sides(tmp_path, tool, f"{{}}{line}\n".format), fail_if_slower=5)
    assert [name.lower().strip("-4")[-6:] for name in found.gate.failures] == ["decaps"]


@pytest.mark.parametrize("failing", ["old", "new"])
def test_one_failed_repetition_leaves_the_others(tmp_path, failing):
    for seed, side in enumerate(("old", "new")):
        for run, times in enumerate(processes(100, seed, count=5)):
            rows = [repetition("f", time) for time in np.tile(times, 2).tolist()]
            if (side, run) == (failing, 2):
                rows[7] = repetition("f", 0.0, error_occurred=True, error_message="no key")
            save(tmp_path / side / f"{run}.json", google(*rows))
    found = pqbench.compare(tmp_path / "old", tmp_path / "new", fail_if_slower=5)
    (row,) = found.comparisons.itertuples()
    assert (row.verdict, row.baseline_samples + row.candidate_samples) == ("same", 119)
    assert "no key" in found.skipped[0].reason
    assert found.gate.passed == (failing == "old")


@pytest.mark.parametrize(
    "content",
    [
        "Results\nIt ran well, in 3 tries.\nMore soon\n",
        "<xml>\n<a>1</a>\n</xml>\n",
        json.dumps([{}]),
    ],
)
def test_an_unknown_format_gets_no_advice_on_columns(tmp_path, content):
    with pytest.raises(InputError, match="unknown") as error:
        read(save(tmp_path / "t", content))
    assert "column" not in str(error.value)
