"""Other tools' files, and folders of them."""

import gzip
import json

import pytest
from timing_files import (
    CRITERION,
    LIBOQS,
    PQ_CRYSTALS,
    PREFIX,
    PYPERF,
    SUPERCOP,
    aggregate,
    google,
    hyperfine,
    read,
    repetition,
    save,
)

from pqbench.comparison.readers import source
from pqbench.comparison.readers.hints import Hints
from pqbench.comparison.readers.sides import read_side
from pqbench.errors import InputError

GOOGLE = google(
    repetition("f", 10.0),
    repetition("f", 0.012, time_unit="us"),
    aggregate("f", "mean", 11.0),
    aggregate("f", "cv", float("nan")),
    aggregate("g", "mean", 7.0),
    aggregate("g", "median", 6.0),
    {"name": "f_BigO", "run_type": "aggregate", "aggregate_name": "BigO", "big_o": "N"},
    repetition("broken", 0.0, error_occurred=True, error_message="no key"),
    repetition("idle", 0.0, skipped=True),
)
OLD_GOOGLE = google(
    *({"name": n, "real_time": t} for n, t in [("f", 1), ("f", 3), ("f_mean", 2), ("f_stddev", 1)]),
    {"name": "running_mean", "real_time": 5},
)
IN_NS = LIBOQS.replace("CPU cycles", "High-prec time (ns)")
# For each name: the unit, the values, the size of each process, and what summary they are.
CASES = {
    "google": (GOOGLE, {"f": ("ns", [10, 12], [2], ""), "g": ("ns", [6], [1], "median")}),
    "old google": (
        OLD_GOOGLE,
        {"f": ("ns", [1, 3], [2], ""), "running_mean": ("ns", [5], [1], "")},
    ),
    "hyperfine": (hyperfine(a=[0.0, 2.0]), {"a": ("s", [0, 2], [1, 1], "")}),
    "brief hyperfine": ({"results": [{"command": "a", "mean": 2}]}, {"a": ("s", [2], [1], "mean")}),
    "criterion": (CRITERION, {"the unnamed values": ("ns", [10, 11, 12], [3], "")}),
    "old criterion": ([[1, 2], [5, 12]], {"the unnamed values": ("ns", [5, 6], [2], "")}),
    "pyperf": (PYPERF, {"outer": ("s", [1, 2, 3], [2, 1], ""), "inner": ("s", [4], [1], "")}),
    "supercop": (
        SUPERCOP,
        {"toy enc ref": ("ticks", [101, 102, 140, 105, 99, 100, 103, 104], [6, 2], "")},
    ),
    "bare supercop": (
        "open_cycles 59 700\nopen_cycles 59 710\n",
        {"open (59 bytes)": ("cycles/ticks", [700, 710], [2], "median")},
    ),
    "pq-crystals": (
        PQ_CRYSTALS,
        {
            name: ("cycles/ticks", [median], [1], "median")
            for name, median in (("NTT", 150), ("keypair", 9000), ("NTT #2", 300))
        },
    ),
    **{
        f"liboqs in {unit}": (
            text,
            {f"Toy-{n} keypair": (unit, [mean], [1], "mean") for n, mean in ((1, 5000), (2, 9000))},
        )
        for unit, text in (
            ("cycles/ticks", LIBOQS),
            ("ticks", f"Target platform:  x86_64-Linux\n{LIBOQS}"),
            ("cycles", f"Target platform:  aarch64-Linux\n{LIBOQS}"),
            ("ns", IN_NS),
        )
    },
}
SAVERS = {
    "plain": str.encode,
    "gzip": lambda text: gzip.compress(text.encode()),
    "PowerShell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
}


@pytest.mark.parametrize("saver", SAVERS)
@pytest.mark.parametrize("case", CASES)
def test_a_format_is_told_by_its_content(tmp_path, case, saver):
    content, expected = CASES[case]
    text = content if isinstance(content, str) else json.dumps(content, indent=1)
    found = read(save(tmp_path / "misnamed.csv", SAVERS[saver](text)))
    assert expected == {
        name: (each.unit, each.values.tolist(), each.sizes.tolist(), each.summary)
        for name, each in found.items()
    }


def test_what_has_no_times_is_listed(tmp_path):
    omitted = read_side(save(tmp_path / "g", GOOGLE), Hints()).omitted
    assert [(str(o.name), o.failed) for o in omitted] == [("broken", 1), ("idle", 0)]
    (heap,) = read_side(save(tmp_path / "p", PYPERF), Hints()).omitted
    assert (str(heap.name), heap.reason) == ("heap", "is not a timing: its unit is byte")


def test_another_of_googles_fields_can_be_chosen(tmp_path):
    path = save(tmp_path / "g", google(repetition("f", 10.0, CYCLES=33)))
    assert read(path, value_column="cpu_time")["f"].values == [5]
    counted = read(path, value_column="CYCLES")["f"]
    assert (counted.unit, counted.values) == ("cycles", [33])


@pytest.mark.parametrize(
    ("heading", "unit", "time"),
    [
        *[(rate, "s", 0.25) for rate in ("items_per_second", "MB/s", "qps")],
        ("bytes per cycle", "cycles", 0.25),
        ("Throughput", "", 0.25),
        ("ns/op", "ns", 4),
        ("cycles per byte", "cycles", 4),
        ("upper_ns", "ns", 4),
        ("Dauer", "", 4),
    ],
)
def test_a_rate_is_inverted_and_a_time_is_not(tmp_path, heading, unit, time):
    found = read(save(tmp_path / "t", f"op,{heading}\nf,4\n"), value_column=heading)["f"]
    assert (found.unit, found.values.tolist()) == (unit, [time])


def test_a_rate_of_googles_can_be_chosen(tmp_path):
    path = save(tmp_path / "g", google(repetition("f", 10.0, items_per_second=4)))
    assert read(path, value_column="items_per_second")["f"].values == [0.25]


def test_supercops_compilers_are_not_pooled(tmp_path):
    lines = ["implementation crypto_kem/toy/ref -", "compiler {} 1.0", "enc_cycles - 5 5 6"]
    text = "".join(f"{PREFIX}{line}\n".format(cc) for cc in ("gcc", "clang") for line in lines)
    assert list(read(save(tmp_path / "data", text))) == ["toy enc ref gcc", "toy enc ref clang"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (google(repetition("f", float("nan"))), r"benchmarks\[0\]\.real_time: nan is no time"),
        (hyperfine(a=[1, -2]), r"results\[0\]\.times\[1\]: -2 is no time"),
        (hyperfine(a=["1.5"]), "a number has no quotes"),
        ("Running ./bench\n\n" + json.dumps(GOOGLE, indent=1), "line 3: JSON begins here"),
        (hyperfine(a=[1, True]), r"times\[1\]: True is no time"),
        (hyperfine(a=[10**400]), r"times\[0\]: .* is no time"),
        (
            {"benchmarks": [{"runs": [{"values": [1]}, {}, {"values": ["x"]}]}]},
            r"runs\[2\].values\[0",
        ),
        (CRITERION | {"iters": [1, 0, 2]}, r"iters\[1\] counts no iteration"),
        (CRITERION | {"iters": [1]}, "1 counts of iterations and 3 times"),
        (SUPERCOP.replace("+5-1", "+5-101"), "line 6: -1 is no time"),
        (SUPERCOP.replace("140", "14o"), "line 4: '14o' is no time"),
        (PQ_CRYSTALS.replace("9000", "nan"), "line 9: 'nan' is no time"),
        (LIBOQS.replace("9000", "-900"), "line 7: '-900' is no time"),
        ('{"results": [\n{"command": "a"', "line 2: the JSON is broken"),
        ("[" * 100_000, "nested past the limit"),
        ({"other": 1}, "format is unknown"),
        (gzip.compress(b"1\n" * 99)[:-9], "damaged or cut short"),
        (b"PK\x03\x04", "Save its table as CSV"),
        (b"\x7fELF\x02\x01\x01\0\0", "not text"),
        ("", "empty"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_fault_is_named_with_its_place(tmp_path, content, message):
    with pytest.raises(InputError, match=f"times.dat: .*{message}"):
        read(save(tmp_path / "times.dat", content))


def test_a_file_past_the_limit_is_refused(tmp_path, monkeypatch):
    with (tmp_path / "sparse").open("wb") as stream:
        stream.truncate(10**9 + 1)
    with pytest.raises(InputError, match="limit of 1 GB"):
        read(tmp_path / "sparse")
    monkeypatch.setattr(source, "MOST_BYTES", 10_000)
    member = gzip.compress(b"1\n" * 3000)
    assert read(save(tmp_path / "one.gz", member))["the unnamed values"].sizes == [3000]
    with pytest.raises(InputError, match="larger than the limit"):
        read(save(tmp_path / "two.gz", member * 2))


def test_each_file_of_a_folder_is_a_process_and_the_rest_is_listed(tmp_path):
    for number in (10, 9, 1):
        save(tmp_path / f"run{number}.txt", "".join(f"{number}{d}\n" for d in range(5)))
    save(tmp_path / "run10 copy.txt", (tmp_path / "run10.txt").read_text())
    strays = {"README.md": "1\n", "notes.txt": "In cycles\nby me\n", "a.png": b"\x89PNG\0"}
    for name, content in (strays | {"empty": "", "older/run.txt": "5\n", ".hidden": "5\n"}).items():
        save(tmp_path / name, content)
    reading = read_side(tmp_path, Hints())
    assert reading.series[0].values[::5].tolist() == [10, 90, 100]
    assert {str(o.name) for o in reading.omitted} == {*strays, "empty", "older", "run10 copy.txt"}
    save(tmp_path / "run2.txt", "20\nSegmentation fault\n")
    with pytest.raises(InputError, match=r"run2\.txt: line 2"):
        read(tmp_path)


def test_a_folder_converts_times_and_never_counters(tmp_path):
    save(tmp_path / "a", "us\n2\n")
    save(tmp_path / "b", "ms\n3\n")
    assert read(tmp_path)["the unnamed values"].values.tolist() == [2, 3000]
    save(tmp_path / "c", "cycles\n3\n")
    with pytest.raises(InputError, match="in us in one file, and in cycles in another"):
        read(tmp_path)


def test_deep_folders_are_refused(tmp_path):
    tmp_path.joinpath(*"abcdefghij").mkdir(parents=True)
    with pytest.raises(InputError, match="nested past the limit of 8"):
        read(tmp_path)


@pytest.mark.parametrize(("medians", "count"), [((24654, 25871, 30112), 1), ((150, 152), 5)])
def test_equal_summaries_are_copies_unless_chance_explains_them(tmp_path, medians, count):
    text = "".join(f"f{at}:\nmedian: {each} cycles/ticks\n" for at, each in enumerate(medians))
    for run in range(5):
        save(tmp_path / f"{run}", text)
    assert read(tmp_path)["f0"].sizes.size == count
