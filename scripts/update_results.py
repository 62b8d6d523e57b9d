"""Rewrites the measured figures in the docs from a stored run. docs/paper.md lists the markers."""

import argparse
import sys
from pathlib import Path

from results_markdown import fill, has_markers

from pqbench.errors import InputError
from pqbench.experiments.reporting import analyse
from pqbench.files import write_atomically
from pqbench.records.store import load
from pqbench.registry import STUDY
from pqbench.terminal import clear_errors

ROOT = Path(__file__).resolve().parents[1]


def update(named: list[Path], run: Path, *, check: bool) -> list[Path]:
    """The pages that were out of date. Nothing is written unless all can be filled."""
    candidates = named or [ROOT / "README.md", ROOT / "docs" / "results.md"]
    texts = {page: page.read_bytes().decode() for page in candidates if named or page.exists()}
    marked = {page: text for page, text in texts.items() if has_markers(text)}
    if not marked or (named and marked != texts):
        bare = ", ".join(str(page) for page in candidates if page not in marked)
        raise InputError(
            f"There are no markers in {bare}. "
            "Add <!-- begin results --> and <!-- end results --> where the figures belong."
        )
    stored = load(run)
    results = analyse(STUDY, stored)
    experiments = {name: analyse(name, part) for name, part in stored.experiments.items()}
    filled = {page: fill(text, results, experiments) for page, text in marked.items()}
    outdated = [page for page in filled if filled[page] != marked[page]]
    for page in [] if check else outdated:
        write_atomically(page, filled[page])
    return outdated


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", nargs="*", type=Path, help="default: README.md, docs/results.md")
    parser.add_argument("--run", type=Path, default=ROOT / "data" / "reference")
    parser.add_argument("--check", action="store_true", help="write nothing; exit 1 if outdated")
    arguments = parser.parse_args()
    outdated = update(arguments.pages, arguments.run, check=arguments.check)
    for page in outdated:
        print(f"{'Out of date' if arguments.check else 'Updated'}: {page}")
    return int(arguments.check and bool(outdated))


if __name__ == "__main__":
    with clear_errors():
        sys.exit(main())
