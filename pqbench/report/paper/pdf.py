"""Running pdflatex on a build folder."""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from pqbench.errors import PqbenchError
from pqbench.files import write_atomically
from pqbench.report.tex import how_to_get_pdf

_OPTIONS = ("-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape")
_MOST_PASSES = 5
_SECONDS_A_PASS = 300
_LOG_LINES = 20
_UNSETTLED = re.compile(r"Rerun to get|Rerun LaTeX")
_ABSENT = re.compile(r"File `(\S+\.(?:sty|cls|def))' not found")


def compile_pdf(build_folder: Path, name: str = "paper") -> str | None:
    """Makes NAME.pdf. If TeX or one of its packages is absent, returns how to get the PDF."""
    pdf, log_file = build_folder / f"{name}.pdf", build_folder / f"{name}.log"
    pdf.unlink(missing_ok=True)
    pdflatex = shutil.which("pdflatex")
    if pdflatex is None:
        return how_to_get_pdf("pdflatex is not installed")
    with tempfile.TemporaryDirectory(prefix="pqbench-tex-") as scratch:
        # TeX looks here first, so what an earlier run left in the build folder cannot break it.
        for suffix in ("aux", "toc"):
            Path(scratch, f"{name}.{suffix}").touch()
        for _ in range(_MOST_PASSES):
            succeeded, log = _run(pdflatex, pdf.with_suffix(".tex"), scratch)
            if not succeeded or not _UNSETTLED.search(log):
                break
        write_atomically(log_file, log)
        if succeeded:
            write_atomically(pdf, Path(scratch, pdf.name).read_bytes())
            return None
    if absent := _ABSENT.search(log):
        return how_to_get_pdf(f"TeX lacks {absent[1]}")
    raise PqbenchError(f"LaTeX failed; the whole log is {log_file}.\n{_from_error(log)}")


def _run(pdflatex: str, source: Path, scratch: str) -> tuple[bool, str]:
    try:
        finished = subprocess.run(
            [pdflatex, *_OPTIONS, f"-output-directory={scratch}", source.name],
            cwd=source.parent,
            # TeX would fold its messages at 79 columns.
            env=os.environ | {"max_print_line": "1000"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=_SECONDS_A_PASS,
            check=False,
        )
    except subprocess.TimeoutExpired:
        return False, f"! pdflatex was stopped after {_SECONDS_A_PASS} s."
    return finished.returncode == 0, finished.stdout.decode(errors="replace")


def _from_error(log: str) -> str:
    lines = log.splitlines()
    errors = (index for index, line in enumerate(lines) if line.startswith("!"))
    start = next(errors, max(0, len(lines) - _LOG_LINES))
    return "\n".join(lines[start : start + _LOG_LINES])
