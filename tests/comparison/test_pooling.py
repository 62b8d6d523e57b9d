"""Only repeats are pooled, and a gate never passes on damaged evidence."""

import numpy as np
import pytest
from timing_files import LIBOQS, processes, read, save, table

import pqbench
from pqbench.comparison.readers.counters import without_counters


def compare(folder):
    return pqbench.compare(folder / "old", folder / "new", fail_if_slower=5)


def speedups(found):
    rows = found.comparisons.itertuples()
    return {f"{row.scheme} {row.operation}".strip(): round(row.speedup, 2) for row in rows}


@pytest.mark.parametrize(
    ("names", "kinds"),
    [
        ("run1 run2 run10", 1),
        ("1 7 12", 1),
        ("a b c", 1),
        ("speed1 speed2 speed3", 1),
        ("out_20260105_0930 out_20260106_0931", 1),
        ("t-2026-01-05T09:30:00 t-2026-02-11T10:02:41", 1),
        ("out.48211 out.48377", 1),
        ("ci-3fa9c21 ci-b04d7e8", 1),
        ("times times(1) times(2)", 1),
        ("kyber512 kyber768 kyber1024", 3),
        ("512 768", 2),
        ("dilithium2 dilithium3 dilithium5", 3),
        ("size16 size32 size64 size128 size256", 5),
        ("n10000 n20000", 2),
        ("kyber512_1 kyber512_2 kyber768_1 kyber768_2", 2),
        ("keygen encaps", 2),
    ],
)
def test_names_that_differ_only_by_a_counter_become_one(names, kinds):
    assert len(set(without_counters(names.split()).values())) == kinds


def test_files_that_name_no_operation_are_matched_by_their_names(tmp_path):
    for seed, (side, decaps) in enumerate((("old", 300), ("new", 600))):
        for name, time in {"keygen": 100, "decaps": decaps}.items():
            for run, times in enumerate(processes(time, [seed, time], count=5)):
                text = "".join(f"{at},{each}\n" for at, each in enumerate(times))
                save(tmp_path / side / f"{name}_{run}.csv", f"iteration,time_ms\n{text}")
    found = compare(tmp_path)
    assert speedups(found) == {"decaps": 0.5, "keygen": 1}
    assert found.gate.regressions == ("decaps",)


def test_files_that_name_their_operations_are_repeats_but_for_parameter_sets(tmp_path):
    for at, day in enumerate(("monday", "tuesday")):
        save(tmp_path / "days" / day, f"op,ns\nf,{at + 1}\n")
        save(tmp_path / "sets" / f"speed{512 + 256 * at}.txt", f"op,ns\nf,{at + 1}\n")
    assert read(tmp_path / "days")["f"].sizes.size == 2
    assert list(read(tmp_path / "sets")) == ["512 f", "768 f"]


@pytest.mark.parametrize(("name", "runs"), [("notes.txt", slice(4)), ("summary.txt", slice(2))])
def test_a_summary_of_the_runs_is_no_further_process(tmp_path, name, runs):
    texts = [LIBOQS.replace("5000", f"{5011 + n}").replace("9000", f"{9023 + n}") for n in range(4)]
    for run, text in enumerate(texts):
        save(tmp_path / f"run{run}.txt", text)
    save(tmp_path / name, "".join(texts[runs]))
    assert [each.sizes.size for each in read(tmp_path).values()] == [4, 4]


SECTIONS = {
    "test_speed": "Timings of {}\nkeygen:\nmedian: {} cycles/ticks\naverage: 1 cycles/ticks\n\n",
    "lines": "=== {} ===\nkeygen: {} cycles\nf: 10 cycles\n",
    "table": "{}\nop,cycles\nkeygen,{}\n\n",
    "comment": "# {}\nop,cycles\nkeygen,{}\n",
    "go": "pkg: {}\nBenchmarkF-2 100 {} ns/op\n",
}


@pytest.mark.parametrize("kind", SECTIONS)
def test_sections_are_matched_by_their_titles(tmp_path, kind):
    section = SECTIONS[kind].format
    save(tmp_path / "old", section("Kyber512", 400) + section("Kyber768", 640))
    save(tmp_path / "new", section("Kyber768", 512))
    found = compare(tmp_path)
    assert (found.comparisons.scheme[0], found.comparisons.speedup[0]) == (
        "Kyber768",
        pytest.approx(1.25),
    )
    assert {skip.scheme for skip in found.skipped} == {"Kyber512"}


def test_titles_that_count_runs_part_nothing(tmp_path):
    for side in ("old", "new"):
        for run in range(5):
            save(tmp_path / side / f"{run}", SECTIONS["test_speed"].format(f"run {run}", 900 + run))
    (row,) = compare(tmp_path).comparisons.itertuples()
    assert (row.scheme, row.processes) == ("", 5)


def with_column(path, heading, times, seed):
    """A table whose further column has, for each of its values, the true time in `times`."""
    rows = [
        f"f,{label},{process},{value}"
        for at, (label, time) in enumerate(times.items())
        for process, values in enumerate(processes(time, [seed, at]))
        for value in values
    ]
    save(path, "\n".join([f"operation,{heading},process,ns", *rows, ""]))


@pytest.mark.parametrize("old", [{512: 100, 768: 200}, {512: 200, 768: 200}, {768: 200}])
def test_an_unread_column_whose_times_differ_gives_a_row_for_each_value(tmp_path, old):
    with_column(tmp_path / "old", "level", old, seed=1)
    with_column(tmp_path / "new", "level", {512: old.get(512, 100), 768: 300}, seed=2)
    found = compare(tmp_path)
    assert len(found.comparisons) == len(old) and found.gate.regressions == ("f level=768",)


@pytest.mark.parametrize(
    ("heading", "times"),
    [
        ("iteration", {0: 300, 1: 100}),
        ("Lauf", {1: 300, 2: 100, 3: 100, 4: 100, 5: 100}),
        ("core", {0: 100, 1: 100}),
    ],
)
def test_a_column_of_repeats_parts_nothing(tmp_path, heading, times):
    for seed, side in enumerate(("old", "new")):
        with_column(tmp_path / side, heading, times, seed)
    assert speedups(compare(tmp_path)) == {"f": 1}


def test_a_column_that_names_the_process_parts_nothing(tmp_path):
    for seed, side in enumerate(("old", "new")):
        noisy = enumerate(processes(100, seed, spread=0.1))
        rows = "".join(f"{at},node{seed}{at},{value}\n" for at, values in noisy for value in values)
        save(tmp_path / side, f"process,host,ns\n{rows}")
    assert list(compare(tmp_path).comparisons.processes) == [10]


@pytest.mark.parametrize("side", ["old", "new"])
@pytest.mark.parametrize("row", ["f,10,16", "f,10,16012", "f,10,1601\n", "f,3,0\n", "f,10,1.6e9"])
def test_a_damaged_value_is_named_and_fails_the_gate(tmp_path, side, row):
    for seed, name in enumerate(("old", "new")):
        table(tmp_path / name, {"f": 160_000}, seed=seed)
    save(tmp_path / side, (tmp_path / side).read_text() + row)
    found = compare(tmp_path)
    assert found.gate.failures == ("f",) and speedups(found) == {"f": 1}
    assert "line 62" in " ".join(found.comparisons.warnings[0])


@pytest.mark.parametrize("row", ["f,3,160001", "f,3,99000000\n", "f,3,900000"])
def test_a_slow_sample_or_a_missing_line_break_is_no_damage(tmp_path, row):
    table(tmp_path / "old", {"f": 160_000})
    save(tmp_path / "new", table(tmp_path / "new", {"f": 160_000}, seed=1).read_text() + row)
    assert compare(tmp_path).gate.passed


def test_a_coarse_timer_may_read_zero(tmp_path):
    for side in ("old", "new"):
        rows = "".join(f"{process},{tick}\n" for process in range(6) for tick in (0, *[1, 2] * 4))
        save(tmp_path / side, f"process,ms\n{rows}")
    assert compare(tmp_path).gate.passed


@pytest.mark.parametrize(("empty", "passes"), [(["old", "new"], True), (["new"], False)])
def test_a_file_with_only_a_header_is_listed_and_left_out(tmp_path, empty, passes):
    for seed, side in enumerate(("old", "new")):
        table(tmp_path / side / "alpha.csv", {"alpha": 100}, seed=seed)
        table(tmp_path / side / "beta.csv", {} if side in empty else {"beta": 200})
    found = compare(tmp_path)
    assert speedups(found) == {"alpha": 1} and found.gate.passed == passes
    assert "beta.csv" in [skip.variant for skip in found.skipped]


def test_a_step_between_processes_is_a_warning(tmp_path):
    for seed, (side, later) in enumerate((("old", 1), ("new", 1.3))):
        times = processes(1000, seed) * np.repeat([1, later], 5)[:, None]
        rows = "".join(f"{at},{value}\n" for at, values in enumerate(times) for value in values)
        save(tmp_path / side, f"process,cycles\n{rows}")
    (step,) = [each for each in compare(tmp_path).comparisons.warnings[0] if "steps" in each]
    assert all(word in step for word in ("candidate", "+30.", "process 5 "))


def lines_of(run, **times):
    return "".join(f"{name}: {time * (1 + run / 997):.0f} cycles\n" for name, time in times.items())


@pytest.mark.parametrize(
    "pattern", ["{kind}_{run}.txt", "speed{number}_run{run}.txt", "{run}-{kind}"]
)
def test_runs_of_two_programs_in_one_folder_stay_apart(tmp_path, pattern):
    for side, slowdown in (("old", 1), ("new", 2)):
        for number, (kind, time) in enumerate(
            {"avx": 40_000 * slowdown, "ref": 200_000}.items(), 2
        ):
            for run in range(6):
                name = pattern.format(kind=kind, number=number, run=run)
                save(tmp_path / side / name, lines_of(run, keygen=time))
    found = compare(tmp_path)
    assert sorted(speedups(found).values()) == [0.5, 1]
    assert len(found.gate.regressions) == 1


@pytest.mark.parametrize(
    "last",
    ["", "Segmentation fault\n", "keygen: 40240 cycles\n", "{whole}panic: out of range\n"],
)
def test_a_candidate_that_ended_early_fails_the_gate(tmp_path, last):
    for side in ("old", "new"):
        for run in range(7):
            whole = lines_of(run, keygen=40_000, decaps=60_000)
            path = save(tmp_path / side / f"run{run}.txt", whole)
    assert compare(tmp_path).gate.passed
    path.write_text(last.format(whole=whole))
    assert compare(tmp_path).gate.failures


@pytest.mark.parametrize("row", ["{run},b,0,ok", "{run},b,6{run}0,FAIL"])
def test_work_that_was_not_done_fails_the_gate(tmp_path, row):
    for side, second in (("old", "{run},b,6{run}0,ok"), ("new", row)):
        rows = (f"{run},a,400{run},ok\n{second.format(run=run)}\n" for run in range(6))
        save(tmp_path / side, "process,operation,ns,status\n" + "".join(rows))
    assert compare(tmp_path).gate.failures == ("b",)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "pkg: x/a\nBenchmarkA-8 9 20 ns/op\n"
            "pkg: x/b\nBenchmarkA-8  keys: 3\nmore\n  9  40 ns/op\n",
            {"x/a BenchmarkA-8": [20], "x/b BenchmarkA-8": [40]},
        ),
        (
            "a  time: [1 ns 2 ns 3 ns]\n   change:\n   time: [-1% +0% +1%]\n"
            "b\n  time: [4 ns 5 ns 6 ns]\n",
            {"a": [2], "b": [5]},
        ),
        (
            "keypair cycles:\n700\nkeypair stack usage:\n96\nkeypair cycles:\n702\n",
            {"keypair": [700, 702]},
        ),
    ],
)
def test_a_record_of_several_lines_keeps_its_name(tmp_path, text, expected):
    found = read(save(tmp_path / "out.txt", text))
    assert {name: series.values.tolist() for name, series in found.items()} == expected
