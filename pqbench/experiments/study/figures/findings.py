"""The paper's own figures and tables: one for each of its findings."""

from collections.abc import Iterator
from statistics import geometric_mean

import numpy as np
from matplotlib.patches import Patch

from pqbench.analysis.families import FAMILIES, family_of, leading
from pqbench.analysis.results import Results
from pqbench.analysis.variants import CHECKED, PLAIN, PQCLEAN
from pqbench.errors import Unavailable
from pqbench.report import drawing, grid, selection
from pqbench.report.chart import Chart, new_figure, side_by_side
from pqbench.report.paper.phrases import duration
from pqbench.report.selection import Record, keyed, names, records, where
from pqbench.report.table import Cell, Column, Row, Table
from pqbench.report.text import code, listing, literal, percent, significant, times
from pqbench.schemes import describe, middle_sets
from pqbench.variants import BASELINE, BEST_PORTABLE, KNOWN, X86_64

_CLASSES = {
    "arithmetic": "Polynomial arithmetic",
    "coding": "Rounding and packing",
    "sampling": "Sampling from Keccak",
    "hashing": "Keccak, one state",
}
_PARTS = {
    "arithmetic": ("Arithmetic", "#332288"),
    "coding": ("Packing", "#88CCEE"),
    "sampling": ("Sampling from Keccak", "#DDCC77"),
    "hashing": ("Hashing with Keccak", "#CC6677"),
    "custom": ("Other", "#DDDDDD"),
}
_WORK = {"key hash": "#CC6677", "seed hash": "#882255", "matrix": "#DDCC77", "noise": "#88CCEE"}


def gains(results: Results) -> Chart:
    """The answer in one figure."""
    variant, _ = selection.hand_written(results)
    data = where(results.overview, baseline=[BASELINE, BEST_PORTABLE], candidate=variant)
    calls = data["family"].map(lambda name: FAMILIES[name].calls_group)
    data = data.assign(work=data["group"].map(_CLASSES).mask(data["group"] == calls, "Whole calls"))
    data = selection.require(data.dropna(subset="work"), "the run has no kernel or whole call")
    order = [work for work in (*_CLASSES.values(), "Whole calls") if work in set(data["work"])]
    baselines, families = names(data, "baseline"), names(data, "family")
    colours = drawing.variant_colours(baselines)
    figure, panels = side_by_side(len(families), 0.75 + 0.27 * len(order))
    drawing.label_rows(panels, order, font=None)
    for axes, family in zip(panels, families, strict=True):
        for baseline, offset in zip(baselines, drawing.offsets(len(baselines)), strict=True):
            rows = where(data, family=family, baseline=baseline)
            ys = drawing.positions(rows, "work", order, offset)
            axes.barh(ys, rows["geomean"] - 1, 0.74 / len(baselines), 1, color=colours[baseline])
            for mean, y in zip(rows["geomean"], ys, strict=True):
                drawing.value_label(axes, times(mean, 2), max(mean, 1), y, size=7.5)
        drawing.log_axis(axes, [1, *data["geomean"]], drawing.ratio_tick, 6, (0, 0.14))
        axes.axvline(1, color=drawing.INK, linewidth=0.5)
        axes.set_title(FAMILIES[family].title)
    target = " and AVX2" if results.setup.host.architecture == X86_64 else ""
    labels = {
        BASELINE: "over portable C at -O3",
        BEST_PORTABLE: f"over it with link-time optimisation{target}",
    }
    keys = [Patch(color=colours[name], linewidth=0) for name in baselines]
    drawing.legend(figure, keys, [labels[name] for name in baselines])
    caption = (
        f"What hand-written code ({code(variant)}) gains, by class of work, over "
        f"{listing(map(code, baselines))}. Each bar is a geometric mean over operations and "
        "parameter sets, on a logarithmic axis."
        f"{_gain_in_batches(results, variant)}{_gain_in_lanes(results, variant)}"
    )
    return Chart(figure, caption, data)


def _gain_in_batches(results: Results, variant: str) -> str:
    """A sentence on ML-KEM's sampling, whose mean includes single streams that no call draws."""
    rows = where(results.comparisons, baseline=BASELINE, candidate=variant)
    batched = where(rows, operation=["gen_a", "noise_batch", "noise_keygen"])["speedup"].dropna()
    if batched.empty or where(rows, operation=["noise", "noise_eta2"]).empty:
        return ""
    gain = geometric_mean(batched)
    return (
        " ML-KEM's sampling includes single polynomials; for the batches that its calls draw, the "
        f"speedup over {code(BASELINE)} is {times(gain, 2)}."
    )


def _gain_in_lanes(results: Results, variant: str) -> str:
    """A sentence on Keccak in vectors, which the bar for one state does not show."""
    batches = where(results.permutations, operation="keccak_batch", variant=variant)
    alone = where(results.permutations, operation="keccak", variant=BASELINE)
    both = batches.merge(alone, on="scheme", suffixes=("", "_alone"))
    if (each := (both["per_lane_alone"] / both["per_lane"]).dropna()).empty:
        return ""
    gain = geometric_mean(each)
    is_scalar = variant.startswith(("avx2", "neon"))
    return " One Keccak state is scalar code, so that bar owes nothing to SIMD." * is_scalar + (
        f" With {both['lanes'].iloc[0]} states side by side, the speedup for each is "
        f"{times(gain, 2)} over {code(BASELINE)}."
    )


def time_shares(results: Results) -> Chart:
    """Lane scheduling overlaps the parts, so the hand-written code is drawn without it."""
    roster = results.roster
    wanted = [BASELINE, BEST_PORTABLE, *map(roster.unscheduled, roster.best_written)]
    parts = where(results.breakdown, variant=[v for v in wanted if not roster.is_scheduled(v)])
    scheme = leading(
        selection.require(parts, "no whole call was measured with its parts")["scheme"]
    )
    calls = names(where(parts, scheme=scheme), "call")
    call = calls[len(calls) // 2]
    data = where(parts, scheme=scheme, call=call)
    data = data.assign(group=[describe(scheme, part).group for part in data["part"]])
    variants = selection.in_plan_order(results, names(data, "variant"))
    shares = data.pivot_table("share", "variant", "group", "sum").reindex(variants).clip(lower=0)
    shown = {
        group: look for group, look in _PARTS.items() if group in shares and shares[group].any()
    }
    figure, (axes,) = drawing.row_panels(variants, 1, 0.17, banded=False)
    figure.set_figheight(figure.get_figheight() - 0.35)
    left = np.zeros(len(variants))
    for group, (_, colour) in shown.items():
        axes.barh(range(len(variants)), shares[group], 0.75, left, color=colour)
        for y, (start, share) in enumerate(zip(left, shares[group], strict=True)):
            if share > 0.4 / figure.get_figwidth():
                ink = "white" if group == "arithmetic" else "black"
                axes.text(
                    start + share / 2,
                    y,
                    percent(share, 0),
                    c=ink,
                    ha="center",
                    va="center_baseline",
                    size=7,
                )
        left += shares[group].to_numpy()
    whole = keyed(where(results.centres, scheme=scheme, operation=call), "variant")
    for y, variant in enumerate(variants):
        drawing.value_label(
            axes, drawing.time_label(duration(whole[variant,]["seconds"])), left[y], y, 8
        )
    axes.set_xlim(0, left.max() * (1 + 0.75 / figure.get_figwidth()))
    axes.set_xticks([])
    axes.spines["bottom"].set_visible(False)
    keys = [Patch(color=colour, linewidth=0) for _, colour in shown.values()]
    drawing.legend(figure, keys, [label for label, _ in shown.values()])
    caption = (
        f"Where the time of {code(call)} goes in {literal(scheme)}, with the whole call's time on "
        "the right. Each part is timed alone."
    )
    if "custom" in shown:
        caption += " Other is the remainder."
    return Chart(figure, caption, data)


def timeline(results: Results) -> Chart:
    roster = results.roster
    wanted = [roster.unscheduled(roster.platform.simd), *roster.best_written]
    data = where(results.timeline, variant=wanted)
    scheme = leading(selection.require(data, "the run holds no trace of the lanes")["scheme"])
    data = where(data, scheme=scheme)
    variants = selection.in_plan_order(results, names(data, "variant"))
    lanes = [roster.lanes(scheme, variant) for variant in variants]
    figure = new_figure(0.7 + 0.22 * len(variants) + 0.095 * sum(lanes))
    panels = figure.subplots(len(variants), squeeze=False, sharex=True, height_ratios=lanes)[:, 0]
    for axes, variant, count in zip(panels, variants, lanes, strict=True):
        rows = where(data, variant=variant)
        steps = rows["step"].max() + 1
        axes.barh(range(count), steps, 1, 0.5, color="#f4f4f4", ec="white", lw=0.8)
        colours = list(rows["work"].map(_WORK))
        axes.barh(rows["lane"], 1, 1, rows["step"] + 0.5, color=colours, ec="white", lw=0.8)
        axes.set(ylim=(count - 0.5, -0.5), yticks=[], ylabel="Lanes")
        axes.spines[["left", "bottom"]].set_visible(False)
        axes.tick_params(length=0)
        axes.set_title(f"{variant}: {steps} steps", loc="left", family=drawing.CODE_FONT, size=8)
    ticks = [1, *range(5, data["step"].max() + 2, 5)]
    panels[-1].set_xticks(ticks, list(map(str, ticks)))
    panels[-1].set(xlim=(0.5, data["step"].max() + 1.5), xlabel="Step")
    keys = [Patch(color=colour, linewidth=0) for colour in _WORK.values()]
    drawing.legend(figure, keys, [work.capitalize() for work in _WORK])
    caption = (
        f"The Keccak permutations of one encapsulation in {literal(scheme)}, traced in the real "
        "code. A step is one permutation of all busy lanes; grey lanes are idle. A step with one "
        "busy lane runs the permutation for a single state, which may take less time."
    )
    return Chart(figure, caption, data)


def _kilocycles(results: Results) -> str:
    return f"thousands of {results.shown_unit}"


def call_times(results: Results) -> Table:
    """Our builds' whole calls."""
    roster = results.roster
    wanted = [BASELINE, BEST_PORTABLE, *roster.best_written]
    rows = where(results.centres, variant=[name for name in wanted if name in roster.own])
    is_call = [r["operation"] in family_of(r["scheme"]).whole_calls for r in records(rows)]
    data = selection.require(
        rows[is_call] if len(rows) else rows, "the run has no whole call of ours"
    )
    variants = selection.in_plan_order(results, names(data, "variant"))
    found = keyed(data, "scheme", "operation", "variant")

    def time(row: Record | None) -> str:
        return significant(row["centre"] * results.scale / 1000) if row else grid.ABSENT

    lines: list[Row] = [
        [
            scheme,
            *(
                time(found.get((scheme, c, v)))
                for c in family_of(scheme).whole_calls
                for v in variants
            ),
        ]
        for scheme in names(data, "scheme")
    ]
    calls = zip(*(FAMILIES[name].whole_calls for name in results.families), strict=True)
    groups = [" or ".join(map(code, dict.fromkeys(alike))) for alike in calls]
    columns = grid.grouped_columns(groups, list(map(code, variants)), "Scheme")
    widest = ((data["high"] - data["low"]) / 2 / data["centre"]).max()
    caption = f"Times of whole calls, in {_kilocycles(results)}."
    if np.isfinite(widest):
        caption += f" No 95% interval has a half-width over {percent(widest)}."
    return Table(caption, columns, lines, data)


def libraries(results: Results) -> Table:
    """Each library at its fastest, in the middle parameter sets."""
    roster = results.roster
    if not results.has_league:
        raise Unavailable("the run sets no peer or manifest against others on whole calls")
    portable = [build for ours, build in PQCLEAN.items() if not KNOWN[ours].hand_written]
    peers = [name for name in roster.peers if name.removesuffix("-native") not in portable]
    data = where(results.league, league=PLAIN, scheme=middle_sets(names(results.league, "scheme")))
    data = where(data, variant=[*roster.best_written, *roster.manifests, *(peers or roster.peers)])
    selection.require(data, "the run has no hand-written code, peer or manifest to rank")
    library = data["variant"].mask(
        data["variant"].isin(peers), data["variant"].str.removesuffix("-native")
    )
    fastest = data.assign(library=library).sort_values("centre", kind="stable")
    fastest = fastest.drop_duplicates(["library", "scheme", "call"])
    cells = list(dict.fromkeys(zip(data["scheme"], data["call"], strict=True)))
    found = keyed(fastest, "library", "scheme", "call")
    lags = fastest.assign(lag=np.log(fastest["speedup"])).groupby("library")["lag"].mean()

    def time(row: Record | None) -> Cell | str:
        if row is None:
            return grid.ABSENT
        notes: tuple[str, ...] = (
            () if row["alike"] else ("Includes the check of the key, which it cannot leave out.",)
        )
        note = roster.build(row["scheme"], row["variant"]).notes.get(row["operation"], "")
        notes += (f"{literal(note[0].upper() + note[1:])}.",) if note else ()
        return Cell(significant(row["centre"] * results.scale / 1000), notes)

    def remarks(name: str) -> Iterator[str]:
        own = fastest[fastest["library"] == name]
        if len(wiping := names(own[own["wipes"]], "scheme")):
            only = f" in {family_of(wiping[0]).title} only"
            yield f"Wipes its secrets{'' if own['wipes'].all() else only}."
        described = roster.build(*own[["scheme", "variant"]].iloc[0]).description
        if name in roster.peers and "portable" in described:
            yield f"{literal(described)}."

    def lines_of(name: str) -> Iterator[Row]:
        label = grid.name_cell(name) + " (ours)" * (name in roster.own)
        yield [Cell(label, tuple(remarks(name))), *(time(found.get((name, *c))) for c in cells)]
        # Without this row, calls that leave out the check would stand against calls that make it.
        checked = keyed(where(results.league, league=CHECKED, variant=name), "scheme", "call")
        if name in roster.own and checked:
            yield [
                "the same, with key checks",
                *(time(checked.get(c)) if c in checked else "" for c in cells),
            ]

    lines = [line for name in lags.sort_values().index for line in lines_of(str(name))]
    columns = [Column("Library", left=True), *(Column(code(c), group=literal(s)) for s, c in cells)]
    caption = (
        f"Whole calls from and to bytes, in {_kilocycles(results)}, fastest first by geometric "
        "mean. Where a library was also built for this very processor, each time is the lower. "
        "The supplement has the versions."
    )
    if len(found) < len(cells) * len(lags):
        caption += " A dash marks a call that the library does not offer from bytes."
    return Table(caption, columns, lines, fastest)
