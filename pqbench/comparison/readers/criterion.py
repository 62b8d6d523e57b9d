"""criterion's sample.json. A time is the total of one batch, and a file is one process."""

from pathlib import Path

from pqbench.comparison.readers.documents import expect, parse, text, times_at
from pqbench.comparison.readers.series import Format, Name, Reading, one_process
from pqbench.comparison.readers.source import read_text
from pqbench.errors import InputError

FORMAT = Format(
    "criterion",
    "Its samples share a process: run cargo bench 5 times or more, each with its own "
    "CRITERION_HOME inside one folder, and give that folder.",
    labelled=True,
)
SAMPLE_FILES = ("sample.json", "sample.json.gz")
# criterion keeps the last run under this name, beside `base` and any saved baseline.
LATEST = "new"


def read(iterations: object, totals: object, path: Path) -> Reading:
    counts, batches = times_at(iterations, "iters"), times_at(totals, "times")
    if counts.size != batches.size or not counts.size:
        raise InputError(
            f"it has {counts.size} counts of iterations and {batches.size} times. Record it again."
        )
    if counts.min() < 1:
        raise InputError(f"iters[{counts.argmin()}] counts no iteration. Record it again.")
    return Reading([one_process(_name(path.absolute()), FORMAT, "ns", batches / counts)])


def _name(path: Path) -> Name:
    folder = path.parent
    in_tree = folder.name in (LATEST, "base") or (folder.parent / LATEST / "sample.json").exists()
    in_tree = in_tree and path.name in SAMPLE_FILES
    variant = folder.name if in_tree else ""
    if not (beside := folder / "benchmark.json").is_file():
        return Name("", folder.parent.name if in_tree else "", variant)
    try:
        described = expect(parse(read_text(beside)), dict, "its content")
        return Name("", text(described.get("full_id"), "full_id"), variant)
    except InputError as error:
        raise InputError(f"{beside.name} beside it: {error}") from error
