"""ML-KEM beside RSA, ECDH and other KEMs."""

from collections.abc import Callable

import pandas as pd
from matplotlib.patches import Patch

from pqbench.analysis.results import Results
from pqbench.experiments.migration import cells as shared
from pqbench.records.migration import MESSAGE_BYTES, OPENSSL
from pqbench.report import drawing, grid
from pqbench.report.chart import Chart, side_by_side
from pqbench.report.selection import Record, keyed, records, require
from pqbench.report.table import Cell, Column, Row, Section, Table
from pqbench.report.text import code

_CALLS = {"keygen": "Key generation", "encaps": "Outgoing secret", "decaps": "Incoming secret"}
_KINDS = {
    "mlkem": "ML-KEM",
    "hybrid": "Hybrid",
    "rsa": "RSA",
    "ecdh": "ECDH",
    "other": "Other KEMs",
}
_COLOURS = {
    "mlkem": "#009E73",
    "hybrid": "#56B4E9",
    "rsa": "#D55E00",
    "ecdh": "#E69F00",
    "other": "#882255",
}


def _level(strength: int) -> str:
    return f"{strength}-bit security" if strength else "Security level not stated"


def _by_level(times: pd.DataFrame, row: Callable[[Record, dict[str, Record]], Row]) -> list[Row]:
    """`row` gets an algorithm, and its results by operation."""
    rows: list[Row] = []
    for strength, level in shared.without_twins(times).groupby("strength", sort=False):
        rows.append(Section(_level(int(str(strength)))))
        for _, own in level.groupby(["scheme", "variant"], sort=False):
            rows.append(row(records(own)[0], {r["operation"]: r for r in records(own)}))
    return rows


def figure(results: Results) -> Chart:
    data = shared.measured(results, "times")
    shown = shared.without_twins(data)
    algorithms = records(shown.drop_duplicates(["scheme", "variant"]))
    found = keyed(shown, "scheme", "variant", "operation")
    figure, panels = side_by_side(len(_CALLS), 1.1 + 0.16 * len(algorithms))
    labels = [
        drawing.code_label(a["scheme"])
        + ("" if a["variant"] == OPENSSL or a["kind"] == "other" else f" {a['variant']}")
        for a in algorithms
    ]
    drawing.label_rows(panels, labels)
    for axes, (operation, title) in zip(panels, _CALLS.items(), strict=True):
        cells = [found.get((a["scheme"], a["variant"], operation)) for a in algorithms]
        times = [c[end] for c in cells if c for end in ("seconds", "seconds_low", "seconds_high")]
        drawing.log_axis(axes, times, shared.seconds_tick, 4, (0.06, 0.36))
        for y, cell in enumerate(cells):
            if cell:
                colour, time = _COLOURS[cell["kind"]], cell["seconds"]
                axes.hlines(y, cell["seconds_low"], cell["seconds_high"], colour, linewidth=0.8)
                axes.scatter(time, y, s=10, color=colour, zorder=3)
                label = drawing.time_label(shared.time_cell(time))
                drawing.value_label(axes, label, max(time, cell["seconds_high"]), y)
        axes.set_title(title)
    for y, algorithm in enumerate(algorithms):
        if y == 0 or algorithm["strength"] != algorithms[y - 1]["strength"]:
            for axes in panels:
                axes.axhline(y - 0.5, color=drawing.INK, linewidth=0.4)
            text = f"{algorithm['strength']} bits" if algorithm["strength"] else "unstated"
            place = panels[-1].get_yaxis_transform()
            panels[-1].text(1.03, y, text, transform=place, va="center", size=drawing.SMALL)
    figure.supxlabel("Time of one call (log scale)")
    kinds = [kind for kind in _COLOURS if kind in set(shown["kind"])]
    keys = [Patch(color=_COLOURS[kind], linewidth=0) for kind in kinds]
    drawing.legend(figure, keys, [_KINDS[kind] for kind in kinds])
    caption = (
        "Time of each key exchange's calls, with 95% intervals, by security level. For ECDH, the "
        "outgoing secret includes the making of the ephemeral key."
    )
    return Chart(figure, caption, data)


def times_table(results: Results) -> Table:
    def cells(row: Record | None) -> list[Cell | str]:
        if row is None:
            return [grid.ABSENT] * 3
        count = f"{row['samples']:,}" + "†" * row["budgeted"]
        factor = grid.ratio(row) if row["verdict"] else ""
        return [Cell(shared.time_cell(row["seconds"]), grid.sample_warnings(row)), count, factor]

    def line(algorithm: Record, own: dict[str, Record]) -> Row:
        return [shared.name_cell(algorithm), *(c for call in _CALLS for c in cells(own.get(call)))]

    data = shared.measured(results, "times")
    caption = (
        "Time of one call, the number n of samples, and the time over that of our fastest ML-KEM "
        "at the same level, or else the next higher one."
    )
    if data.loc[data["operation"].isin(_CALLS), "budgeted"].any():
        caption += " A dagger marks a call that had a time budget."
    columns = grid.grouped_columns(list(_CALLS.values()), ("Time", "n", "Ratio"), "Algorithm")
    return Table(caption, columns, _by_level(data, line), data[data["operation"].isin(_CALLS)])


def sizes_table(results: Results) -> Table:
    def line(algorithm: Record, own: dict[str, Record]) -> Row:
        names = ("public_key", "ciphertext", "overhead", "published_overhead")
        times = (own[call]["seconds"] if call in own else float("nan") for call in ("seal", "open"))
        sizes = (shared.whole_cell(algorithm[name]) for name in names)
        return [shared.name_cell(algorithm), *sizes, *map(shared.time_cell, times)]

    data = shared.measured(results, "times")
    ours = data[data["kind"] == "mlkem"]
    data = data[(data["kind"] != "mlkem") | data["variant"].isin(ours["variant"][:1])]
    columns = [
        Column("Algorithm", left=True),
        *(Column(heading, group="Bytes") for heading in ("Public key", "Ciphertext")),
        *(Column(heading, group="Overhead") for heading in ("Here", "Published")),
        *(Column(heading, group="Hybrid encryption") for heading in ("Seal", "Open")),
    ]
    caption = (
        "Sizes of real outputs, the bytes that hybrid encryption adds to a message, and its time "
        f"for {MESSAGE_BYTES:,} bytes. ECDH's ciphertext is the ephemeral public key. RSA's public "
        "key is its modulus."
    )
    return Table(caption, columns, _by_level(data, line), data)


def estimates_table(results: Results) -> Table:
    def line(algorithm: Record, own: dict[str, Record]) -> Row:
        names = ("callgrind_instructions", "estimated_cycles", "centre")
        figures = (own.get(call, {}).get(name, float("nan")) for call in _CALLS for name in names)
        return [shared.name_cell(algorithm), *map(shared.large_cell, figures)]

    data = shared.measured(results, "times")
    require(data.dropna(subset="estimated_cycles"), "Callgrind did not run")
    unit, shown = results.shown_unit, results.shown(data, "centre")
    columns = grid.grouped_columns(list(_CALLS.values()), ("Instr.", "Est.", "Time"), "Algorithm")
    caption = (
        f"Callgrind's instructions and estimated cycles for one call, beside its time in {unit}. "
        "The estimate counts an access to the first level of cache as one cycle, to the last as "
        "five and to memory as 35."
    )
    return Table(caption, columns, _by_level(shown, line), data[data["operation"].isin(_CALLS)])


def published_table(results: Results) -> Table:
    data = shared.measured(results, "published", "there are no published figures to compare")
    rows = [
        [
            *(grid.scheme_cell(row["scheme"]), code(row["operation"])),
            *(shared.large_cell(row[n]) for n in ("published_instructions", "published_cycles")),
            shared.factor_cell(row["published_factor"]),
            *(shared.large_cell(row[n]) for n in ("callgrind_instructions", "estimated_cycles")),
            *(shared.factor_cell(row["factor"]), shared.time_cell(row["seconds"])),
            shared.factor_cell(row["time_factor"]),
        ]
        for row in records(data)
    ]
    simulated = ("Instr.", "Est.", "Ratio")
    columns = [
        *(Column("Algorithm", left=True), Column("Call", left=True)),
        *(Column(name, group=g) for g in ("Published", "Callgrind, here") for name in simulated),
        *(Column(name, group="Measured") for name in ("Time", "Ratio")),
    ]
    caption = (
        "The published estimates for this architecture, and ours. A ratio is over the same call "
        f"of ML-KEM-768, for us in {code(data['mlkem_variant'][0])}. `derive` is ECDH's bare "
        "multiplication, which the published table gives for both secrets; it is set against "
        "`decaps`."
    )
    return Table(caption, columns, rows, data)


FIGURES = {"classical": figure}
TABLES = {
    "classical_table": times_table,
    "classical_sizes": sizes_table,
    "classical_estimates": estimates_table,
    "classical_published": published_table,
}
