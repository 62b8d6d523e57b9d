"""The paper: one set of templates, set as LaTeX and as a self-contained web page."""

from pqbench.report.paper.pdf import compile_pdf
from pqbench.report.paper.sources import write_sources

__all__ = ["compile_pdf", "write_sources"]
