"""`pqbench history`: prints the speed of each commit and the steps, or writes them to a file."""

import base64
import html
import json
import math
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from pqbench.errors import InputError
from pqbench.files import write_atomically
from pqbench.report.table import to_csv
from pqbench.report.text import interval, times, to_plain
from pqbench.terminal_table import format_table
from pqbench.workflow.history import History, trace

_STEP_KEYS = ("commit", "scheme", "operation", "speedup")
_POINT_KEYS = (*_STEP_KEYS, "low", "high")
_SHORT = 10


def history(
    manifest: str, commits: str, operations: Sequence[str], as_json: bool, outputs: Sequence[Path]
) -> None:
    forms = {".txt": _text, ".json": _json, ".csv": _csv, ".html": _html}
    for output in outputs:
        if output.suffix.lower() not in forms or output.is_dir():
            raise InputError(f"The output {output} must be a file that ends in {', '.join(forms)}.")
    found = trace(manifest, commits, operations)
    try:
        print((_json if as_json else _text)(found), end="")
    finally:
        for output in outputs:
            write_atomically(output, forms[output.suffix.lower()](found))


def _json(found: History) -> str:
    content = {
        "points": [{key: row[key] for key in _POINT_KEYS} for row in found.points],
        "steps": [{key: row[key] for key in _STEP_KEYS} for row in found.steps],
        "skipped": [{"commit": commit, "reason": why} for commit, why in found.skipped.items()],
    }
    return json.dumps(content, indent=2, allow_nan=False) + "\n"


def _csv(found: History) -> str:
    return to_csv(pd.DataFrame(found.points, columns=list(_POINT_KEYS)))


def _named(found: History, commit: str) -> str:
    return f"{commit[:_SHORT]} ({''.join(filter(str.isprintable, found.subjects[commit]))[:50]})"


def _text(found: History) -> str:
    if found.points:
        rows = [
            [
                row["commit"][:_SHORT],
                row["scheme"],
                row["operation"],
                times(row["speedup"]),
                to_plain(interval(row["low"], row["high"])),
            ]
            for row in found.points
        ]
        headers = ["commit", "scheme", "operation", "speedup", "95% interval"]
        lines = [f"Against {_named(found, found.points[0]['baseline'])}:"]
        lines += [format_table(headers, rows, left=3), ""]
    else:
        lines = ["Nothing was compared: no two commits that can be timed differ in their code."]
    lines += [f"Skipped {_named(found, commit)}: {why}" for commit, why in found.skipped.items()]
    lines += dict.fromkeys(w for row in found.points if not row["quiet"] for w in row["warnings"])
    for step in found.steps:
        size = times(math.exp(abs(math.log(step["speedup"]))))
        before, after = (found.commits.index(step[side]) for side in ("baseline", "commit"))
        has_gap = found.skipped.keys() & found.commits[before:after]
        doubt = ", or a skipped commit before it," if has_gap else ""
        lines.append(
            f"{_named(found, step['commit'])}{doubt}"
            f" made {step['operation']} of {step['scheme']} {size} {step['verdict']}."
        )
    if found.points and not found.steps:
        lines.append("No one commit is shown to change a time by over 1%.")
    return "\n".join(lines) + "\n"


def _html(found: History) -> str:
    picture = base64.b64encode(_plot(found)).decode()
    return (
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width"><title>Speed by commit</title></head>\n'
        '<body><h1>Speed by commit</h1><img style="max-width: 100%" alt="The speedups below" '
        f'src="data:image/svg+xml;base64,{picture}">\n'
        f'<pre style="overflow-x: auto">{html.escape(_text(found))}</pre></body></html>\n'
    )


def _plot(found: History) -> bytes:
    # Imported late: no other form needs matplotlib.
    from pqbench.report.chart import house_style, new_figure, to_svg
    from pqbench.report.drawing import INK, code_label

    points = pd.DataFrame(found.points, columns=list(_POINT_KEYS))
    with house_style("history"):
        figure = new_figure(3.2)
        axes = figure.subplots()
        axes.axhline(1, color=INK, linewidth=0.6)
        for (_, operation), rows in points.groupby(["scheme", "operation"], sort=False):
            xs = [found.commits.index(commit) for commit in rows["commit"]]
            label = code_label(str(operation))
            (line,) = axes.plot(xs, rows["speedup"], "o-", markersize=3, label=label)
            axes.vlines(xs, rows["low"], rows["high"], line.get_color(), linewidth=0.8)
        steps = {found.commits.index(step["commit"]): step["commit"] for step in found.steps}
        for at, commit in steps.items():
            axes.axvline(at, color=INK, linestyle=":", linewidth=0.6)
            axes.text(at, 1.01, commit[:7], transform=axes.get_xaxis_transform(), ha="center")
        axes.set(xlabel="Commits since the start", ylabel="Speedup, with 95% interval")
        axes.locator_params(axis="x", integer=True)
        if found.points:
            figure.legend(loc="outside lower center", ncols=5)
        return to_svg(figure)
