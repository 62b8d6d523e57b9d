"""Times a manifest along a range of commits, and finds those at which its time steps."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path
from typing import Any

import pandas as pd

from pqbench.analysis.comparisons import compare
from pqbench.analysis.ratios import with_holm
from pqbench.builds.implementations import Implementation, open_implementation
from pqbench.builds.revisions import Repository, at_commit, find_manifest
from pqbench.builds.selection import choose_cells
from pqbench.config import Config
from pqbench.errors import InputError, PqbenchError, VariantError
from pqbench.records.provenance import Plan
from pqbench.schemes import describe
from pqbench.terminal import say
from pqbench.timing.job import TimeOperations
from pqbench.timing.runner import measure_in_memory
from pqbench.timing.toolchain import Toolchain, Verification
from pqbench.workflow.comparison import comparison_plan, with_needed_symbols

# The commits that are timed together. A longer range is sampled, then narrowed at its steps.
_MOST_AT_ONCE = 16
_PROCESSES, _ROUNDS = 10, 24
_Row = dict[Any, Any]


@dataclass
class History:
    """What `pqbench history` found. Rows are those of `comparisons`, with a `commit`."""

    # Oldest first. The first is the range's start.
    commits: list[str]
    subjects: dict[str, str]
    # Each against the start, or against the first commit that builds.
    points: list[_Row] = field(default_factory=list)
    # Each against the commit before.
    steps: list[_Row] = field(default_factory=list)
    # By commit: why it could not be timed.
    skipped: dict[str, str] = field(default_factory=dict)


def trace(manifest: str, commit_range: str, operations: Sequence[str]) -> History:
    """By default it times the whole calls of the manifest's first scheme.

    Raises InputError for a bad manifest or range, and PqbenchError if no commit can be timed.
    """
    path = find_manifest(manifest)
    repository = Repository.around(path.parent)
    subjects = repository.history(commit_range)
    cells, _ = choose_cells([open_implementation(None, "manifest", path)], [], operations)
    whole = [cell for cell in cells if describe(*cell).group == "whole" and not operations]
    plan = comparison_plan(whole or cells, (), Config(processes=_PROCESSES))
    history = History(list(subjects), subjects)
    search = _Search(repository, path, plan.model_copy(update={"rounds": _ROUNDS}), history)
    search.between(0, len(subjects) - 1)
    if search.start is None:
        commit, reason = next(iter(history.skipped.items()))
        raise PqbenchError(f"No commit of the range can be timed. At {commit[:12]}: {reason}")
    for rows in (history.points, history.steps):
        rows.sort(key=lambda row: history.commits.index(row["commit"]))
    return history


class _Search:
    """Fills in a History. A commit is known by its position, and its variant is named after it."""

    def __init__(self, repository: Repository, path: Path, plan: Plan, history: History) -> None:
        self._repository, self._path, self._plan, self._history = repository, path, plan, history
        self._toolchain = Toolchain()
        # For each commit that was tried: all that decides its code, or None if it cannot be timed.
        self._code: dict[int, object] = {}
        self._verified: dict[int, Verification] = {}
        self.start: int | None = None

    def between(self, first: int, last: int) -> None:
        """Times some commits from `first` to `last`, and then looks closer wherever they differ."""
        count = min(last - first, _MOST_AT_ONCE - 1)
        chosen = [first + (last - first) * n // count for n in range(count + 1)]
        usable = [at for at in chosen if self._code_at(at) is not None]
        gaps = [(a, b) for a, b in pairwise(usable) if self._code[a] != self._code[b]]
        # A commit with the same code as the one before is timed as that one.
        timed = [at for at in (*usable[:1], *(b for _, b in gaps)) if self._passes(at)]
        if self.start is None and timed:
            self.start = timed[0]
        if len(timed) < 2:
            return
        changes = self._time(timed)
        for earlier, later in pairwise(timed):
            steps = [row for row in changes if row["commit"] == self._history.commits[later]]
            same = max(at for at in usable if at < later and self._code[at] == self._code[earlier])
            is_settled = all(at in self._code for at in range(same, later))
            if steps and not is_settled and (same, later) != (first, last):
                self.between(same, later)
            else:
                self._history.steps += steps

    def _code_at(self, at: int) -> object:
        if at not in self._code:
            commit, self._code[at] = self._history.commits[at], None
            try:
                opened = at_commit(self._path, self._repository, commit)
                self._code[at] = self._add(replace(opened, name=commit))
            except (InputError, VariantError) as error:
                self._history.skipped[commit] = str(error)
        return self._code[at]

    def _add(self, implementation: Implementation) -> object:
        """Makes a commit known to the toolchain. Returns all that decides its code."""
        plain = Toolchain(host=self._toolchain.host, implementations=[implementation])
        schemes = plain.schemes(implementation.name, self._plan.schemes)
        recipes = [plain.recipe(implementation.name, scheme) for scheme in schemes]
        self._toolchain.add([implementation])
        return [(r.source_sha256, r.flags, r.common_flags, dict(r.symbols)) for r in recipes]

    def _passes(self, at: int) -> bool:
        commit, plan = self._history.commits[at], self._plan
        if at not in self._verified:
            say(f"Building and checking {commit[:12]}")
            whole = self._toolchain.implementation(commit)
            self._toolchain.add([with_needed_symbols(whole, plan.schemes, plan.operations)])
            self._verified[at] = self._toolchain.verify(commit, plan.schemes)
        if skip := self._verified[at].skipped:
            self._history.skipped[commit] = skip.reason
        return not skip

    def _time(self, timed: list[int]) -> list[_Row]:
        """Times commits in turn, and notes their points. Returns their steps from one another."""
        assert self.start is not None
        history, every = self._history, list(dict.fromkeys([self.start, *timed]))
        names = {at: history.commits[at] for at in every}
        plan = self._plan.model_copy(update={"variants": tuple(names.values())})
        verified = [self._verified[at] for at in every]
        task = TimeOperations(single_calls=False)
        run = measure_in_memory(self._toolchain, plan, task, verified=verified)
        history.skipped |= {skip.variant: skip.reason for skip in run.skipped}
        known = {point["commit"] for point in history.points} | {names[self.start]}
        new = [(names[self.start], names[at]) for at in timed if names[at] not in known]
        history.points += _with_commits(compare(run, new)) if new else []
        changes = compare(run, [(names[a], names[b]) for a, b in pairwise(timed)])
        # Any of them could be a false alarm, so Holm's correction runs over them all.
        changes = with_holm(changes.assign(family=0), ["family"]) if len(changes) else changes
        return _with_commits(changes[changes["verdict"].isin(["faster", "slower"])])


def _with_commits(rows: pd.DataFrame) -> list[_Row]:
    return rows.assign(commit=rows["candidate"]).to_dict("records")
