"""From stored experiments to tables, figures and words."""

import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from commands import ROOT

from pqbench import load
from pqbench.errors import DataError
from pqbench.experiments.reporting import analyse, write_figures, write_paper
from pqbench.records.provenance import Skipped
from pqbench.records.supplements import Supplement
from pqbench.report.paper.pdf import compile_pdf
from pqbench.report.tex import missing_tex

FIXTURE = ROOT / "tests/fixtures/format-1-experiments"
STORED = ("classical", "handshake", "threads")
AWKWARD = "=a_b & <i>$x%"


@pytest.fixture(scope="module")
def runs():
    return {name: load(FIXTURE / name) for name in STORED}


def with_times(run, time_of):
    """Each sample takes `time_of(row)` ticks, and 0.1% more in each later process."""
    ticks = np.array([time_of(row) * (1 + row.process / 1e3) for row in run.raw.itertuples()])
    steady = tuple(each.model_copy(update={"timer": run.setup.timer}) for each in run.processes)
    return replace(run, raw=run.raw.assign(batch=1, elapsed=ticks), processes=steady)


def with_trials(run, change):
    changed = {
        name: Supplement(change(each.table)) if name.startswith("trials") else each
        for name, each in run.supplements.items()
    }
    return replace(run, supplements=changed)


def report(runs, folder):
    findings = {name: analyse(name, run) for name, run in runs.items()}
    for name, found in findings.items():
        write_figures(name, found, folder)
    write_paper(findings, folder, folder / "paper")
    return " ".join((folder / "paper/report.html").read_text().split())


def test_a_stored_run_opens_with_its_experiments(tmp_path):
    shutil.copytree(FIXTURE, tmp_path / "run")
    with pytest.raises(DataError, match="holds only experiments"):
        load(tmp_path / "run")
    shutil.copytree(FIXTURE.with_name("format-1"), tmp_path / "run", dirs_exist_ok=True)
    experiments = load(tmp_path / "run").experiments
    assert [len(experiments[name].processes) for name in STORED] == [5, 5, 5]
    (tmp_path / "run/threads/trials-003.parquet").unlink()
    with pytest.raises(DataError, match=r"trials-003\.parquet is missing"):
        load(tmp_path / "run")


@pytest.mark.parametrize(("ticks", "words"), [(4000, "4.00× faster"), (250, "4.00× slower")])
def test_the_words_follow_the_data(runs, tmp_path, ticks, words):
    run = with_times(runs["classical"], lambda row: ticks if row.scheme == "X25519" else 1000)
    text = report({"classical": run}, tmp_path)
    assert f"ML-KEM-512 is {words} than X25519 on the outgoing secret" in text
    table = pd.read_csv(tmp_path / "classical.csv").set_index(["scheme", "operation"])
    assert table.loc["X25519"].loc["encaps", "speedup"] == pytest.approx(ticks / 1000)


def test_rsa_keygen_is_reported_by_its_mean(runs):
    def one_unlucky_key(row):
        return 1e8 * (11 if row.process == 0 else 1) if row.scheme == "RSA-3072" else 1000

    run = with_times(runs["classical"], one_unlucky_key)
    times = analyse("classical", run).table("times").set_index(["scheme", "operation"])
    keygen = times.loc["RSA-3072"].loc["keygen"]
    samples = run.samples.query("scheme == 'RSA-3072' and operation == 'keygen'")["value"]
    assert (keygen["statistic"], keygen["samples"]) == ("mean", len(samples))
    assert keygen["centre"] == pytest.approx(samples.mean())
    assert "keygen" not in times.loc["RSA-7680"].index


def test_each_side_of_a_handshake_sums_its_own_steps(runs):
    ticks = {"client_hello": 1, "server_respond": 20, "client_finish": 300, "server_accept": 4000}
    run = with_times(runs["handshake"], lambda row: ticks.get(row.operation, 50_000))
    suites = analyse("handshake", run).table("suites")
    for side, expected in {"client": 301, "server": 4020, "both": 4321, "core": 50_000}.items():
        in_ticks = run.setup.timer.rate_hz / suites[f"{side}_per_second"]
        assert list(in_ticks) == pytest.approx([expected] * len(suites), rel=0.005)


def test_slowdown_and_throughput_from_known_rates(runs):
    def uneven(trials):
        """With two threads, the first works at a half of the rate of one, the second a quarter."""
        rate = np.where(trials["threads"] == 2, 0.5 / (1 + trials["thread"]), 1)
        trials = trials.assign(units=rate * trials["window_ns"] / 1e6, quickest_ns=1e6 * 1.5**rate)
        alone = trials[(trials["threads"] == 1) & ~trials["control"]]
        return pd.concat([trials, *(alone.assign(units=alone["units"] * f) for f in (0.5, 1.5))])

    crowds = analyse("threads", with_trials(runs["threads"], uneven)).table("crowds")
    row = crowds[crowds["threads"] == 2].iloc[0]
    figures = ["mean_slowdown", "worst_slowdown", "throughput", "throughput_per_core", "per_second"]
    assert list(row[figures]) == pytest.approx([3, 4, 0.75, 0.375, 750])
    assert crowds.query("threads == 1")["throughput"].to_numpy() == pytest.approx(1)
    assert row["min_of_means_worst"] == pytest.approx(1.5**-0.5)


def test_the_balance_of_client_and_server(runs):
    run = with_times(runs["threads"], lambda row: {"keygen": 5, "encaps": 2}.get(row.operation, 3))
    balance = analyse("threads", run).table("balance").iloc[0]
    assert (balance["decaps_ratio"], balance["client_ratio"]) == pytest.approx((1.5, 4))


def test_only_siblings_are_called_smt(runs, tmp_path):
    def on_siblings(trials):
        pairs = trials[trials["threads"] == 2].assign(placement="siblings", smt=True, cores=1)
        return pd.concat([trials, pairs])

    plain = report({"threads": runs["threads"]}, tmp_path / "plain")
    assert "no result here is one of SMT" in plain
    assert "Threads on SMT siblings: no two" in plain
    assert ">oversubscribed<" in plain
    assert ">SMT siblings<" not in plain
    smt = report({"threads": with_trials(runs["threads"], on_siblings)}, tmp_path / "smt")
    assert "With two threads on SMT siblings" in smt
    assert ">SMT siblings<" in smt


def test_a_users_name_stays_text(runs, tmp_path):
    def renamed(run):
        raw = run.raw.assign(scheme=run.raw["scheme"].cat.rename_categories({"Toy-DH": AWKWARD}))
        tables = {
            n: replace(s, table=s.table.replace("Toy-DH", AWKWARD))
            for n, s in run.supplements.items()
        }
        return replace(run, raw=raw, supplements=tables)

    text = report({name: renamed(run) for name, run in runs.items()}, tmp_path)
    assert "=a_b &amp; &lt;i&gt;$x%" in text
    assert "<i>$" not in text
    assert f"'{AWKWARD}" in (tmp_path / "threads.csv").read_text()
    assert missing_tex() or compile_pdf(tmp_path / "paper") is None


def test_a_variant_that_fails_midway_is_left_out(runs, tmp_path):
    def with_failure(run):
        failure = Skipped(variant="toy", reason="it crashed", failed=True)
        *early, last = run.processes
        lost = (run.raw["variant"] == "toy") & (run.raw["process"] == last.index)
        processes = (*early, last.model_copy(update={"failed": (failure,)}))
        return replace(run, raw=run.raw[~lost], processes=processes)

    text = report({name: with_failure(runs[name]) for name in ("classical", "threads")}, tmp_path)
    assert text.count("toy: it crashed") >= 2  # In the section of each experiment.
    assert "Toy-DH" not in text
