"""Terminals, pipes and disks that do not serve."""

import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest
from commands import PQBENCH, ROOT, run

from pqbench import terminal
from pqbench.errors import InputError, MachineError
from pqbench.workflow import snakefile
from pqbench.yaml_file import read_yaml


def test_a_closed_pipe_is_no_failed_gate():
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "wb") as pipe:
        done = subprocess.run([*PQBENCH, "--help"], stdout=pipe, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.skipif(not os.access("/dev/full", os.W_OK), reason="there is no /dev/full")
def test_output_to_a_full_disk_is_no_failed_gate():
    with Path("/dev/full").open("wb") as full:
        assert subprocess.run([*PQBENCH, "--help"], stdout=full).returncode == 2


def test_an_ascii_terminal_gets_readable_signs():
    script = (
        "from pqbench.terminal import clear_errors, say\n"
        "with clear_errors(): print('2× ±1 µs ──'); say('δ ≥ 1')"
    )
    done = run([sys.executable, "-c", script], PYTHONIOENCODING="ascii")
    assert (done.stdout, done.stderr) == ("2x +/-1 us --\n", "delta >= 1\n")


def test_a_full_tmpdir_is_named_only_where_it_is_the_cause(monkeypatch):
    monkeypatch.setenv("TMPDIR", "/scratch")
    monkeypatch.setattr(terminal, "_is_nearly_full", lambda folder: True)
    assert "/scratch" in terminal.explain(OSError(errno.ENOSPC, "full"))
    assert "/scratch" not in terminal.explain(OSError(errno.ENOSPC, "full", "data/a"))


def test_a_read_only_folder_is_refused_before_snakemake_starts(tmp_path, monkeypatch):
    def refuse(*_):
        raise OSError(errno.EROFS, "Read-only file system")

    (tmp_path / "data").symlink_to(ROOT / "tests/fixtures")
    monkeypatch.setattr(snakefile, "write_atomically", refuse)
    with pytest.raises(MachineError, match="--dir"):
        snakefile.launch(tmp_path, {"run": "format-2"})


def test_aliases_work_unless_they_multiply(tmp_path):
    path = tmp_path / "m.yaml"
    levels = ["a0: &a0 [x]", *(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]" for n in range(12))]
    path.write_text("\n".join(levels[:2]))
    assert read_yaml(path)["a1"] == [["x"]] * 9
    for text in ("\n".join(levels), "a: &a [*a]"):
        path.write_text(text)
        with pytest.raises(InputError, match="aliases"):
            read_yaml(path)
