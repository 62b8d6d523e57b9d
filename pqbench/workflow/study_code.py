"""Fetches the code that the published study timed, where cargo is present. `make paper` runs it."""

import shutil

from pqbench.builds import peers
from pqbench.builds.peers.catalogue import PEERS
from pqbench.config import STUDY_PEERS
from pqbench.errors import PqbenchError
from pqbench.terminal import clear_errors, say

_WITHOUT = "The study goes on; the claims that depend on that code will be “not comparable”."


def fetch() -> None:
    """Installs PQClean's builds that are missing. A failure is told, and stops nothing."""
    wanted = [PEERS[name] for name in STUDY_PEERS if not peers.wrong_platform(PEERS[name])]
    if not (missing := [peer for peer in wanted if not peers.installed_manifest(peer)]):
        return
    if not shutil.which("cargo"):
        say(f"PQClean, the code that the published study timed, needs cargo. {_WITHOUT}")
        return
    say("Fetching PQClean, the code that the published study timed, with cargo.")
    try:
        for peer in missing:
            peers.install(peer)
    except PqbenchError as error:
        say(f"PQClean could not be fetched: {error}\n{_WITHOUT}")


if __name__ == "__main__":
    with clear_errors():
        fetch()
