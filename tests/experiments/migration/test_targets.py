"""The three targets of the workflow, as a user runs them."""

import json
import shutil

import pandas as pd
import pytest
from commands import ROOT, SNAKEMAKE, run

from pqbench import load
from pqbench.config import read_config
from pqbench.errors import InputError
from pqbench.experiments.migration.building import build_bridge

pytestmark = pytest.mark.xdist_group("targets")
TARGETS = ("classical", "handshake", "threads")
TINY = f"""
run: it's mine
profile: quick
variants: [o3, {json.dumps(str(ROOT / "examples/toy_kem"))}]
processes: 2
rounds: 2
samples_per_round: 1
"""


def test_without_openssl_the_rest_runs_and_resumes(tmp_path, monkeypatch):
    monkeypatch.setenv("PQBENCH_VALGRIND", "none")
    (tmp_path / "config.yaml").write_text(TINY)
    data, figures = tmp_path / "data/it's mine", tmp_path / "figures/it's mine"
    said = run(SNAKEMAKE, *TARGETS, cwd=tmp_path, PQBENCH_LIBCRYPTO="none").stderr
    assert "Not measured in handshake: all that needs OpenSSL" in said
    assert not (data / "setup.json").exists()
    assert not (figures / "handshake.csv").exists()
    kems = {"ML-KEM-768", "Toy-DH"}
    assert set(pd.read_csv(figures / "threads.csv")["scheme"]) == kems
    assert set(pd.read_csv(figures / "classical.csv")["scheme"]) == kems | {
        *("ML-KEM-512", "ML-KEM-1024")
    }
    page = (tmp_path / "paper/build/it's mine/migration/report.html").read_text()
    assert "No handshake was run" in page
    assert "libssl-dev" in page
    said = run(SNAKEMAKE, *TARGETS, cwd=tmp_path).stderr
    assert "Nothing to be done" in said
    assert "pqbench run handshake --name" in said

    # As if it had been killed between the two files of its second process.
    kept = (data / "threads/process-000.parquet").read_bytes()
    for name in ("run.json", "process-001.parquet"):
        (data / "threads" / name).unlink()
    said = run(SNAKEMAKE, "threads", cwd=tmp_path, PQBENCH_LIBCRYPTO="none").stderr
    assert "1 finished processes are kept" in said
    assert (data / "threads/process-000.parquet").read_bytes() == kept
    assert len(load(data / "threads").processes) == 2


def test_a_study_includes_the_experiments_that_it_names(toolchain, tmp_path):
    if missing := build_bridge(toolchain.compiler)[1]:
        pytest.skip(str(missing))
    settings = "operations: [frommsg]\nexperiments: [Classical, handshake]\n"
    (tmp_path / "config.yaml").write_text(TINY.replace("processes: 2", "processes: 1") + settings)
    run(SNAKEMAKE, cwd=tmp_path)
    experiments = load(tmp_path / "data/it's mine").experiments
    assert list(experiments) == ["classical", "handshake"]
    samples = (
        experiments["classical"].samples.groupby(["scheme", "operation"], observed=True).size()
    )
    assert samples["ML-KEM-768", "seal"] == 2 * 2  # With its twin.
    assert 1 <= samples["RSA-7680", "decaps"] <= 2
    page = (tmp_path / "paper/build/it's mine/migration/report.html").read_text()
    assert "Beside RSA and ECC" in page
    assert "What the model leaves out" in page
    assert "On many threads" not in page


def test_another_machines_run_gains_nothing(tmp_path):
    from pqbench.records import folder

    data = shutil.copytree(ROOT / "tests/fixtures/format-1", tmp_path / "data/old")
    setup = folder.read_setup(data)
    for name in ("setup.json", "run.json"):
        (data / name).unlink()
    host = setup.host.model_copy(update={"cpu": "Zilog Z80"})
    folder.write_setup(data, setup.model_copy(update={"host": host}))
    folder.finish(data)
    said = run(SNAKEMAKE, "threads", "--config", "run=old", cwd=tmp_path, status=2).stderr
    assert "another name or features (Zilog Z80)" in said
    assert not (data / "threads").exists()


@pytest.mark.parametrize(
    ("settings", "included"),
    [
        ({}, TARGETS),
        ({"profile": "quick"}, ()),
        ({"variants": "o3,lto"}, ()),
        ({"experiments": "none"}, ()),
        ({"profile": "quick", "experiments": "threads"}, ("threads",)),
    ],
)
def test_which_experiments_a_study_includes(tmp_path, settings, included):
    assert read_config(tmp_path, settings).included_experiments == included


def test_a_misspelt_experiment(tmp_path):
    with pytest.raises(InputError, match="Did you mean 'threads'"):
        read_config(tmp_path, {"experiments": "thread"})


def test_a_run_that_lists_fewer_features_is_still_this_machines(toolchain, monkeypatch, tmp_path):
    from pqbench.workflow import study

    older = tuple(f for f in toolchain.host.features if f not in ("adx", "pclmulqdq"))
    setup = load(ROOT / "tests/fixtures/format-1").setup
    setup = setup.model_copy(update={"host": toolchain.host.model_copy(update={"features": older})})
    monkeypatch.setattr(study.stored, "is_finished", lambda _: True)
    monkeypatch.setattr(study.stored, "read_setup", lambda _: setup)
    study._require_same_machine(tmp_path, toolchain.host)
    with pytest.raises(study.OtherMachine):
        study._require_same_machine(
            tmp_path, toolchain.host.model_copy(update={"features": ("x",)})
        )
