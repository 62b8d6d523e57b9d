"""Several runs side by side: the analysis, the paper and the command."""

import html
import re
import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from commands import pqbench
from synthetic import ODD_NAMES, plausible_cost
from synthetic_machines import arm_run, machine_run, save

from pqbench.analysis.machines import survey
from pqbench.analysis.machines.machine import open_machine
from pqbench.errors import InputError, Unavailable
from pqbench.records.provenance import Missing, Skipped
from pqbench.report import machines as report
from pqbench.report.tex import missing_tex
from pqbench.workflow.machines import compare_machines


def surveyed(*runs, absent=()):
    return survey([open_machine(r, x, r.name) for r, x in zip(runs, "ABC", strict=False)], absent)


def text_of(path):
    body = path.read_text().partition("<body>")[2]
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", body)).split())


@pytest.fixture
def prose(tmp_path, monkeypatch):
    """Drawing is slow, so only the test of the command draws."""

    def undrawn(found):
        raise Unavailable("not drawn")

    monkeypatch.setattr(report, "FIGURES", dict.fromkeys(report.FIGURES, undrawn))

    def render(found):
        report.write_paper(found, tmp_path, tmp_path)
        return text_of(tmp_path / "report.html")

    return render


def test_ratios_are_of_time_and_not_of_counts():
    # B's timer counts more for each call, and yet B takes half the time.
    found = surveyed(machine_run(), machine_run(slowdown=0.5, rate_hz=10e9, unit="cycles"))
    for rows in (found.same, found.best):
        assert rows["speedup"].to_numpy() == pytest.approx(2, rel=0.02)
        assert set(rows["verdict"]) == {"faster"}
    ntt = found.same.query("operation == 'ntt' and variant == 'o3'").iloc[0]
    true_seconds = plausible_cost("ML-KEM-768", "ntt", "o3") / 2.5e9
    assert ntt["baseline_seconds"] == pytest.approx(true_seconds, rel=0.1)


def test_processes_of_two_runs_are_not_paired():
    # Both runs drift alike by 5%, which pairing would cancel.
    found = surveyed(machine_run(), machine_run(slowdown=1.02))
    assert set(found.same["verdict"]) == {"inconclusive"}
    for rows in (found.same, found.same_means, found.best_means):
        assert (rows["low"] < 1).all() and (rows["high"] > 1).all()


def test_each_process_has_its_own_clock():
    run = machine_run(unit="cycles")
    slow = [p.timer.model_copy(update={"rate_hz": 1.25e9}) for p in run.processes]
    changed = [p.model_copy(update={"timer": t}) for p, t in zip(run.processes, slow, strict=True)]
    found = surveyed(run, replace(run, processes=(*changed[:4], *run.processes[4:])))
    assert found.best["speedup"].to_numpy() == pytest.approx(np.sqrt(0.5))


def test_the_best_is_measured_and_is_ours():
    def cost(scheme, operation, variant):
        gain = {"lto": 100, "pqclean-avx2": 1000}.get(variant, 1)
        return 100 * plausible_cost(scheme, operation, variant) / gain

    other = machine_run(cost=cost, variants=("o3", "lto", "avx2", "pqclean-avx2"))
    best = surveyed(machine_run(), other).best
    assert set(zip(best["baseline_variant"], best["variant"], strict=True)) == {("avx2", "lto")}


def test_another_architecture_has_its_own_ladder_and_gaps():
    skipped = (Skipped(variant="avx512", reason="this CPU lacks it"),)
    found = surveyed(machine_run(skipped=skipped), arm_run(operations=("keygen", "decaps")))
    assert set(found.same["variant"]) == {"o3", "lto"}
    assert list(found.best[["operation", "variant"]].iloc[0]) == ["keygen", "neon"]
    assert list(found.gains["candidate"]) == ["avx2", "neon"]
    assert list(found.gains["cells"]) == [1, 1]
    assert set(found.decomposition.query("machine == 'B'")["candidate"]) == {"lto", "neon"}
    reasons = found.gaps.set_index(["machine", "name"])["reason"]
    assert set(reasons["A"].index) == {"decaps", "neon", "avx512"}
    assert set(reasons["B"].index) == {"ntt", "encaps", "avx2"}
    assert reasons["A", "avx512"] == "this CPU lacks it"
    assert "for x86-64" in reasons["B", "avx2"]
    assert {"architecture", "compiler"} <= set(found.differences["property"])


def test_swapping_the_runs_reverses_the_paper(prose):
    slow, fast = machine_run(slowdown=2), machine_run(builds={"lto": {"source_sha256": "ab" * 32}})
    forwards, backwards = prose(surveyed(slow, fast)), prose(surveyed(fast, slow))
    assert re.search(r"B runs ML-KEM at (1\.99|2\.0\d)× .{20,45}\(faster in both cells", forwards)
    assert re.search(r"B runs ML-KEM at 0\.(49|50)\d× .{20,45}\(slower in both cells", backwards)
    assert "source of lto" in forwards and "Builds on B differ in source" in forwards
    assert "A and B give the same name" in forwards


def test_too_few_processes_give_no_verdict(prose):
    found = surveyed(machine_run(), machine_run(slowdown=3, processes=1))
    assert set(found.best["verdict"]) == {"untestable"}
    assert "too few processes for a verdict" in prose(found)


def test_runs_with_nothing_in_common_still_have_a_paper(prose):
    other = machine_run(schemes=("ML-DSA-65",), operations=("verify",), variants=("mine",))
    words = prose(surveyed(machine_run(), other))
    assert "there is no ratio between machines" in words
    assert "BschemeML-KEM-768" in words


def test_a_lone_machine_names_those_that_are_missing(prose):
    words = prose(
        surveyed(machine_run(), absent=[Missing(what="arm", reason="job 7 <b>failed</b>")])
    )
    assert "The results of arm are missing" in words
    assert "arm: job 7 <b>failed</b>." in words


def test_the_command_needs_no_compiler_and_keeps_names_as_text(tmp_path):
    odd = {"variants": ("o3", "lto", ODD_NAMES[2]), "cpu": ODD_NAMES[1]}
    first = save(machine_run(**odd), tmp_path / "x" / ODD_NAMES[0])
    second = save(machine_run(slowdown=2, **odd), tmp_path / "y" / ODD_NAMES[0], processes=6)
    out = tmp_path / "user's out"
    save(arm_run(), out / "data" / "arm")
    done = pqbench("machines", first, second, "arm", "--dir", out, "--name", "007", CC="/none")
    assert "unpaired" in done.stderr and "slower" in done.stdout
    words = text_of(out / "paper/build/007/report.html")
    assert f"x/{ODD_NAMES[0]}" in words and f"y/{ODD_NAMES[0]}" in words and ODD_NAMES[1] in words
    assert "The run of B is unfinished: it has 6 of 8 processes" in words
    assert missing_tex() or (out / "paper/build/007/paper.pdf").exists()
    assert set(pd.read_csv(out / "figures/007/decomposition.csv")["machine"]) == set("ABC")
    assert f"'{ODD_NAMES[2]}" in set(pd.read_csv(out / "figures/007/same_variant.csv")["variant"])


@pytest.mark.parametrize(
    ("runs", "name", "message"),
    [
        (["one"], "both", "Give 2 to 26 runs"),
        (["one", "nowhere"], "both", "not a stored run"),
        (["one", "copy"], "both", "the same run"),
        (["one", "begun"], "both", "no samples"),
        (["one", "begun"], "one", "name of a run"),
        (["one", "begun"], "../up", "cannot name"),
        (["one", "begun"], "", "cannot name"),
    ],
)
def test_bad_input_is_refused_and_writes_nothing(tmp_path, runs, name, message):
    run = machine_run(processes=1)
    shutil.copytree(save(run, tmp_path / "data/one"), tmp_path / "data/copy")
    save(run, tmp_path / "data/begun", processes=0)
    with pytest.raises(InputError, match=message):
        compare_machines(runs, name, tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["data"]
