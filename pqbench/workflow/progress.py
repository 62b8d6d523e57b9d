"""Where a workflow is among its steps, and about how long it has left.

Each stage is a process of its own, so they share this through a file, and through the outputs
that exist. The seconds are guesses from a two-core machine, scaled by how the run has gone so far.
"""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from pqbench.files import write_atomically
from pqbench.records.provenance import Record
from pqbench.terminal import minutes

PROGRESS_FILE = "progress.json"


class Step(Record):
    title: str
    # For each file that it makes: the seconds that it usually takes.
    outputs: dict[Path, float]


class Steps(Record):
    """Those of one command, without the outputs that were up to date when it began."""

    began: float
    steps: tuple[Step, ...]

    @classmethod
    def begin(cls, steps: Sequence[Step], work: Path) -> None:
        own = cls(began=time.time(), steps=tuple(step for step in steps if step.outputs))
        write_atomically(work / PROGRESS_FILE, own.model_dump_json())

    @classmethod
    def read(cls, work: Path) -> Self | None:
        path = work / PROGRESS_FILE
        return cls.model_validate_json(path.read_bytes()) if path.exists() else None

    def line(self, output: Path, detail: str, seconds_left: float | None = None) -> str:
        """Says where the stage that makes `output` is. It may know its own `seconds_left`."""
        places = [at for at, step in enumerate(self.steps) if output in step.outputs]
        if not places:
            return detail
        usual = {path: seconds for step in self.steps for path, seconds in step.outputs.items()}
        pending = {path: s for path, s in usual.items() if not self._is_made(path)}
        done = sum(usual.values()) - sum(pending.values())
        if seconds_left is not None:
            done += max(0, pending.pop(output, 0) - seconds_left)
        # A minute of each keeps the first few outputs from deciding the pace.
        pace = (time.time() - self.began + 60) / (done + 60)
        left = pace * sum(pending.values()) + (seconds_left or 0)
        step = f"[{places[0] + 1}/{len(self.steps)}] {self.steps[places[0]].title}"
        return f"{step}: {detail}; about {minutes(left)} left"

    def _is_made(self, path: Path) -> bool:
        return path.exists() and path.stat().st_mtime >= self.began - 1
