"""A figure with its caption and data, the house style, and the file formats."""

import io
import logging
import shutil
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import matplotlib.style
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.backends.backend_pgf import LatexError
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import Formatter, FuncFormatter

from pqbench.report.text import literal, to_latex

PAGE_WIDTH = 6.3
# Leaves room for the caption on A4 and on letter paper.
MOST_HEIGHT = 7.6
# In a figure narrower than this, panels stand above each other.
NARROW = 5.0
SMALLEST_TEXT = 7

_STYLE: dict[str, Any] = {
    # cmr10 lacks ×, δ, the minus sign and the en dash, which STIX supplies.
    "font.family": ["serif", "STIXGeneral"],
    "font.serif": ["cmr10"],
    "font.monospace": ["cmtt10"],
    "font.size": 8,
    "text.parse_math": False,
    "text.hinting": "no_hinting",
    "axes.formatter.use_mathtext": True,
    "axes.titlesize": 9,
    "axes.titlepad": 4,
    "axes.linewidth": 0.5,
    "axes.axisbelow": True,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "figure.labelsize": 9,
    "grid.color": "#dddddd",
    "grid.linewidth": 0.4,
    "hatch.linewidth": 0.5,
    "xtick.major.width": 0.5,
    "ytick.major.width": 0.5,
    "xtick.major.size": 2.5,
    "ytick.major.size": 2.5,
    "legend.frameon": False,
    "legend.handletextpad": 0.4,
    "legend.columnspacing": 1.5,
    "savefig.facecolor": "white",
    "pdf.fonttype": 42,
    "svg.fonttype": "path",
    "pgf.texsystem": "pdflatex",
    "pgf.rcfonts": False,
}


@dataclass(frozen=True, eq=False)
class Chart:
    figure: Figure
    caption: str
    data: pd.DataFrame


class NoPgf(Exception):
    """TeX cannot set the figure's text; the message has the cure."""


@contextmanager
def house_style(name: str, width: float = PAGE_WIDTH) -> Iterator[None]:
    """Overrides any matplotlibrc. The name makes an SVG's ids repeatable, and its own."""
    # The Computer Modern files are older than fontTools thinks possible, and it says so.
    logging.getLogger("fontTools").setLevel(logging.ERROR)
    with matplotlib.style.context(
        ["default", _STYLE | {"svg.hashsalt": name, "figure.figsize": (width, 1)}]
    ):
        yield


def new_figure(height: float) -> Figure:
    """At its final size, in inches."""
    width = matplotlib.rcParams["figure.figsize"][0]
    return Figure(figsize=(width, min(height, MOST_HEIGHT)), layout="constrained")


def is_narrow() -> bool:
    """Whether figures are now drawn for one column of two."""
    return bool(matplotlib.rcParams["figure.figsize"][0] < NARROW)


def side_by_side(count: int, height: float, **options: Any) -> tuple[Figure, list[Axes]]:
    """A figure of panels in a row; or in a column, if it is narrow."""
    figure = new_figure(height)
    if not is_narrow():
        return figure, list(figure.subplots(1, count, squeeze=False, **options)[0])
    # The legend and the axis's title need their room once, and each panel a title and ticks.
    figure.set_figheight(min(0.6 + (height - 0.35) * count, 1.1 * MOST_HEIGHT))
    return figure, list(figure.subplots(count, 1, squeeze=False, **options)[:, 0])


def fit_text(figure: Figure) -> None:
    """Raises small text to the size that publishers ask for, and folds long titles of axes."""
    if is_narrow():
        for text in figure.findobj(Text):
            text.set_fontsize(max(float(text.get_fontsize()), SMALLEST_TEXT))
        for text in figure.texts:
            text.set_text(textwrap.fill(text.get_text(), round(15 * figure.get_figwidth())))


def to_pdf(figure: Figure) -> bytes:
    return _save(figure, "pdf", metadata=dict.fromkeys(("Creator", "Producer", "CreationDate")))


def to_svg(figure: Figure) -> bytes:
    return _save(figure, "svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))


def to_pgf(figure: Figure) -> bytes:
    """Rewrites the figure's text as LaTeX, so it must be the last format saved."""
    if shutil.which("pdflatex") is None:
        raise NoPgf("PGF needs pdflatex. Install TeX Live, or use the PDF.")
    for text in figure.findobj(Text):
        text.set_text(_latex_lines(text.get_text()))
    for axes in figure.axes:
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_formatter(_in_latex(axis.get_major_formatter()))
    try:
        return _save(figure, "pgf")
    except (LatexError, RuntimeError, ValueError) as error:
        raise NoPgf("pdflatex failed. Install texlive-latex-recommended.") from error


def _latex_lines(text: str) -> str:
    return "\n".join(to_latex(literal(line)) for line in text.split("\n"))


def _in_latex(formatter: Formatter) -> Formatter:
    return FuncFormatter(lambda value, position: _latex_lines(formatter(value, position)))


def _save(figure: Figure, suffix: str, **options: Any) -> bytes:
    content = io.BytesIO()
    figure.savefig(content, format=suffix, **options)
    # Laying out is the slow part, and every format should have the same layout.
    figure.set_layout_engine(None)
    return content.getvalue()
