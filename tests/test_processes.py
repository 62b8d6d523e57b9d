"""Each way in which a child can end."""

import signal

import pytest

from pqbench.errors import PqbenchError
from pqbench.processes import ChildFailed, raise_if_killed, run_child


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
    with pytest.raises(PqbenchError, match="from outside"):
        raise_if_killed(-signal.SIGKILL, "It")
