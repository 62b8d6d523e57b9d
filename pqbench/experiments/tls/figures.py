"""What a real handshake costs each side."""

import math

from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from pqbench.analysis.results import Results
from pqbench.experiments.migration import cells as shared
from pqbench.experiments.tls.analysis import INITIAL_WINDOW
from pqbench.report import drawing, grid
from pqbench.report.chart import Chart, side_by_side
from pqbench.report.selection import Record, records
from pqbench.report.table import Cell, Column, Row, Table
from pqbench.report.text import code, literal, significant

_COLOUR, _ESTIMATE = "#0072B2", "estimated_server_per_second"
_NOTHING = "no handshake was run"
_PAST_WINDOW = f"Over TCP's initial window of 10 segments, {INITIAL_WINDOW:,} bytes."


def _whose(results: Results) -> str:
    return f"OpenSSL {literal(results.facts['openssl'])}"


def _estimates(results: Results) -> str:
    """A sentence for a caption on the estimates, if there are any."""
    ours = set(results.table("suites")["estimated_with"]) - {""}
    return "".join(
        f" An estimate has the times of our {code(variant)} in place of OpenSSL's ML-KEM and "
        "ML-DSA; no such server was run."
        for variant in ours
    )


def figure(results: Results) -> Chart:
    data = shared.measured(results, "suites", _NOTHING)
    figure, (rate, size) = side_by_side(2, 1.0 + 0.17 * len(data))
    drawing.label_rows([rate, size], list(data["scheme"]))
    ys = range(len(data))
    rate.barh(ys, data["server_per_second"], 0.65, color=_COLOUR)
    ends = data["server_per_second_low"], data["server_per_second_high"]
    rate.hlines(ys, *ends, drawing.INK, linewidth=0.6)
    keys: list[Patch | Line2D] = [Patch(color=_COLOUR, label="Measured")]
    if data[_ESTIMATE].notna().any():
        keys += rate.plot(
            data[_ESTIMATE], ys, "D", color="#E69F00", markersize=3.5, label="Estimate"
        )
    size.barh(ys, data["server_bytes"], 0.65, color=_COLOUR)
    keys.append(size.axvline(INITIAL_WINDOW, color=drawing.INK, ls=":", label="Initial window"))
    for axes, label in ((rate, "Handshakes a second"), (size, "Bytes of first flight")):
        axes.set_xlabel(label)
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.locator_params(axis="x", nbins=4)
    figure.legend(handles=keys, loc="outside upper center", ncols=3)
    caption = (
        f"The handshakes that one core serves in a second with {_whose(results)}, with 95% "
        "intervals; and the server's first flight, beside TCP's initial window of 10 segments."
    )
    return Chart(figure, caption + _estimates(results), data)


def _rate(row: Record, name: str) -> list[str]:
    known = math.isfinite(row[name])
    return [significant(row[name]), shared.spread(row, name)] if known else [grid.ABSENT] * 2


def suites_table(results: Results) -> Table:
    data = shared.measured(results, "suites", _NOTHING)
    rows: list[Row] = [
        [
            Cell(literal(row["scheme"]), grid.sample_warnings(row)),
            *_rate(row, "server_per_second"),
            Cell(f"{row['server_bytes']:,}", (_PAST_WINDOW,) * row["exceeds_initial_window"]),
            *_rate(row, "client_per_second"),
            f"{row['client_bytes']:,}",
            *_rate(row, _ESTIMATE),
        ]
        for row in records(data)
    ]
    headings = ("Per second", "±%", "Bytes")
    columns = [
        *grid.grouped_columns(["Server", "Client"], headings, "Group + certificates"),
        *(Column(heading, group="Server, estimate") for heading in headings[:2]),
    ]
    caption = (
        f"TLS 1.3 handshakes by {_whose(results)} that one core does in a second in each role, "
        "with the half-width of the 95% interval; and the bytes that each side sends."
    )
    return Table(caption + _estimates(results), columns, rows, data)


FIGURES = {"tls": figure}
TABLES = {"tls_table": suites_table}
