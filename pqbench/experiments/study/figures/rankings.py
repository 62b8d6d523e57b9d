"""Figures and tables of others' code beside ours: the rankings, the best peer, and manifests."""

from collections.abc import Sequence

import pandas as pd

from pqbench.analysis.comparisons import between
from pqbench.analysis.results import Results
from pqbench.analysis.variants import CHECKED, PLAIN, PREPARED
from pqbench.experiments.study.figures.speedups import dots_by_scheme
from pqbench.report import drawing, grid, selection
from pqbench.report.chart import Chart
from pqbench.report.selection import FIELDS, Record, league_title, names, records, where
from pqbench.report.table import Cell, Column, Row, Section, Table
from pqbench.report.text import code, interval, listing, literal, significant, times

_MOST_PANELS = 3
_LEAGUE_COLUMNS = (
    "The time of one call, with the half-width of its 95% interval."
    " The lag is the time over that of the call's leader, paired within processes."
)
_UNLIKE = (
    "An entrant that cannot leave out a key check is marked in the league without checks, and "
    "cannot lead it."
)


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
        f"call and parameter set. {drawing.on_dots(rows)}"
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
    caption = f"Speedups of the implementations that manifests describe. {drawing.on_dots(shown)}"
    if starred:
        caption += f" {selection.STARRED}"
    if len(pairs) > len(blocks):
        caption += f" Of {len(pairs)} pairs, the first {len(blocks)} are drawn."
    return Chart(figure, caption, data)


def _field_rule(results: Results) -> str:
    return (
        "The rival in a cell is the fastest peer that does at least the same work. Code within "
        f"{results.roster.platform.target} meets the peers that are not built for this very CPU; "
        "wider code meets all builds."
    )


def league_table(results: Results) -> Table:
    data = selection.league_rows(results)
    scheme = selection.lead_scheme(data)
    caption = f"The entrants in {literal(scheme)}, from the fastest down. {_LEAGUE_COLUMNS}"
    return _ranking(results, data, [scheme], caption)


def other_leagues(results: Results) -> Table:
    data = selection.league_rows(results)
    schemes = [name for name in names(data, "scheme") if name != selection.lead_scheme(data)]
    selection.require(where(data, scheme=schemes), "the run has whole calls of one scheme only")
    caption = f"The leagues of {listing(map(literal, schemes))}. {_LEAGUE_COLUMNS}"
    return _ranking(results, data, schemes, caption)


def _ranking(results: Results, data: pd.DataFrame, schemes: Sequence[str], caption: str) -> Table:
    shown = where(data, scheme=schemes, league=[PLAIN, CHECKED])
    calls, family = names(shown, "call"), selection.family(results)
    if not shown["alike"].all():
        caption += f" {_UNLIKE}"
    cells: grid.CellMakers = {
        "µs": lambda row: Cell(significant(row["seconds"] * 1e6), _league_notes(row)),
        "±%": lambda row: grid.half_width(row["centre"], row["centre_low"], row["centre_high"]),
        "per s": lambda row: significant(row["per_second"]),
        "Lag": lambda row: "leads" if row["variant"] == row["leader"] else grid.ratio(row),
    }
    if results.setup.cycles_source:
        # The page has no room for both these and calls per second, which the CSV file keeps.
        cells = {"Cycles": lambda row: significant(row["centre"] * results.scale), **cells}
        del cells["per s"]
    rows: list[Row] = []
    for scheme in schemes:
        for name in names(where(shown, scheme=scheme), "league"):
            block = selection.by_lag(where(shown, scheme=scheme, league=name))
            rows.append(Section(league_title(grid.scheme_cell(scheme), family.name, name)))
            rows += grid.named_rows(block, "variant", "call", calls, cells)
    columns = grid.grouped_columns(list(map(code, calls)), list(cells), "Entrant")
    return Table(caption, columns, rows, where(results.league, scheme=schemes))


def _league_notes(row: Record) -> tuple[str, ...]:
    return (*grid.warnings(row), *["Wipes its secrets."] * row["wipes"])


def prepared_keys(results: Results) -> Table:
    data = where(
        selection.league_rows(results) if results.has_league else results.league, league=PREPARED
    )
    data = selection.require(data, "the run has no call with a prepared key")
    data = where(data, variant=[*selection.featured(results, data), *results.roster.peers])
    calls = names(data, "call")
    cells: grid.CellMakers = {
        "µs": lambda row: Cell(significant(row["seconds"] * 1e6), _league_notes(row)),
        "±%": lambda row: grid.half_width(row["centre"], row["centre_low"], row["centre_high"]),
        "Key, KiB": lambda row: significant(row["key_bytes"] / 1024),
    }
    rows: list[Row] = []
    for scheme in names(data, "scheme"):
        block = selection.by_lag(where(data, scheme=scheme))
        rows += [
            Section(grid.scheme_cell(scheme)),
            *grid.named_rows(block, "variant", "call", calls, cells),
        ]
    caption = (
        "Calls with a prepared key, whose matrix, transforms and hashes were made beforehand: the "
        "time of one call, the half-width of its 95% interval, and the memory that the key takes."
    )
    return Table(
        caption, grid.grouped_columns(list(map(code, calls)), list(cells), "Entrant"), rows, data
    )


def standings(results: Results) -> Table:
    data = selection.require(results.standing_means, selection.NO_RIVALS)
    schemes = listing(map(literal, names(results.standings, "scheme")))
    calls = listing(map(code, names(results.standings, "call")))
    rows: list[Row] = []
    for (name, family), block in data.groupby(["league", "family"], sort=False):
        rows.append(Section(league_title(schemes, str(family), str(name))))
        rows += map(_standing_row, records(block))
    columns = [Column("Variant", left=True), Column("Peers", left=True), Column("Ahead in")]
    columns += [Column(heading, group="Geometric mean") for heading in ("Speedup", "95% CI")]
    columns += [Column(heading, group="Worst cell") for heading in ("Speedup", "95% CI")]
    columns.append(Column("Which", left=True, group="Worst cell"))
    caption = (
        f"Speedup over the fastest peer in each cell of {calls}. {_field_rule(results)} "
        "Intervals (CI) resample whole processes. “Ahead” counts the cells whose verdict is faster."
    )
    return Table(caption, columns, rows, data)


def _standing_row(row: Record) -> Row:
    unlike = () if row["alike"] else ("Makes a key check that its rivals leave out.",)
    worst = f"{code(row['worst_operation'])}, {grid.scheme_cell(row['worst_scheme'])}"
    return [
        Cell(grid.name_cell(row["variant"]), unlike),
        FIELDS[row["field"]],
        f"{row['faster']} of {row['cells']}",
        times(row["geomean"]),
        interval(row["low"], row["high"]),
        times(row["lowest"]),
        interval(row["worst_low"], row["worst_high"]),
        Cell(worst, (_against(row["worst_rival"]),)),
    ]


def standings_by_cell(results: Results) -> Table:
    data = selection.require(results.standings, selection.NO_RIVALS)
    calls = names(data, "call")
    cells: grid.CellMakers = {
        "Speedup": lambda r: Cell(grid.ratio(r), (_against(r["rival"]), *grid.warnings(r))),
        "95% CI": grid.bounds,
    }
    rows: list[Row] = []
    for key, block in data.groupby(["variant", "family", "league"], sort=False):
        variant, family, name = map(str, key)
        rows.append(Section(league_title(grid.name_cell(variant), family, name)))
        rows += grid.named_rows(block, "scheme", "call", calls, cells, grid.scheme_cell)
    columns = grid.grouped_columns(list(map(code, calls)), list(cells), "Scheme")
    caption = (
        "Speedup over the fastest peer, cell by cell, with its paired 95% interval (CI); a "
        f"footnote names the rival. {_field_rule(results)}"
    )
    return Table(caption, columns, rows, data)


def _against(rival: str) -> str:
    return f"Against {code(rival)}."
