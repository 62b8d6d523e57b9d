"""What each signature scheme costs in time and in bytes."""

from itertools import cycle

from matplotlib import colormaps
from matplotlib.lines import Line2D

from pqbench.analysis.results import Results
from pqbench.experiments.migration import cells as shared
from pqbench.experiments.signatures.analysis import OPERATIONS
from pqbench.records.migration import VERIFY_FROM_BYTES
from pqbench.report import drawing, grid
from pqbench.report.chart import Chart, is_narrow, side_by_side
from pqbench.report.selection import names, records, where
from pqbench.report.table import Cell, Column, Row, Table

_NOTHING = "no signature scheme was timed"
_FROM_BYTES = "It has no loaded keys, so every call starts from the key's bytes."
_PREPARED = "Its prepared keys hold the expanded matrix, and so do more of the work beforehand."


def figure(results: Results) -> Chart:
    data = shared.without_twins(shared.measured(results, "times", _NOTHING))
    data = where(data, operation=["sign", "verify"])
    colours = dict(zip(names(data, "scheme"), cycle(map(colormaps["tab10"], range(10)))))
    markers = dict(zip(names(data, "variant"), cycle("os^Dv<>P")))
    figure, panels = side_by_side(2, 3.3)
    sizes = data["public_key"] + data["signature"]
    for axes, (operation, title) in zip(
        panels, {"sign": "Signing", "verify": "Verifying"}.items(), strict=True
    ):
        for row in records(where(data, operation=operation)):
            place = row["seconds"], row["public_key"] + row["signature"]
            axes.plot(*place, markers[row["variant"]], color=colours[row["scheme"]], markersize=5)
        drawing.log_axis(axes, where(data, operation=operation)["seconds"], shared.seconds_tick, 4)
        axes.set(yscale="log", ylim=(sizes.min() / 2, sizes.max() * 2), title=title)
        axes.set(xlabel="Mean time", ylabel="Key + signature (bytes)")
        axes.yaxis.set_major_formatter("{x:,.0f}")
        axes.minorticks_off()
        axes.grid()
    keys = [
        Line2D([], [], lw=5, color=c, label=drawing.scheme_label(s)) for s, c in colours.items()
    ]
    keys += [
        Line2D([], [], ls="", marker=marker, color=drawing.INK, label=drawing.code_label(variant))
        for variant, marker in markers.items()
    ]
    figure.legend(handles=keys, loc="outside upper center", ncols=2 if is_narrow() else 4)
    caption = (
        "The time to sign and to verify 32 bytes with loaded or prepared keys, against the bytes "
        "of a public key and a signature,"
        " on log scales. A colour is a scheme, and a shape says whose code ran."
    )
    return Chart(figure, caption, data)


def times_table(results: Results) -> Table:
    data = shared.without_twins(shared.measured(results, "times", _NOTHING))
    rows: list[Row] = []
    for _, own in data.groupby(["scheme", "variant"], sort=False):
        calls = {row["operation"]: row for row in records(own)}
        first = calls["keygen"]
        name = f"{grid.scheme_cell(first['scheme'])} {grid.name_cell(first['variant'])}"
        times = (
            Cell(shared.time_cell(calls[each]["seconds"]), grid.sample_warnings(calls[each]))
            for each in OPERATIONS
        )
        sizes = (f"{first[size]:,}" for size in ("public_key", "signature"))
        notes = [] if first["loaded"] else [_FROM_BYTES]
        notes += [_PREPARED] if VERIFY_FROM_BYTES in calls else []
        cold = calls.get(VERIFY_FROM_BYTES)
        last = shared.time_cell(cold["seconds"]) if cold else grid.ABSENT
        rows.append([Cell(name, tuple(notes)), *sizes, *times, last])
    columns = [
        Column("Scheme and code", left=True),
        *(Column(heading, group="Bytes") for heading in ("Key", "Signature")),
        Column("Keygen"),
        *(Column(h, group=size) for size in ("32 bytes", "1 MiB") for h in ("Sign", "Verify")),
        Column("Verify", group="Key of bytes"),
    ]
    caption = (
        "The bytes of a public key and of one signature, and the mean time of each call with a "
        "loaded key, for two sizes of message. A call over 1 ms has few samples; the CSV file has "
        "their numbers, and the intervals."
    )
    return Table(caption, columns, rows, data)


FIGURES = {"signatures": figure}
TABLES = {"signatures_table": times_table}
