"""A run's results as Markdown, kept between markers in the project's own pages."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from importlib import import_module

from pqbench.analysis.families import FAMILIES
from pqbench.analysis.results import Results
from pqbench.errors import InputError, Unavailable, unknown_name
from pqbench.experiments.study.context import StudyContext
from pqbench.experiments.study.figures import TABLES
from pqbench.experiments.study.summary import headline
from pqbench.report.text import code, to_markdown
from pqbench.variants import ARCHITECTURE_NAMES

_MARKER = re.compile(r"<!-- (begin|end) ([\w-]+) -->")
# The tables of the block `results`, under their headings, for each family that has them.
_SECTIONS = {
    "The ladder": ("ladder",),
    "Against the fastest peer": ("standings", "standings_by_cell"),
    "League tables": ("league_table",),
    "Signing": ("attempts_table",),
    "Against PQClean": ("yardsticks",),
    "The Keccak floor": ("floors",),
    "The control": ("twins_table",),
}


def fill(page: str, results: Results, experiments: Mapping[str, Results] | None = None) -> str:
    """The page, with the text between each pair of markers written anew."""
    markers = list(_MARKER.finditer(page))
    pieces, position = [], 0
    for begin, end in zip(markers[::2], [*markers[1::2], None], strict=False):
        name = begin[2]
        if end is None or (begin[1], *end.groups()) != ("begin", "end", name):
            raise InputError(
                f"The markers of {name} do not pair up. "
                f"Write <!-- begin {name} -->, then <!-- end {name} -->."
            )
        text = block(name, results, experiments)
        pieces += [page[position : begin.end()], f"\n\n{text}\n\n"]
        position = end.start()
    return "".join(pieces) + page[position:]


def has_markers(page: str) -> bool:
    return bool(_MARKER.search(page))


def block(name: str, results: Results, experiments: Mapping[str, Results] | None = None) -> str:
    """The text for one pair of markers."""
    if name == "migration":
        return _migration(experiments or {})
    for experiment, own in (experiments or {}).items():
        if name == f"{experiment}_table":
            return _migration({experiment: own})
    if name in _BLOCKS:
        return _BLOCKS[name](results)
    if name not in TABLES:
        raise unknown_name("block", name, [*_BLOCKS, "migration", *TABLES])
    try:
        return TABLES[name](results).markdown()
    except Unavailable as reason:
        return to_markdown(f"There is no table {code(name)}: {reason}.")


def _headline(results: Results, *, brief: bool = True) -> str:
    facts = StudyContext(results)
    host = facts.setup.host
    kind = ARCHITECTURE_NAMES.get(host.architecture, host.architecture)
    article = "a virtual" if host.virtual else "an" if kind.startswith("x86") else "a"
    machine = f"{article} {kind} machine ({facts.cpu})"
    run = f"The run {code(facts.name)} of {facts.date}: {len(facts.processes)} processes on"
    lines = "\n".join(f"- {to_markdown(line)}" for line in headline(facts, brief=brief))
    return f"{to_markdown(f'{run} {machine}.')}\n\n{lines}".rstrip()


def _everything(results: Results) -> str:
    parts = [_headline(results, brief=False)]
    for title, names in _SECTIONS.items():
        tables = []
        each = (family.qualify(name) for family in FAMILIES.values() for name in names)
        for name in filter(TABLES.__contains__, each):
            with suppress(Unavailable):
                tables.append(TABLES[name](results).markdown())
        parts += [f"## {title}", *tables] if tables else []
    return "\n\n".join(parts)


def _migration(experiments: Mapping[str, Results]) -> str:
    tables = []
    for name, results in experiments.items():
        figures = import_module(f"pqbench.experiments.{name}.figures")
        with suppress(Unavailable):
            tables.append(figures.TABLES[f"{name}_table"](results).markdown())
    return "\n\n".join(tables) or "The run has none of the experiments on migration."


_BLOCKS: dict[str, Callable[[Results], str]] = {"results": _everything, "headline": _headline}
