"""What the figures share: colours, panels of named rows, scales and marks."""

import itertools
import math
import textwrap
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

import pandas as pd
from matplotlib import rcParams
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from pqbench.report.chart import PAGE_WIDTH, SMALLEST_TEXT, is_narrow, side_by_side
from pqbench.report.selection import DIFFERENT, shorten
from pqbench.schemes import SCHEMES
from pqbench.variants import KNOWN

INK = "#222222"
CODE_FONT = ["monospace"]
SMALL = 6.5

# Paul Tol's muted palette.
_SPARE_COLOURS = ("#882255", "#999933", "#88CCEE", "#DDCC77", "#AA4499")
_SCHEME_COLOURS = ("#332288", "#CC6677", "#117733", "#AA4499", "#999933", "#44AA99")
_SCHEME_MARKERS = "os^Dvp"
_LEGEND_CHARACTERS = 105


@dataclass(frozen=True)
class Look:
    colour: str
    marker: str


def variant_colours(variants: Iterable[str]) -> dict[str, str]:
    """Give it all of a run's variants, so that a user's variant has one colour throughout."""
    spare = itertools.cycle(_SPARE_COLOURS)
    fixed = {name: variant.colour for name, variant in KNOWN.items()}
    return {variant: fixed.get(variant) or next(spare) for variant in variants}


def scheme_looks(schemes: Sequence[str]) -> dict[str, Look]:
    order = list(dict.fromkeys([*SCHEMES, *schemes]))
    places = {scheme: order.index(scheme) % len(_SCHEME_COLOURS) for scheme in schemes}
    return {s: Look(_SCHEME_COLOURS[i], _SCHEME_MARKERS[i]) for s, i in places.items()}


def code_label(name: str) -> str:
    """A user's name for CODE_FONT, which has ASCII only."""
    return shorten("".join(c if " " <= c <= "~" else f"(U+{ord(c):04X})" for c in name))


def scheme_label(scheme: str) -> str:
    """cmr10 has other glyphs in the places of much of ASCII's punctuation."""
    return "".join(c if c.isalnum() or c in "-+.()" else " " for c in code_label(scheme))


def short_scheme_labels(schemes: Sequence[str]) -> list[str]:
    """512, 768 and 1024, where that is not ambiguous."""
    ends = [scheme_label(scheme).rpartition("-")[2] for scheme in schemes]
    return ends if len(set(ends)) == len(ends) else list(map(scheme_label, schemes))


def row_panels(
    rows: Sequence[str],
    count: int,
    row_height: float,
    *,
    banded: bool = True,
    starred: Collection[str] = (),
) -> tuple[Figure, list[Axes]]:
    """Panels side by side. Row i, counted from the top, is centred on y = i."""
    figure, panels = side_by_side(count, 1.1 + row_height * len(rows))
    label_rows(panels, [code_label(row) + "*" * (row in starred) for row in rows], banded=banded)
    return figure, panels


def label_rows(
    panels: Sequence[Axes],
    labels: Sequence[str],
    *,
    banded: bool = True,
    font: list[str] | None = CODE_FONT,
) -> None:
    for axes in panels:
        axes.set_yticks([])
        axes.set_ylim(len(labels) - 0.5, -0.5)
        axes.spines["left"].set_visible(False)
        axes.grid(axis="x")
        for row in range(1, len(labels) if banded else 0, 2):
            axes.axhspan(row - 0.5, row + 0.5, color="#f4f4f4", linewidth=0, zorder=0)
        if (place := axes.get_subplotspec()) and place.is_first_col():
            axes.set_yticks(range(len(labels)), labels, fontfamily=font or rcParams["font.family"])
            axes.tick_params(axis="y", length=0, labelsize=SMALLEST_TEXT if is_narrow() else 8)


def code_title(axes: Axes, name: str, width: int = 20) -> None:
    axes.set_title(textwrap.fill(code_label(name), width), fontfamily=CODE_FONT)


def offsets(count: int, extent: float = 0.8) -> list[float]:
    """Where `count` marks sit in a row, so that together they fill `extent` of it."""
    return [(index - (count - 1) / 2) * extent / count for index in range(count)]


def positions(rows: pd.DataFrame, column: str, order: Sequence[str], offset: float) -> list[float]:
    return [order.index(name) + offset for name in rows[column]]


def ratio_tick(value: float) -> str:
    return f"{value:,.6g}×"


def time_tick(value: float) -> str:
    for size, prefix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if value >= size:
            return f"{value / size:.6g}{prefix}"
    return f"{value:.6g}"


def time_label(duration: str) -> str:
    """A duration in the characters that the figures' fonts have."""
    return duration.replace("µ", "μ").replace("\u00a0", " ")


def log_axis(
    axes: Axes,
    values: Iterable[float],
    label: Callable[[float], str],
    most_ticks: int,
    margins: tuple[float, float] = (0.05, 0.05),
) -> None:
    """A logarithmic x axis around `values`; the margins are fractions of their range."""
    shown = [value for value in values if 0 < value < math.inf]
    width = max(max(shown) / min(shown), 1.02)
    low, high = min(shown) / width ** margins[0], max(shown) * width ** margins[1]
    ticks = _log_ticks(low, high, most_ticks)
    axes.set_xscale("log")
    axes.set_xticks(ticks, map(label, ticks))
    axes.minorticks_off()
    axes.set_xlim(low, high)


def _log_ticks(low: float, high: float, most: int) -> list[float]:
    if high / low < 4:
        return linear_ticks(low, high, most)
    decades = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    for mantissas in ((1, 2, 5), (1, 3), (1,)):
        ticks = [m * 10.0**d for d in decades for m in mantissas if low <= m * 10.0**d <= high]
        if len(ticks) <= most:
            return ticks
    return ticks[:: math.ceil(len(ticks) / most)]


def linear_ticks(low: float, high: float, most: int) -> list[float]:
    ticks = MaxNLocator(most, steps=[1, 2, 5, 10]).tick_values(low, high)
    return [round(float(tick), 9) + 0.0 for tick in ticks if low <= tick <= high]


def speedup_axis(
    axes: Axes, rows: pd.DataFrame, most_ticks: int, margins: tuple[float, float] = (0.05, 0.05)
) -> None:
    """Holds every speedup of `rows` with its interval, and a line at 1×."""
    values = [1.0, *rows["speedup"], *rows["low"], *rows["high"]]
    log_axis(axes, values, ratio_tick, most_ticks, margins)
    axes.axvline(1, color=INK, linewidth=0.5, zorder=1.5)


def dots(axes: Axes, rows: pd.DataFrame, ys: Sequence[float], look: Look) -> None:
    """Speedups with intervals; a marker is filled only if the verdict is a difference."""
    axes.hlines(ys, rows["low"], rows["high"], color=look.colour, linewidth=0.8)
    fills = [look.colour if verdict in DIFFERENT else "white" for verdict in rows["verdict"]]
    axes.scatter(
        rows["speedup"],
        ys,
        s=10,
        marker=look.marker,
        facecolors=fills,
        edgecolors=look.colour,
        linewidths=0.6,
        zorder=3,
    )


def on_dots(rows: pd.DataFrame) -> str:
    """What a caption says of the marks that `dots` draws for these rows."""
    return (
        "Lines are 95% bootstrap intervals over processes, and may be narrower than their marker."
        + on_hollow(rows, "marker")
    )


def on_hollow(rows: pd.DataFrame, mark: str) -> str:
    """A sentence to append to a caption, if the mark of any of these rows is hollow."""
    if rows["verdict"].isin(DIFFERENT).all():
        return ""
    return f" A hollow {mark} is not established as a difference."


def value_label(axes: Axes, text: str, x: float, y: float, size: float = SMALL) -> None:
    """A number just right of a mark."""
    label = axes.annotate(
        text, (x, y), (size / 2, 0), textcoords="offset points", va="center_baseline", size=size
    )
    label.set_in_layout(False)


def scheme_legend(figure: Figure, looks: Mapping[str, Look], rows: pd.DataFrame) -> None:
    def key(look: Look, fill: str) -> Line2D:
        return Line2D([], [], color=look.colour, marker=look.marker, mfc=fill, ms=3.5, lw=0.8)

    keys = {scheme_label(scheme): key(look, look.colour) for scheme, look in looks.items()}
    if not rows["verdict"].isin(DIFFERENT).all():
        keys["hollow: no difference established"] = key(Look(INK, "o"), "white")
    legend(figure, list(keys.values()), list(keys))


def variant_legend(figure: Figure, variants: Sequence[str], colours: Mapping[str, str]) -> None:
    keys = [Patch(color=colours[variant], linewidth=0) for variant in variants]
    legend(figure, keys, list(map(code_label, variants)), {"family": CODE_FONT})


def legend(
    figure: Figure,
    keys: Sequence[Artist],
    labels: list[str],
    font: dict[str, list[str]] | None = None,
) -> None:
    widths = [len(label) + 7 for label in labels]
    room = round(_LEGEND_CHARACTERS * figure.get_figwidth() / PAGE_WIDTH)
    columns = len(labels) if sum(widths) <= room else max(1, room // max(widths))
    blanks = [""] * len(labels)
    box = figure.legend(
        keys, blanks, loc="outside upper center", ncols=columns, handlelength=1.4, prop=font
    )
    # Set afterwards: matplotlib hides a label that begins with an underscore.
    for text, label in zip(box.get_texts(), labels, strict=True):
        text.set_text(label)
