"""Figures of code that we did not write: the leagues, and users' manifests."""

from pqbench.analysis.comparisons import between
from pqbench.analysis.results import Results
from pqbench.analysis.variants import CHECKED, PLAIN
from pqbench.experiments.study.figures.speedups import MARKS, dots_by_scheme
from pqbench.report import drawing, selection
from pqbench.report.chart import Chart
from pqbench.report.selection import names, where

_MOST_PANELS = 3


def plain_league(results: Results) -> Chart:
    return _league(results, PLAIN)


def checked_league(results: Results) -> Chart:
    return _league(results, CHECKED)


def _league(results: Results, league: str) -> Chart:
    rows = where(selection.league_rows(results), league=league)
    selection.require(rows, "no entrant was measured with key checks")
    family = selection.family(results)
    title = selection.league_title(family.title, family.name, league)
    entrants, calls = names(selection.by_lag(rows), "variant"), names(rows, "call")
    looks = drawing.scheme_looks(names(rows, "scheme"))
    unlike = names(rows[~rows["alike"]], "variant")
    row_height = 0.11 + 0.01 * len(looks)
    figure, panels = drawing.row_panels(entrants, len(calls), row_height, starred=unlike)
    for axes, call in zip(panels, calls, strict=True):
        dots_by_scheme(axes, where(rows, call=call), "variant", entrants, looks)
        drawing.speedup_axis(axes, rows, 15 // len(calls))
        drawing.code_title(axes, call)
    figure.supxlabel("Time over that of the leader (log scale; left is faster)")
    drawing.scheme_legend(figure, looks, rows)
    caption = (
        f"The league of {title}: each entrant's time over that of the leader in the same "
        f"call and parameter set. {MARKS}"
    )
    if unlike:
        caption += " A star marks an entrant that cannot leave out a key check, and so does more."
    return Chart(figure, caption, where(results.league, league=league))


def manifests(results: Results) -> Chart:
    data = selection.manifest_rows(results)
    pairs = selection.pairs(data)
    blocks = {pair: between(data, pair) for pair in pairs[:_MOST_PANELS]}
    shown = data.loc[sorted(index for block in blocks.values() for index in block.index)]
    operations = names(shown, "operation")
    looks = drawing.scheme_looks(names(shown, "scheme"))
    starred = [
        row["operation"]
        for row in selection.records(shown)
        if selection.needs_care(results, row, row["baseline"], row["candidate"])
    ]
    row_height = 0.13 + 0.03 * len(looks)
    figure, panels = drawing.row_panels(operations, len(blocks), row_height, starred=starred)
    figure.set_figheight(figure.get_figheight() + 0.15)
    for axes, ((baseline, candidate), rows) in zip(panels, blocks.items(), strict=True):
        dots_by_scheme(axes, rows, "operation", operations, looks)
        drawing.speedup_axis(axes, shown, 10 // len(blocks))
        title = f"{drawing.code_label(candidate)}\nover {drawing.code_label(baseline)}"
        axes.set_title(title, family=drawing.CODE_FONT, size=9 - len(blocks))
    figure.supxlabel("Speedup (log scale; right is faster)")
    drawing.scheme_legend(figure, looks, shown)
    caption = f"Speedups of the implementations that manifests describe. {MARKS}"
    if starred:
        caption += f" {selection.STARRED}"
    if len(pairs) > len(blocks):
        caption += f" Of {len(pairs)} pairs, the first {len(blocks)} are drawn."
    return Chart(figure, caption, data)
