"""Marked-up text, and its forms in LaTeX, HTML and Markdown. Only `backticks`, for code, mark up.

The LaTeX needs no package, and is right in both the OT1 and the T1 font encoding.
"""

import html
import math
import re
import unicodedata
from collections.abc import Callable, Iterable

from pylatexenc.latexencode import get_builtin_uni2latex_dict

UNKNOWN = "n/a"
MINUS = "−"

# Stands for a backtick that is part of a user's name, not mark-up.
_LITERAL_BACKTICK = "\u02cb"
_CODE = re.compile(r"`([^`]*)`")
# A bracket matters only where a link's target follows it.
_MARKDOWN = re.compile(r"[\\`*_<>&|~$]|\](?=[(\[])")

# pylatexenc spells these, Greek and the accented letters. Its other spellings need packages or
# fonts that the paper does not load.
_SYMBOLS = "±≤≥≈≠∞‖−–—“”\u00a0ßøØłŁ"
_ACCENTED = re.compile(r"""\\[`'^~"=.](\\i|\w|{\w})|\\[rvcuH]{\w}""")
_SPELLINGS = {
    chr(point): spelling
    for point, spelling in get_builtin_uni2latex_dict().items()
    if chr(point) in _SYMBOLS or "α" <= chr(point) <= "ω" or _ACCENTED.fullmatch(spelling)
}
_MATH = {"×": r"\times", "→": r"\rightarrow", "·": r"\cdot", "†": r"\dagger", "µ": r"\mu"}
_PROSE = (
    # Empty braces keep a macro's name apart from the letters after it.
    {letter: re.sub(r"\\[a-zA-Z]+$", r"\g<0>{}", text) for letter, text in _SPELLINGS.items()}
    | {symbol: rf"\ensuremath{{{command}}}" for symbol, command in _MATH.items()}
    | {special: "\\" + special for special in "&%#_"}
    # Roman fonts lack these, or take them from a bitmap font.
    | {special: rf"\texttt{{\char{ord(special)}}}" for special in '\\{}~^"$'}
    # After \\ or \item, these would begin an argument.
    | {special: f"{{{special}}}" for special in "[]*"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "’": "{'}"}
    | dict.fromkeys(("`", "‘", _LITERAL_BACKTICK), "{`}")
)
_TYPEWRITER = _PROSE | {special: rf"\char{ord(special)}{{}}" for special in '\\{}~^"$_<>|'}
_LIGATURE = re.compile(r"([-,'])(?=\1)")


def literal(text: str) -> str:
    """Marks a user's text as prose in which a backtick means nothing."""
    return text.replace("`", _LITERAL_BACKTICK)


def code(name: str) -> str:
    """Marks any name as code."""
    return f"`{literal(name)}`"


def to_plain(text: str) -> str:
    return _render(text, str, str).replace(_LITERAL_BACKTICK, "`")


def to_html(text: str) -> str:
    marked = _render(text, html.escape, lambda name: f"<code>{html.escape(name)}</code>")
    return marked.replace(_LITERAL_BACKTICK, "`")


def to_markdown(text: str) -> str:
    """One line, which is safe in a table's cell."""

    def prose(words: str) -> str:
        return _MARKDOWN.sub(r"\\\g<0>", words.replace(_LITERAL_BACKTICK, "`"))

    def name(letters: str) -> str:
        awkward = _LITERAL_BACKTICK in letters or "|" in letters
        return f"<code>{prose(letters)}</code>" if awkward else f"`{letters}`"

    return _render(" ".join(text.splitlines()), prose, name)


def to_latex(text: str, *, longest_word: int = 28) -> str:
    """A word of code over `longest_word` may break anywhere, so that it stays on the page."""
    return _render(
        text, lambda prose: _escape(prose, _PROSE), lambda name: _typewriter(name, longest_word)
    )


def _render(text: str, prose: Callable[[str], str], name: Callable[[str], str]) -> str:
    pieces = _CODE.split(text)
    return "".join((name if index % 2 else prose)(piece) for index, piece in enumerate(pieces))


def _typewriter(name: str, longest_word: int) -> str:
    def word(letters: str) -> str:
        if len(letters) <= longest_word:
            return _escape(letters, _TYPEWRITER)
        # Best after a hyphen.
        breaks = (r"\allowbreak{}" if c == "-" else r"\penalty900{}" for c in letters[:-1])
        pieces = zip(letters, [*breaks, ""], strict=True)
        return "".join(_escape(letter, _TYPEWRITER) + after for letter, after in pieces)

    return rf"\texttt{{{' '.join(map(word, name.split(' ')))}}}"


def _escape(text: str, known: dict[str, str]) -> str:
    letters = unicodedata.normalize("NFC", text)
    return _LIGATURE.sub(r"\1{}", "".join(_character(letter, known) for letter in letters))


def _character(letter: str, known: dict[str, str]) -> str:
    if letter in known:
        return known[letter]
    if letter.isspace():
        return " "
    if letter.isascii() and letter.isprintable():
        return letter
    simpler = unicodedata.normalize("NFKD", letter)
    if simpler != letter:
        return "".join(_character(c, known) for c in simpler if not unicodedata.combining(c))
    return f"(U+{ord(letter):04X})"


def listing(items: Iterable[str]) -> str:
    """Such as "a, b and c"."""
    *first, last = items
    return f"{', '.join(first)} and {last}" if first else last


def significant(x: float, digits: int = 3) -> str:
    """1234.5 is "1,230", and 2 is "2.00"."""
    if not math.isfinite(x):
        return UNKNOWN
    if x == 0:
        return "0"
    scientific = f"{x:.{digits - 1}e}"
    decimals = max(0, digits - 1 - int(scientific.partition("e")[2]))
    return f"{float(scientific):,.{decimals}f}".replace("-", MINUS)


def times(x: float, digits: int = 3) -> str:
    """A ratio. From 100 on it has three digits, whatever `digits` says."""
    return f"{significant(x, 3 if x >= 99.5 else digits)}×" if math.isfinite(x) else UNKNOWN


def percent(fraction: float, decimals: int = 1) -> str:
    """0.0123 is "1.2%"."""
    if not math.isfinite(fraction):
        return UNKNOWN
    return f"{100 * fraction:z,.{decimals}f}%".replace("-", MINUS)


def interval(low: float, high: float) -> str:
    """[51.8, 52.9], with a fourth digit if three do not tell the ends apart."""
    if not (math.isfinite(low) and math.isfinite(high)):
        return UNKNOWN
    digits = 4 if significant(low) == significant(high) and low != high else 3
    return f"[{significant(low, digits)}, {significant(high, digits)}]"


def span(lowest: float, highest: float) -> str:
    """A range of ratios, as in "4.70–52.3×"; one ratio if both ends read the same."""
    if significant(lowest) == significant(highest):
        return times(highest)
    return f"{significant(lowest)}–{times(highest)}"
