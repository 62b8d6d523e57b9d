"""What a handshake costs each side."""

import math

from matplotlib.patches import Patch

from pqbench.analysis.results import Results
from pqbench.experiments.migration import cells as shared
from pqbench.records.migration import OPENSSL
from pqbench.report import drawing, grid
from pqbench.report.chart import Chart, side_by_side
from pqbench.report.selection import keyed, names, records, require
from pqbench.report.table import Cell, Column, Row, Section, Table
from pqbench.report.text import code, literal, significant

_SIDES = {"client": "#0072B2", "server": "#E69F00"}
_NOTHING = "no handshake was run"


def _heading(variant: str) -> Section:
    return Section(
        "Classical, in OpenSSL" if variant == OPENSSL else f"Post-quantum parts in {code(variant)}"
    )


def figure(results: Results) -> Chart:
    data = shared.measured(results, "suites", _NOTHING)
    ours = [variant for variant in names(data, "variant") if variant != OPENSSL][:1]
    suites = data[data["variant"].isin([OPENSSL, *ours])]
    figure, (time, size) = side_by_side(2, 0.9 + 0.27 * len(suites))
    drawing.label_rows([time, size], list(suites["scheme"]))
    for (side, colour), offset in zip(_SIDES.items(), drawing.offsets(2), strict=True):
        ys = [row + offset for row in range(len(suites))]
        centre, low, high = (suites[f"{side}_seconds{end}"] * 1e6 for end in ("", "_low", "_high"))
        time.barh(ys, centre, 0.38, color=colour)
        time.hlines(ys, low, high, drawing.INK, linewidth=0.6)
        size.barh(ys, suites[f"{side}_bytes"], 0.38, color=colour)
        for y, value, end, sent in zip(ys, centre, high, suites[f"{side}_bytes"], strict=True):
            drawing.value_label(time, significant(value), max(value, end), y)
            drawing.value_label(size, f"{sent:,}", sent, y)
    for axes, label in ((time, "CPU time (μs)"), (size, "Bytes sent")):
        axes.set_xlabel(label)
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.set_xlim(0, axes.get_xlim()[1] * 1.12)
    keys = [Patch(color=colour, label=side.capitalize()) for side, colour in _SIDES.items()]
    figure.legend(handles=keys, loc="outside upper center", ncols=2)
    caption = "Each side's mean time in the model, with its 95% interval, and the bytes it sends."
    return Chart(
        figure,
        caption
        + "".join(
            f" The post-quantum code is our {code(v)}, and the rest OpenSSL's." for v in ours
        ),
        data,
    )


def suites_table(results: Results) -> Table:
    data = shared.without_twins(shared.measured(results, "suites", _NOTHING))
    rows: list[Row] = []
    for variant, suites in data.groupby("variant", sort=False):
        rows.append(_heading(str(variant)))
        for row in records(suites):
            cells = (
                cell
                for side in _SIDES
                for cell in (
                    shared.time_cell(row[f"{side}_seconds"]),
                    shared.spread(row, f"{side}_seconds"),
                    significant(row[f"{side}_per_second"]),
                    f"{row[f'{side}_bytes']:,}",
                )
            )
            rows.append([Cell(literal(row["scheme"]), grid.sample_warnings(row)), *cells])
    headings = ("Time", "±%", "Per second", "Bytes")
    caption = (
        "Mean time of each side in the model of a handshake, with the half-width of its 95% "
        "interval; the handshakes that one core could do in a second in that role; and the bytes "
        "that it sends."
    )
    columns = grid.grouped_columns(["Client", "Server"], headings, "Key exchange + signature")
    return Table(caption, columns, rows, data)


def ratios_table(results: Results) -> Table:
    data = shared.without_twins(shared.measured(results, "ratios", _NOTHING))
    data = require(data[data["variant"] != OPENSSL], "no post-quantum handshake was run")
    baselines = names(data.dropna(subset="published"), "baseline")
    found = keyed(data, "scheme", "variant", "baseline", "part")
    rows: list[Row] = []
    for variant, suites in data.groupby("variant", sort=False):
        rows.append(_heading(str(variant)))
        for suite in names(suites, "scheme"):
            cells = [literal(suite)]
            for baseline in baselines:
                both, core = (found[suite, str(variant), baseline, p] for p in ("both", "core"))
                theirs = core["published"] if variant == data["variant"].iloc[0] else math.nan
                cells += [grid.ratio(both), grid.ratio(core), shared.factor_cell(theirs)]
            rows.append(cells)
    columns = [
        Column("Key exchange + signature", left=True),
        *(Column(h, group=f"Over {b}") for b in baselines for h in ("Whole", "Core", "Published")),
    ]
    caption = (
        "Speed over two classical suites, of the whole handshake on both sides and of its core: "
        "the key exchange, one signature and its verification. The published ratios are for the "
        "core of PQMagic's AVX-512 code, and stand beside our fastest."
    )
    return Table(caption, columns, rows, data)


FIGURES = {"handshake": figure}
TABLES = {"handshake_table": suites_table, "handshake_ratios": ratios_table}
