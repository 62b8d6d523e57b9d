"""Parting a file that holds several tables, each under a title or a header of its own."""

import re
from dataclasses import dataclass, replace

from pqbench.comparison.readers.counters import without_counters
from pqbench.comparison.readers.hints import Hints
from pqbench.comparison.readers.table_columns import time_columns
from pqbench.comparison.readers.table_header import Header, make_header, split_line
from pqbench.errors import InputError

_MOST_SECTIONS = 1000
_LONGEST_TITLE = 5


@dataclass(frozen=True)
class Section:
    # With empty lines in place of all that comes before it, so that its lines keep their numbers.
    text: str
    # None: it has no column of times.
    header: Header | None
    title: str = ""
    # What to call it in a message.
    place: str = ""


def find_sections(text: str, header: Header, hints: Hints) -> list[Section]:
    """The tables of a file. A header that only comes again, as in joined files, begins none."""
    if header.cells == [""]:
        return [Section(text, header)]
    first = text.split("\n", header.lines)[header.lines - 1]
    # With a column for each operation, a signature's table has other headings than a KEM's.
    is_wide = header.times[0].operation and header.times[0].index and header.cells[0]
    start = first[: first.index(header.delimiter) + 1] if is_wide else f"{first}\n"
    starts = [found.start() for found in re.finditer(f"\n{re.escape(start)}", f"\n{text}")]
    if not starts:
        return [Section(text, header)]
    headings = [text[at : text.find("\n", at)] for at in starts]
    above = [_title_above(text, at, header) for at in starts]
    titles = without_counters(title for title, _ in above)
    if len(set(headings)) == 1 and len({titles[title] for title, _ in above if title}) < 2:
        return [Section(text, header, above[0][0] if len(starts) == 1 else "")]
    if len(starts) > _MOST_SECTIONS:
        raise InputError(
            f"it has more than the limit of {_MOST_SECTIONS:,} tables. Join them into one, with "
            "a column that names the scheme."
        )
    ends = [*(begins for _, begins in above[1:]), len(text)]
    sections = []
    for at, end, heading, (title, _) in zip(starts, ends, headings, above, strict=True):
        line, cells = text.count("\n", 0, at) + 1, split_line(heading, header.delimiter)
        section = Section(
            "\n" * (line - 1) + text[at:end], None, title, f"the table in line {line}"
        )
        if time_columns(cells, hints):
            section = replace(section, header=make_header(line, header.delimiter, cells, hints))
        sections.append(section)
    return sections


def _title_above(text: str, start: int, header: Header) -> tuple[str, int]:
    """The line of words nearest above a header, and where all such lines begin."""
    title = ""
    for _ in range(_LONGEST_TITLE):
        previous = text.rfind("\n", 0, max(start - 1, 0)) + 1
        line = text[previous:start].strip(f'\n "{header.delimiter}')
        is_row = header.delimiter in line or not re.search(r"^$|[^\W\d_eE]", line)
        if not start or (is_row and not line.startswith("# ")):
            break
        title, start = title or line.strip("#=-*: "), previous
    return title, start
