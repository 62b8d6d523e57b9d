"""Telling repeated runs from different work, by the names of files or the titles of sections."""

import re
from collections import defaultdict
from collections.abc import Iterable

_DATE_OR_HASH = re.compile(
    r"\d{4}-\d\d-\d\d(?:[t_ -]?\d\d(?:[-:._]?\d\d){1,2}z?)?|\d\d:\d\d(?::\d\d)?"
    r"|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|(?<![^\W_])(?=\d*[a-f]+\d)[\da-f]{7,}(?![^\W_])",
    re.I,
)
_NUMBER_OR_LETTER = re.compile(r"(\d{1,30}|(?<![^\W_])[a-z](?![^\W_]))", re.I | re.A)
# What a counter is called, in a name or as the heading of a column.
COUNTER_WORDS = frozenset(
    {"run", "round", "rep", "repeat", "repetition", "trial", "try", "iteration", "iter", "sample"}
    | {"process", "proc", "pid", "job", "seed", "fork", "index", "id", "no", "nr", "seq", "i"}
)
# So many digits are a time or a process id, unless the number is round, as a size is.
_DIGITS_OF_A_STAMP = 5
# From so many runs on, some may have been deleted.
_ENOUGH_FOR_GAPS = 5
_PARAMETER_SETS = ({512, 768, 1024}, {44, 65, 87})


def without_counters(names: Iterable[str]) -> dict[str, str]:
    """Each name less the parts that only count runs, so that those of repeated runs are equal.

    `run1` and `run2` become one, while `kyber512` and `kyber768` stay apart.
    """
    parts = {name: _NUMBER_OR_LETTER.split(_DATE_OR_HASH.sub("", name)) for name in names}
    alike = defaultdict(list)
    for pieces in parts.values():
        alike[tuple(piece.casefold() for piece in pieces[::2])].append(pieces)
    for words, group in alike.items():
        for at in range(1, len(group[0]), 2):
            is_alone = len(words) == 2 and not any(words)
            if _counts({pieces[at] for pieces in group}, words[at // 2], is_alone=is_alone):
                for pieces in group:
                    pieces[at] = ""
    # A file manager numbers all copies but the first: `times`, `times (1)`.
    return {name: re.sub(r"\(\)", "", "".join(p)).strip(" _-.#") for name, p in parts.items()}


def _counts(marks: set[str], before: str, *, is_alone: bool) -> bool:
    """Whether the numbers or letters at one place in several names are a counter."""
    last_word = re.findall(r"[a-z]+", before)[-1:]
    if before.endswith("(") or (last_word and last_word[0] in COUNTER_WORDS):
        return True
    numbers = {int(mark) if mark.isdigit() else ord(mark.lower()) for mark in marks}
    if len(numbers) < 2 or any(numbers <= known for known in _PARAMETER_SETS):
        return False
    span = max(numbers) - min(numbers) + 1
    is_dense = span <= (2 if len(numbers) >= _ENOUGH_FOR_GAPS else 1) * len(numbers)
    are_sizes = all(number % 64 == 0 or number % 100 == 0 for number in numbers)
    are_stamps = all(len(mark) >= _DIGITS_OF_A_STAMP for mark in marks)
    return is_dense or ((are_stamps or is_alone) and not are_sizes)


def parameter_set_in(name: str) -> int | None:
    """The number of the parameter set that a name holds, as `speed768` does."""
    numbers = map(int, re.findall(r"(?<!\d)\d{2,4}(?!\d)", name))
    return next((n for n in numbers if any(n in known for known in _PARAMETER_SETS)), None)
