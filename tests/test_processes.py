"""Each way in which a child can end."""

import errno
import os
import signal

import pytest

from pqbench.errors import MachineError
from pqbench.processes import ChildFailed, raise_if_killed, raise_if_starved, run_child


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        ("exit 3", "exit status 3"),
        ("echo no such input >&2; exit 3", "^no such input$"),
        ("echo noise >&2; kill -SEGV $$", "segmentation fault"),
        ("exec sleep 60", "hung"),
    ],
)
def test_a_failure_gives_its_reason(tmp_path, script, reason):
    with pytest.raises(ChildFailed, match=reason):
        run_child(["sh", "-c", script], tmp_path, seconds=1 if reason == "hung" else 60)


def test_only_a_signal_from_outside_is_not_blamed_on_the_code():
    raise_if_killed(-signal.SIGSEGV, "It")
    raise_if_killed(1, "It")
    with pytest.raises(MachineError, match="from outside"):
        raise_if_killed(-signal.SIGKILL, "It")


def test_a_child_that_outlives_the_program_is_not_waited_for(tmp_path):
    try:
        run_child(["sh", "-c", "sleep 600 & echo $! > pid"], tmp_path, seconds=60)
    finally:
        os.kill(int((tmp_path / "pid").read_text()), signal.SIGKILL)


@pytest.mark.parametrize(
    ("said", "code"),
    [
        ("gcc: fatal error: Killed signal terminated program cc1", errno.ENOMEM),
        ("cc1: out of memory allocating 65536 bytes", errno.ENOMEM),
        ("error writing to /tmp/cc1.s: No space left on device", errno.ENOSPC),
    ],
)
def test_a_shortage_is_not_blamed_on_the_code(said, code):
    with pytest.raises(OSError) as raised:
        raise_if_starved(said)
    assert raised.value.errno == code


@pytest.mark.parametrize("quoted", ['  3 | die("out of memory")', 'die("out of memory")\n  ^~~'])
def test_source_that_a_compiler_quotes_is_no_shortage(quoted):
    raise_if_starved(f"a.c:3:1: error: expected ';'\n{quoted}\n")
