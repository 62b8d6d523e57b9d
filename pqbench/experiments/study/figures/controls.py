"""Tables of what the run says of its own accuracy: the planted control, and a shared core."""

from pqbench.analysis.results import Results
from pqbench.report import grid, selection
from pqbench.report.selection import names, where
from pqbench.report.table import Column, Row, Table
from pqbench.report.text import code, literal, percent, times

_SHARED_OPERATIONS = ("ntt", "invntt", "keccak")
# The half-width at which a study should find the planted slowdown.
_NARROW = 0.005


def planted(results: Results) -> Table:
    data = selection.require(results.planted, "the run has no planted control")
    narrow = data[data["half_width"] <= _NARROW]
    rows: list[Row] = [
        [
            label,
            str(len(cells)),
            str(cells["found"].sum()),
            percent(cells["slowdown"].median(), 2),
        ]
        for label, cells in (("Any", data), (f"At most {percent(_NARROW, 1)}", narrow))
        if len(cells)
    ]
    columns = [Column("Half-width", left=True), Column("Cells"), Column("Found")]
    columns += [Column("Median slowdown")]
    caption = (
        f"The planted control: the whole calls of {code(data['variant'].iloc[0])}, with a busy "
        "loop that adds 2% to each sample, against its original. It is found where the verdict is "
        "“slower”. The half-width is that of the 95% interval. The CSV file has every cell."
    )
    return Table(caption, columns, rows, data)


def sharing(results: Results) -> Table:
    reason = "the core was seldom shared" if results.setup.has_probes else "the run has no probes"
    data = selection.require(results.sharing, reason)
    scheme = selection.lead_scheme(data)
    shown = where(data, scheme=scheme)
    wanted = [*selection.family(results).whole_calls, *_SHARED_OPERATIONS]
    shown = where(shown, operation=selection.prefer(names(shown, "operation"), wanted, len(wanted)))
    variants = selection.featured(results, shown)
    cells: grid.CellMakers = {
        "Slowdown": lambda row: times(row["slowdown"]),
        "±%": lambda row: grid.half_width(row["slowdown"], row["low"], row["high"]),
    }
    columns = grid.grouped_columns(list(map(grid.name_cell, variants)), list(cells))
    caption = (
        f"Time in {literal(scheme)} while another thread was busy on the core, over the time on a "
        "quiet core, with the half-width of its 95% interval. What that thread ran is unknown, and "
        "other work would give other figures. The CSV file has every cell."
    )
    return Table(caption, columns, grid.operation_rows(shown, "variant", variants, cells), data)
