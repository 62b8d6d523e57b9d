"""An entry of the cache is whole or absent, and is made once."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from pqbench.builds.cache import entry_path, make_folder, read_record, write_record


@pytest.fixture
def entry(tmp_path, monkeypatch):
    monkeypatch.setenv("PQBENCH_CACHE", str(tmp_path))
    return entry_path("things", "input", 1)


def test_a_folder_is_made_once_however_many_ask(entry):
    filled = []
    with ThreadPoolExecutor(4) as pool:
        found = set(pool.map(lambda _: make_folder(entry, filled.append), range(8)))
    assert (found, len(filled)) == ({entry}, 1)
    assert entry_path("things", "input", 2) != entry


def test_a_failure_leaves_the_earlier_entry_and_nothing_else(entry):
    def fail(folder):
        (folder / "file").write_text("half")
        raise RuntimeError

    make_folder(entry, lambda folder: (folder / "file").write_text("whole"))
    with pytest.raises(RuntimeError):
        make_folder(entry, fail, is_usable=lambda _: False)
    assert [path.read_text() for path in entry.parent.glob("*/file")] == ["whole"]


@pytest.mark.parametrize("damage", ["", '{"a": ', "7"])
def test_a_damaged_record_counts_as_missing(entry, damage):
    write_record(entry, {"a": 1})
    assert read_record(entry) == {"a": 1}
    (file,) = entry.parent.iterdir()
    file.write_text(damage)
    assert read_record(entry) == {}
