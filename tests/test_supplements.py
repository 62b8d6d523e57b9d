import errno
import shutil
from pathlib import Path

import pandas as pd
import pytest

import pqbench
from pqbench.config import Config
from pqbench.errors import DataError, MachineError, Unsupported
from pqbench.experiments.study import measuring
from pqbench.records import folder
from pqbench.records.provenance import Missing
from pqbench.records.supplements import Supplement, write_supplement
from pqbench.timing.runner import Runner

FIXTURE = Path(__file__).parent / "fixtures/format-1"
TABLE = pd.DataFrame({"variant": ["a", "b"], "joules": [0.5, None]})
ABSENT = Missing(what="DRAM", reason="no such zone", cure="Use another CPU.")


@pytest.fixture
def unfinished(tmp_path):
    return shutil.copytree(FIXTURE, tmp_path / "run", ignore=shutil.ignore_patterns(folder.INDEX))


def test_a_run_from_before_supplements_has_none():
    assert pqbench.load(FIXTURE).supplements == {}


def test_supplements_come_back_as_written(unfinished):
    write_supplement(unfinished, "energy", Supplement(TABLE, (ABSENT,), {"zones": ["package"]}))
    write_supplement(unfinished, "empty", Supplement(missing=(ABSENT,)))
    folder.finish(unfinished)
    TABLE.to_parquet(unfinished / "notes.parquet")
    found = pqbench.load(unfinished).supplements
    assert set(found) == {"energy", "empty"}
    pd.testing.assert_frame_equal(found["energy"].table, TABLE)
    assert found["energy"].facts == {"zones": ["package"]}
    assert found["empty"].table.empty
    assert found["empty"].missing == (ABSENT,)


def test_a_changed_supplement_is_refused_by_name(unfinished):
    write_supplement(unfinished, "energy", Supplement(TABLE))
    folder.finish(unfinished)
    (unfinished / "energy.parquet").write_bytes(b"PAR1")
    with pytest.raises(DataError, match=r"energy\.parquet is damaged"):
        pqbench.load(unfinished)


def test_finished_supplements_are_kept_and_a_failure_is_recorded(unfinished, monkeypatch):
    producers = {
        "kept": lambda: Supplement(TABLE.head(1)),
        "broken": lambda: 1 / 0,
        "unstorable": lambda: Supplement(facts={"watts": float("nan")}),
    }
    monkeypatch.setattr(measuring, "SUPPLEMENTS", list(producers))
    monkeypatch.setattr(measuring, "measure_supplement", lambda name, _: producers[name]())
    write_supplement(unfinished, "kept", Supplement(TABLE))
    measuring.add_supplements(Runner(unfinished, Config(), None))
    folder.finish(unfinished)
    found = pqbench.load(unfinished).supplements
    assert len(found["kept"].table) == 2
    assert "ZeroDivisionError" in found["broken"].missing[0].reason
    assert "ValueError" in found["unstorable"].missing[0].reason


@pytest.mark.parametrize("fault", [MachineError(), MemoryError(), OSError(errno.ENOSPC, "full")])
def test_a_fault_of_the_machine_is_not_stored(unfinished, monkeypatch, fault):
    errors = {"impossible": Unsupported("never here"), "starved": fault}

    def fail(name, _):
        raise errors[name]

    monkeypatch.setattr(measuring, "SUPPLEMENTS", list(errors))
    monkeypatch.setattr(measuring, "measure_supplement", fail)
    with pytest.raises(type(fault)):
        measuring.add_supplements(Runner(unfinished, Config(), None))
    assert [path.stem for path in folder.supplement_files(unfinished)] == ["impossible"]
