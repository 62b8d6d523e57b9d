"""Turning rows of results into words. Only this module says "faster" or "slower" of a row."""

import math
from collections.abc import Iterable

from pqbench.analysis.families import FAMILIES
from pqbench.analysis.ratios import interval_verdict
from pqbench.analysis.variants import FIXED, NATIVE
from pqbench.report.paper.context import Row
from pqbench.report.selection import league_title
from pqbench.report.text import code, interval, listing, percent, significant, span, times

# The prose calls two gains different only when one is this many times the other.
MARKED_RATIO = 1.25

_TOPICS = {
    "arithmetic": "polynomial arithmetic",
    "coding": "rounding and packing",
    "sampling": "sampling",
    "hashing": "a single Keccak permutation",
    "inner": "the inner encryption scheme",
    "kem": "whole {title} calls",
    "whole": "whole {title} calls",
    "prepared": "{title} calls with prepared keys",
    "all": "the {qualifier}operations measured",
}
_PEERS = {NATIVE: "native peer", FIXED: "non-native peer"}
_SMALL_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_DURATIONS = ((1.0, "s"), (1e-3, "ms"), (1e-6, "µs"), (1e-9, "ns"))


def compare(row: Row) -> str:
    """A clause on a row of `overview` or of `comparisons`: "`avx2` is 5.1× faster than `o3`"."""
    return f"{code(row.candidate)} {stands(row)}"


def relative(row: Row) -> str:
    """How a row's `speedup` reads before the name of its baseline: "2.10× faster than"."""
    size = times(row.speedup)
    return {
        "faster": f"{size} faster than",
        "slower": f"{times(1 / row.speedup)} slower than",
        "same": "as fast as",
        "inconclusive": f"not shown to differ ({size}) from",
    }.get(row.verdict, f"at {size} the speed (too few processes for a verdict) of")


def loss(row: Row) -> str:
    """What a row's `speedup` means for a rate: "85% fewer"."""
    change = f"{percent(abs(1 - row.speedup), 0)} {'fewer' if row.speedup < 1 else 'more'}"
    doubts = {"faster": "", "slower": "", "same": ", which is as many"}
    return change + doubts.get(row.verdict, ", which is not shown to be a difference")


def bounded(row: Row, name: str) -> str:
    """The ratio in the column `name`, with its interval."""
    value, low, high = (getattr(row, name + end) for end in ("", "_low", "_high"))
    return times(value) + (f" {interval(low, high)}" if low <= high else "")


def stands(row: Row) -> str:
    """The clause of `compare` without its subject."""
    baseline = code(row.baseline)
    if hasattr(row, "verdict"):
        direction, size = row.verdict, times(row.speedup)
    else:
        direction, size = row.direction, span(row.lowest, row.highest)
    match direction:
        case "faster":
            return f"is {size} faster than {baseline}"
        case "slower":
            return f"is slower than {baseline} ({size} its speed)"
        case "same":
            return f"is as fast as {baseline} ({size})"
        case "mixed":
            return f"runs at {size} the speed of {baseline} ({tally(row)})"
        case "inconclusive":
            return f"is not shown to differ from {baseline} ({size})"
        case _:
            return f"runs at {size} the speed of {baseline} (too few processes for a verdict)"


def gain(row: Row, *, inverse: bool = False) -> str:
    """A group's geometric mean, or one speedup, with the digits that its interval supports."""
    value = (row.geomean if hasattr(row, "geomean") else row.speedup) ** (-1 if inverse else 1)
    return times(value, 3 if value < 2 and row.high < 1.02 * row.low else 2)


def speed(row: Row) -> str:
    """How that figure reads before its baseline: "is 7.3× faster than"."""
    if (row.direction if hasattr(row, "geomean") else row.verdict) == "untestable":
        return f"runs at {gain(row)} the speed (too few processes for a verdict) of"
    match interval_verdict(row.low, row.high):
        case "faster":
            return f"is {gain(row)} faster than"
        case "slower":
            return f"is {gain(row, inverse=True)} slower than"
        case "same":
            return "is as fast as"
    return f"is not shown to differ ({gain(row)}) from"


def versus(row: Row) -> str:
    """The same as a clause: "`avx2` is 7.3× faster than `o3`"."""
    return f"{code(row.candidate)} {speed(row)} {code(row.baseline)}"


def tally(row: Row) -> str:
    """The verdicts of a row of `overview`: "faster in 7 of 9 cells and slower in 2"."""
    verdicts = {
        "faster": row.faster,
        "slower": row.slower,
        "the same": row.same,
        "undecided": row.inconclusive + row.untestable,
    }
    (first, cells), *others = ((word, number) for word, number in verdicts.items() if number)
    rest = (f"{word} in {number}" for word, number in others)
    return listing([f"{first} in {out_of(cells, row.cells, 'cell')}", *rest])


def estimate(row: Row) -> str:
    """A speedup with its interval, where there is one."""
    return times(row.speedup) + _bounds(row)


def mean(row: Row) -> str:
    """The geometric mean of a group of cells, with its interval where there is one."""
    return times(row.geomean) + _bounds(row)


def _bounds(row: Row) -> str:
    return f" {interval(row.low, row.high)}" if row.low <= row.high < math.inf else ""


def standing(row: Row) -> str:
    """A clause on a row of `standing_means`."""
    verdicts = "too few processes for a verdict" if row.direction == "untestable" else tally(row)
    unlike = "" if row.alike else ", although it alone checks its keys"
    speed = f"runs at {mean(row)} the speed of the fastest {_PEERS[row.field]}"
    return f"{code(row.variant)} {speed} ({names(row.rivals.split())}; {verdicts}){unlike}"


def wiping(row: Row) -> str:
    """A sentence on the rivals that wipe their secrets, for a row of `standing_means`; or none."""
    if not (rivals := row.wiping_rivals.split()):
        return ""
    fact = f"{names(rivals)} {'wipe' if rivals[1:] else 'wipes'} secrets"
    if math.isnan(row.wiping_cost):
        return f"{fact}; this run did not measure what that costs."
    cost, rest = percent(row.wiping_cost - 1), times(row.geomean / row.wiping_cost)
    return f"{fact}; that would cost {code(row.variant)} {cost}, and leave {rest}."


def factors(row: Row) -> str:
    """A row of `mechanism_means`: "2.1× fewer instructions, and 1.3× more time for each"."""

    def change(gain: float, better: str, worse: str, same: str) -> str:
        size = times(max(gain, 1 / gain))
        return same if size == times(1) else f"{size} {better if gain > 1 else worse}"

    instructions = change(row.fewer, "fewer", "more", "as many")
    time = change(row.quicker, "less", "more", "as much")
    return f"{instructions} instructions, and {time} time for each"


def shares(fractions: Iterable[float]) -> str:
    """A range of percentages."""
    ordered = sorted(fractions)
    return " to ".join(dict.fromkeys([percent(ordered[0], 0), percent(ordered[-1], 0)]))


def league(row: Row, subject: str = "") -> str:
    """Such as "ML-KEM without key checks", or "ML-DSA"."""
    return league_title(subject or FAMILIES[row.family].title, row.family, row.league)


def caveat(doubts: list[str]) -> str:
    """The reasons to doubt a finding, as the end of its sentence: ", but ...", or nothing."""
    return f", but {listing(doubts)}" if doubts else ""


def gains_more(first: Row | None, second: Row | None) -> bool:
    """Whether one row of `overview` shows a real gain, and one markedly above another row's."""
    if first is None or second is None:
        return False
    gains = first.faster > first.cells / 2 and not second.untestable
    return bool(gains and first.geomean >= MARKED_RATIO * max(second.geomean, 1))


def topic(row: Row) -> str:
    family = FAMILIES[row.family]
    words = _TOPICS.get(row.group, f"the {row.group} operations")
    qualifier = "" if family.is_published else f"{family.title} "
    return words.format(title=family.title, qualifier=qualifier)


def count(number: int, noun: str, nouns: str = "") -> str:
    """Such as "one cell", "three cells" or "1,200 cells"."""
    figure = _SMALL_NUMBERS[number] if number < len(_SMALL_NUMBERS) else f"{number:,}"
    return f"{figure} {noun if number == 1 else nouns or noun + 's'}"


def out_of(part: int, whole: int, noun: str) -> str:
    """Such as "3 of 9 cells", "all 9 cells" or "the only cell"."""
    if part == whole:
        return {1: f"the only {noun}", 2: f"both {noun}s"}.get(whole, f"all {whole:,} {noun}s")
    if part == 0 and whole == 1:
        return f"no {noun}"
    return f"{part:,} of {whole:,} {noun}s" if part else f"none of {count(whole, noun)}"


def names(items: Iterable[str]) -> str:
    """A list of variants or operations, each once."""
    return listing(map(code, dict.fromkeys(items)))


def duration(seconds: float) -> str:
    size, unit = next((step for step in _DURATIONS if seconds >= step[0]), _DURATIONS[-1])
    return f"{significant(seconds / size)}\u00a0{unit}"
