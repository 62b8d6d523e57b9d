"""Makes Snakemake go by content. Left to itself, it misses a file replaced by an older one.

A stamp holds the hash of some files, and is written only when that changes. Rules take stamps as
inputs, so they run again exactly when the content is new, whatever the files' own dates.
"""

from collections.abc import Iterable
from pathlib import Path

from pqbench.builds.cache import content_key, file_sha256
from pqbench.files import write_atomically
from pqbench.registry import STANDALONE, STUDY
from pqbench.resources import PACKAGE, PAPER_TEMPLATES
from pqbench.workflow.study import Study

_DRAWING = {"figures", "figures.py", "tables", "tables.py"}


def refresh_stamps(study: Study) -> None:
    """Stamps each experiment's samples, the analysis's code, the report's code and the text."""
    analysis = _files("stats", "analysis", "records", "schemes", "experiments", "variants.py")
    stamped = {
        "analysis": [
            file
            for file in analysis
            if file.suffix == ".py" and _DRAWING.isdisjoint(file.relative_to(PACKAGE).parts)
        ],
        "report": [file for file in _files("report", "experiments") if file.suffix == ".py"],
        "text": [file for file in _files(PAPER_TEMPLATES, "experiments") if file.suffix != ".py"],
    }
    if study.config.templates:
        stamped["text"] += _files(Path(study.config.templates).absolute())
    # A run's index holds the hashes of all its files.
    stamped |= {name: [study.samples(name)] for name in (STUDY, *STANDALONE)}
    for name, files in stamped.items():
        write_stamp(study.stamp(name), files)


def write_stamp(stamp: Path, files: Iterable[Path]) -> None:
    """Brings one stamp up to date. Files that do not exist count for nothing."""
    key = content_key(*((file.name, file_sha256(file)) for file in files if file.exists()))
    if not stamp.exists() or stamp.read_bytes() != key.encode():
        write_atomically(stamp, key)


def _files(*places: str | Path) -> list[Path]:
    paths = [PACKAGE / place for place in places]
    found = (file for path in paths for file in (path, *path.rglob("*")))
    return sorted(file for file in found if file.is_file() and file.suffix != ".pyc")
