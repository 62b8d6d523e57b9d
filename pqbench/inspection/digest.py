"""One digest over seeded whole calls, which every build of a scheme must reproduce."""

import hashlib
from collections.abc import Iterator

import numpy as np

from pqbench.locks import share_machine
from pqbench.schemes import family_of
from pqbench.schemes.calls import Array, Caller

_CHUNK = 500
# Enough for two seeds, a message, and two bytes that choose a bit to damage.
_CASE_BYTES = 64 + 32 + 2


def chunks(scheme: str, cases: int) -> Iterator[Array]:
    for first in range(0, cases, _CHUNK):
        length = min(_CHUNK, cases - first) * _CASE_BYTES
        stream = hashlib.shake_128(f"{scheme} {first}".encode()).digest(length)
        yield np.frombuffer(stream, np.uint8).reshape(-1, _CASE_BYTES)


def digest_calls(call: Caller, scheme: str, cases: int) -> str:
    """The hash of a library's answers to that many cases; empty if its family has no digest."""
    answers = family_of(scheme).digest
    if answers is None:
        return ""
    running = hashlib.sha256()
    for chunk in chunks(scheme, cases):
        with share_machine():
            outputs = answers.load()(scheme, call, chunk)
        running.update(np.hstack(outputs).tobytes())
    return running.hexdigest()
