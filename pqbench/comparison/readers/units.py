"""Units. Times convert into each other; counts of a counter convert into nothing."""

import re

from pqbench.errors import unknown_name

NANOSECONDS = {"s": 1e9, "ms": 1e6, "us": 1e3, "ns": 1.0, "ps": 1e-3}
UNNAMED = ""
# What a tool prints that does not know which of the two its counter gives.
SOME_COUNTER = "cycles/ticks"
COUNTERS = ("cycles", "ticks")

_WORDS = {
    "s": ("second", "sec"),
    "ms": ("millisecond", "msec", "milli"),
    "us": ("microsecond", "usec", "micro", "μs", "μsec"),
    "ns": ("nanosecond", "nsec", "nano"),
    "ps": ("picosecond",),
    "cycles": ("cycle", "cpucycle"),
    "ticks": ("tick",),
    SOME_COUNTER: (),
}
_SPELLINGS = {unit: unit for unit in _WORDS} | {
    word + plural: unit for unit, words in _WORDS.items() for word in words for plural in ("", "s")
}
# Any of them as a regular expression, with both of Unicode's signs for micro.
UNIT_PATTERN = "|".join(sorted([*_SPELLINGS, "µs", "µsec"], key=len, reverse=True))
_RATES_IN_A_SECOND = {"qps", "fps", "hz"}
_RATES = {"throughput", "bandwidth", "rate", "ipc", *_RATES_IN_A_SECOND}


def unit_named(word: str) -> str | None:
    return _SPELLINGS.get(word.strip().casefold())


def words_of(heading: str) -> list[str]:
    parted = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", heading).replace("/", " per ")
    return re.findall(r"[^\W_]+", parted.casefold())


def unit_in(heading: str) -> str:
    """The unit that a heading names, as in `Time (ms)` and `ns/op`, but not in `calls/s`."""
    words = words_of(heading)
    before_rate = words[: words.index("per")] if "per" in words else words
    return unit_named(heading) or next(filter(None, map(unit_named, before_rate)), UNNAMED)


def is_rate(heading: str) -> bool:
    """Whether more is faster under this heading, as for `items_per_second` and `throughput`."""
    words = words_of(heading)
    return not unit_in(heading) and any(word in _RATES or unit_named(word) for word in words)


def unit_of_inverse(rate: str) -> str:
    """The unit of the time that a rate stands for: seconds for `ops/s`."""
    words = words_of(rate)
    named = next(filter(None, map(unit_named, words)), UNNAMED)
    return named or ("s" if _RATES_IN_A_SECOND.intersection(words) else UNNAMED)


def require_unit(word: str) -> str:
    if unit := unit_named(word):
        return unit
    raise unknown_name("unit", word, _WORDS)


def factor(source: str, target: str) -> float | None:
    """What turns a value in `source` into one in `target`; None if nothing does."""
    if source in NANOSECONDS and target in NANOSECONDS:
        return NANOSECONDS[source] / NANOSECONDS[target]
    return 1.0 if source == target else None


def in_words(unit: str) -> str:
    return {"s": "seconds", UNNAMED: "no named unit"}.get(unit, unit)
