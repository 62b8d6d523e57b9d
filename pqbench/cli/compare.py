"""`pqbench compare`."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pqbench
from pqbench.comparison.output import form_of, require_form
from pqbench.comparison.output.wording import gate_sentence, remarks
from pqbench.comparison.saved import as_path
from pqbench.errors import InputError
from pqbench.report.text import to_plain
from pqbench.terminal import say


def compare(
    baseline: str, candidate: str, form: str, outputs: Sequence[Path], **options: Any
) -> int:
    form = require_form(form)
    check_outputs(outputs, [as_path(baseline, "baseline"), as_path(candidate, "candidate")])
    report = pqbench.compare(baseline, candidate, **options)
    for path in outputs:
        report.save(path)
    sys.stdout.write(report.render(form))
    if form == "csv":
        for remark in remarks(report):
            say(to_plain(remark))
    if report.gate and form != "table":
        say(to_plain(gate_sentence(report.gate)))
    return int(report.gate is not None and not report.gate.passed)


def check_outputs(outputs: Sequence[Path], inputs: Sequence[Path]) -> None:
    """Before any work, which may take minutes."""
    for output in outputs:
        form_of(output)
        if output.is_dir():
            raise InputError(f"The output {output} is a folder. Name a file.")
        for given in filter(Path.exists, inputs):
            if output.exists() and output.samefile(given):
                raise InputError(f"The output {output} would overwrite an input. Name another.")
            if output.resolve().is_relative_to(given.resolve()):
                raise InputError(
                    f"The output {output} would be among the timings in {given}. Name another."
                )
