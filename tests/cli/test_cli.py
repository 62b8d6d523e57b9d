import errno
import shutil
import sys

import pytest
from commands import PQBENCH, measure, pqbench, run

from pqbench.terminal import Progress, clear_errors


def test_measure_prints_the_fixed_json():
    report = measure("o0", "o3", "o3-twin", "--op", "ntt", "--op", "encaps", processes=5)
    rows = report["comparisons"]
    assert report["skipped"] == []
    assert [(row["operation"], row["baseline"], row["candidate"]) for row in rows] == [
        (operation, "o0", candidate)
        for operation in ("ntt", "encaps")
        for candidate in ("o3", "o3-twin")
    ]
    for row in rows:
        assert " ".join(row) == (
            "scheme operation baseline candidate unit baseline_median candidate_median "
            "speedup low high verdict cliffs_delta log10_p processes warnings "
            "baseline_centre candidate_centre baseline_cycles candidate_cycles cycles_source quiet"
        )
        assert (row["scheme"], row["processes"]) == ("ML-KEM-768", 5)
        assert row["low"] <= row["speedup"] <= row["high"]
        assert row["baseline_centre"] / row["candidate_centre"] == pytest.approx(row["speedup"])
        assert row["verdict"] != "untestable"


def test_one_process_is_untestable_and_has_no_interval():
    (row,) = measure("o0", "o3", "--op", "keccak", processes=1)["comparisons"]
    assert (row["verdict"], row["low"]) == ("untestable", None)
    assert row["warnings"]


def test_measure_prints_a_table_with_footnotes():
    output = pqbench("measure", "o0", "o3", "--op", "tomsg", "--processes", 2).stdout
    assert "o3 against o0" in output
    assert "untestable [a" in output


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("measure o3 axv2", "Did you mean 'avx2'"),
        ("measure o3 o0 --op nnt", "Did you mean 'ntt'"),
        ("measure o3 o0 --scheme ML-KEM-513", "Did you mean 'ML-KEM-512'"),
        ("measure o3", "at least two"),
        ("measure o3 o3", "o3-twin"),
        ("check o3-novc", "Did you mean 'o3-novec'"),
        ("run --profile quik", "Did you mean 'quick'"),
    ],
)
def test_bad_input_exits_2(arguments, message, tmp_path):
    done = pqbench(*arguments.split(), status=2, cwd=tmp_path)
    assert message in done.stderr
    assert not done.stdout
    assert not list(tmp_path.iterdir())


def test_without_a_compiler(tmp_path):
    assert "No C compiler" in pqbench("check", status=2, PATH=tmp_path, CC="").stderr
    assert "No C compiler" in pqbench("doctor", status=1, PATH=tmp_path, CC="").stdout


def test_a_cpu_without_avx2_skips_those_variants_alone():
    if not shutil.which("qemu-x86_64"):
        pytest.skip("qemu-user is not installed")
    emulated = ["qemu-x86_64", "-cpu", "Nehalem", *PQBENCH]
    arguments = ("check", "o3", "avx2", "--scheme", "ML-KEM-768")
    # A machine may force a newer core on NumPy's BLAS than the emulated one.
    output = run(emulated, *arguments, OPENBLAS_CORETYPE="Nehalem").stdout
    assert "o3: passed" in output
    assert "avx2: skipped: this CPU lacks AVX, AVX2" in output


def test_a_refused_variant_appears_under_skipped_alone():
    report = measure("o0", "avx2", "o3", "--op", "ntt", PQBENCH_HIDE_FEATURES="avx2")
    assert [row["candidate"] for row in report["comparisons"]] == ["o3"]
    assert [skip["variant"] for skip in report["skipped"]] == ["avx2"]


def test_doctor_reports_the_timer_and_the_noise():
    topics = {line[:13].strip() for line in pqbench("doctor").stdout.splitlines()}
    assert topics >= {"CPU", "Compiler", "Variants", "Timer", "Noise", "PDF"}


def test_a_full_disk_names_the_cure(capsys):
    with pytest.raises(SystemExit, match="2"), clear_errors():
        raise OSError(errno.ENOSPC, "No space left on device", "data/x")
    assert "The disk is full (data/x). Free some space" in capsys.readouterr().err


def test_progress_estimates_the_time_remaining(monkeypatch, capsys):
    clock = iter([0, 30, 60])
    monkeypatch.setattr("time.monotonic", lambda: next(clock))
    progress = Progress(done=5)
    progress.show(6, 10)
    progress.show(7, 10)
    monkeypatch.undo()
    assert capsys.readouterr().err.endswith("7 of 10 processes, 1:30 remaining\n")


def test_help_imports_no_heavy_library():
    script = "import sys, pqbench.cli.main; print({'numpy', 'pandas'} & set(sys.modules))"
    assert run([sys.executable, "-c", script]).stdout == "set()\n"
