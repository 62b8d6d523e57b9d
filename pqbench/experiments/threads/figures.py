"""KEMs on many threads."""

import itertools

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from pqbench.analysis.results import Results
from pqbench.experiments.migration import cells as shared
from pqbench.experiments.threads.analysis import CONTROL
from pqbench.records.migration import CORES, MIXED, OVERSUBSCRIBED, SIBLINGS, UNPINNED
from pqbench.report import drawing, grid
from pqbench.report.chart import Chart, is_narrow, new_figure
from pqbench.report.selection import Record, names, records, require, where
from pqbench.report.table import Column, Row, Section, Table
from pqbench.report.text import code, interval, literal, significant

_FIGURES = {
    "mean_slowdown": "Mean slowdown",
    "worst_slowdown": "Worst slowdown",
    "throughput": "Throughput",
}
_PLACES = {
    CORES: "separate cores",
    SIBLINGS: "SMT siblings",
    OVERSUBSCRIBED: "oversubscribed",
    UNPINNED: "not pinned",
    CONTROL: "alone, again",
}
_COLOURS = ("#009E73", "#E69F00", "#0072B2", "#D55E00", "#CC79A7", "#56B4E9", "#882255", "#999933")
_NOTHING = "no KEM ran on threads"


def _place(row: Record) -> str:
    smt = row["smt"] and row["placement"] != SIBLINGS
    notes = {"SMT": smt, "mixed cores": row["mixed_cores"]}
    return ", ".join([_PLACES[row["placement"]], *(note for note in notes if notes[note])])


def figure(results: Results) -> Chart:
    data = shared.measured(results, "crowds", _NOTHING)
    shown = data[data["placement"] != CONTROL]
    workloads = [name for name in ("encaps", MIXED) if name in set(shown["workload"])]
    workloads = workloads or names(shown, "workload")[:1]
    shape = (len(_FIGURES), len(workloads)) if is_narrow() else (len(workloads), len(_FIGURES))
    figure = new_figure(0.9 + 1.7 * shape[0])
    panels = figure.subplots(*shape, squeeze=False, sharex=True)
    kems = dict.fromkeys(zip(shown["scheme"], shown["variant"], strict=True))
    looks = dict(
        zip(kems, zip(itertools.cycle(_COLOURS), itertools.cycle("os^Dv<>")), strict=False)
    )
    for workload, row in zip(workloads, panels.T if is_narrow() else panels, strict=True):
        for axes, (name, title) in zip(row, _FIGURES.items(), strict=True):
            for (scheme, variant), look in looks.items():
                own = where(shown, scheme=scheme, variant=variant, workload=workload)
                _curves(axes, own, name, drawing.Look(*look))
            _scales(axes, sorted(set(shown["threads"])), where(shown, workload=workload)[name])
            axes.set_title(f"{title}: {workload}", size=8 if is_narrow() else 9)
    keys = [Line2D([], [], color=c, marker=m, ms=3, lw=0.8) for c, m in looks.values()]
    drawing.legend(figure, keys, [drawing.scheme_label(scheme) for scheme, _ in looks])
    figure.supxlabel("Threads")
    caption = (
        "Slowdown of a thread, and the throughput of all, over one thread alone, with 95% "
        "intervals. Threads take separate cores for as long as there are any."
    )
    if (shown["placement"] == SIBLINGS).any():
        caption += " On dashed lines they fill SMT siblings first."
    return Chart(figure, caption, data)


def _curves(axes: Axes, rows: pd.DataFrame, name: str, look: drawing.Look) -> None:
    spread = rows.sort_values(["threads", "cores"]).drop_duplicates("threads", keep="last")
    for line, style in ((spread, "-"), (where(rows, placement=SIBLINGS), "--")):
        xs = line["threads"]
        axes.plot(xs, line[name], style, color=look.colour, marker=look.marker, ms=2.5, lw=0.7)
        axes.vlines(xs, line[f"{name}_low"], line[f"{name}_high"], look.colour, linewidth=0.5)


def _scales(axes: Axes, counts: list[int], values: "pd.Series[float]") -> None:
    axes.set_xscale("log")
    axes.set_xticks(counts, map(str, counts))
    if values.max() > 3:
        axes.set_yscale("log", base=2)
    axes.yaxis.set_major_formatter(lambda value, _: drawing.ratio_tick(value))
    axes.minorticks_off()
    axes.grid(axis="y")


def _crowd_table(sections: list[tuple[str, pd.DataFrame]], caption: str) -> Table:
    rows: list[Row] = []
    for title, trials in sections:
        rows.append(Section(title))
        for row in records(trials):
            figures = (
                cell
                for name in _FIGURES
                for cell in (shared.factor_cell(row[name]), shared.spread(row, name))
            )
            others = (row["throughput_per_core"], row["min_of_means_slowdown"])
            rows.append(
                [str(row["threads"]), _place(row), *figures, *map(shared.factor_cell, others)]
            )
    columns = [
        *(Column("Threads"), Column("Placement", left=True)),
        *(Column(h, group=title) for title in _FIGURES.values() for h in ("Ratio", "±%")),
        *(Column("Per core", group="Throughput"), Column("Min. of means")),
    ]
    return Table(caption, columns, rows, pd.concat([trials for _, trials in sections]))


def workloads_table(results: Results) -> Table:
    data = shared.measured(results, "crowds", _NOTHING)
    first = records(data)[0]
    own = where(data, scheme=first["scheme"], variant=first["variant"])
    own = own[(own["threads"] > 1) | (own["placement"] == CONTROL)]
    caption = (
        f"{shared.name_cell(first)} on threads, over one thread alone, with the half-widths of 95% "
        "intervals. The last column is the mean slowdown by the note's minimum of means."
    )
    sections = [(code(name), where(own, workload=name)) for name in names(own, "workload")]
    return _crowd_table(sections, caption)


def kems_table(results: Results) -> Table:
    data = shared.measured(results, "crowds", _NOTHING)
    whole = data[data["threads"] == data["cpus"]]["threads"].max()
    data = data[data["threads"].isin([whole, data["threads"].max()]) & (data["threads"] > 1)]
    sections = []
    for _, own in list(data.groupby(["scheme", "variant"], sort=False))[1:]:
        workload = names(own, "workload")[-1]
        title = f"{grid.scheme_cell(names(own, 'scheme')[0])}, {code(workload)}"
        sections.append((title, where(own, workload=workload)))
    require(data[: len(sections)], "only one KEM ran on threads")
    return _crowd_table(sections, "The other KEMs, with every CPU busy and with the most threads.")


def balance_table(results: Results) -> Table:
    data = shared.measured(results, "balance", _NOTHING)
    rows = []
    for row in records(data):
        cells = [grid.scheme_cell(row["scheme"]), shared.time_cell(row["encaps_seconds"])]
        for name in ("decaps_ratio", "client_ratio"):
            bounds = interval(row[f"{name}_low"], row[f"{name}_high"])
            theirs = f"{row[f'published_{name}']:g}" if row["published"] else grid.ABSENT
            cells += [significant(row[name]), bounds, theirs]
        rows.append([*cells, literal(row["published"])])
    groups = ("decaps / encaps", "(keygen + decaps) / encaps")
    columns = [
        *(Column("KEM", left=True), Column("encaps")),
        *(Column(heading, group=g) for g in groups for heading in ("Here", "95%", "Note")),
        Column("Its KEM", left=True),
    ]
    caption = (
        "The balance of work on one thread. In TLS 1.3 the client runs `keygen` and `decaps`, and "
        "the server `encaps`. The note's figures are for earlier versions or relatives."
    )
    return Table(caption, columns, rows, data)


def published_table(results: Results) -> Table:
    data = shared.measured(results, "published", "no trial is like one of the note's")
    ours = ("min_of_means_slowdown", "min_of_means_worst", "core_time")
    theirs = ("published_mean", "published_worst", "published_core_time")
    rows = [
        [
            *(grid.scheme_cell(row["scheme"]), f"{row['threads']}, {_place(row)}"),
            *(shared.factor_cell(row[name]) for name in ours),
            f"{row['published']}, {row['published_threads']}",
            *(shared.factor_cell(row[name]) for name in theirs),
        ]
        for row in records(data)
    ]
    headings = ("Mean", "Worst", "Core time")
    columns = [
        Column("KEM", left=True),
        *(Column("Threads", True, "Here"), *(Column(name, group="Here") for name in headings)),
        *(Column("Threads", True, "The note"), *(Column(h, group="The note") for h in headings)),
    ]
    caption = (
        "With one and with two threads on each CPU: the slowdown of `decaps` by the minimum of "
        "means, and the time that a core spends on a whole exchange, both over one thread alone. "
        "The note's machine had four cores with SMT."
    )
    return Table(caption, columns, rows, data)


FIGURES = {"threads": figure}
TABLES = {
    "threads_table": workloads_table,
    "threads_kems": kems_table,
    "threads_balance": balance_table,
    "threads_published": published_table,
}
