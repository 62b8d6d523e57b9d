"""A comparison as one HTML page, which needs no other file."""

import base64
from collections.abc import Iterator

from pqbench.comparison.outcome import Comparison
from pqbench.comparison.output.plots import plot
from pqbench.comparison.output.tabulated import comparison_table, group_title
from pqbench.comparison.output.wording import gate_sentence, remarks
from pqbench.report.chart import house_style, to_svg
from pqbench.report.text import to_html
from pqbench.resources import PAPER_TEMPLATES

_ROWS_IN_A_PLOT = 30
_MOST_PLOTS = 12
# A command line or a template's name must not push the verdicts out of sight.
_LONG_NAMES = (
    "td code { display: inline-block; width: max-content; max-width: 16em; "
    "white-space: pre-wrap; overflow-wrap: anywhere; }"
)
_KEY = (
    "Each speedup has its 95% interval, unless it is untestable. "
    "A marker is filled if the verdict is faster or slower."
)


def to_page(comparison: Comparison) -> str:
    table = comparison_table(comparison)
    gate = comparison.gate
    lines = [
        "<!DOCTYPE html>",
        '<html lang="en">',
        '<head><meta charset="utf-8"><link rel="icon" href="data:,">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        "<title>Comparison of timings</title>",
        f"<style>\n{(PAPER_TEMPLATES / 'report.css').read_text(encoding='utf-8')}",
        f"{_LONG_NAMES}</style></head>",
        "<body><header><h1>Comparison of timings</h1></header><main>",
        *([f"<p><strong>{to_html(gate_sentence(gate))}</strong></p>"] if gate else []),
        f"<figure><figcaption>{to_html(table.caption)}</figcaption>",
        f'<div class="scroll">{table.html()}</div></figure>',
        *(f"<p>{to_html(remark)}</p>" for remark in remarks(comparison)),
        *_figures(comparison),
        "</main></body></html>",
    ]
    return "\n".join(lines) + "\n"


def _figures(comparison: Comparison) -> Iterator[str]:
    plots = [
        (group_title(group, comparison), rows.iloc[start : start + _ROWS_IN_A_PLOT])
        for group in comparison.groups
        for rows in [group.rows.dropna(subset="speedup")]
        for start in range(0, len(rows), _ROWS_IN_A_PLOT)
    ]
    if plots:
        yield f"<h2>Plots</h2><p>{_KEY}</p>"
    for title, rows in plots[:_MOST_PLOTS]:
        centres = [comparison.centres[index] for index in rows.index if comparison.centres]
        with house_style("comparison"):
            picture = base64.b64encode(to_svg(plot(rows, centres))).decode()
        yield (
            f"<figure><figcaption>{to_html(title)}</figcaption>"
            f'<img alt="The speedups of the table" src="data:image/svg+xml;base64,{picture}">'
            "</figure>"
        )
    if len(plots) > _MOST_PLOTS:
        yield (
            f"<p>These are the first {_MOST_PLOTS} of {len(plots):,} plots. For the others, "
            "choose a variant, a scheme or some operations.</p>"
        )
