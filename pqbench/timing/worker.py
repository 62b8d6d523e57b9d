"""A fresh process that loads libraries, checks them, and times them. See supervisor.py."""

import gc
import itertools
import mmap
import os
import pickle
import random
import resource
import sys
import threading
from pathlib import Path

from pqbench.errors import PqbenchError
from pqbench.schemes import make_workload
from pqbench.schemes.workload import DRAWN_RANDOMNESS, OWN_RANDOMNESS, Workload
from pqbench.system import pin
from pqbench.timing.conditions import under
from pqbench.timing.context import WorkerContext
from pqbench.timing.job import HEARTBEAT, HEARTBEAT_BYTES, JOB, Answer, CellSamples, Job, Sampling
from pqbench.timing.library import Harness, Library
from pqbench.timing.placement import LibraryCaller, PlacedCalls
from pqbench.timing.sampler import Announce, Group, Sampler, label_strata
from pqbench.timing.timer import require_counter, start_timer

# The build passed the whole gate already; each new link of it gets this many cases again.
# With fewer, two coefficients could be equal in every case, and their order be mistaken.
_CASES_FOR_A_LAYOUT = 4


class Worker:
    def __init__(self, job: Job, announce: Announce) -> None:
        self._job, self._announce = job, announce
        self._harness = Harness(job.harness)
        self._rng = random.Random(job.seed)
        self._schemes = list(dict.fromkeys(target.scheme for target in job.targets))
        self._libraries: dict[tuple[str, str], Library] = {}
        # Of the libraries that make their own inputs: by scheme, then by variant.
        self._own_workloads: dict[str, dict[str, Workload]] = {}
        self._answer = Answer()

    def work(self) -> Answer:
        sampling = self._job.sampling
        if sampling:
            pin(sampling.cpu)
        for target in self._rng.sample(self._job.targets, len(self._job.targets)):
            self._announce(target.variant, "loading")
            library = self._libraries[target.variant, target.scheme] = Library(target)
            if target.sizes:
                call = LibraryCaller(self._harness, library)
                most = _CASES_FOR_A_LAYOUT if sampling else None
                own = make_workload(
                    target.scheme, self._job.seed, most, sizes=target.sizes, call=call
                )
                self._own_workloads.setdefault(target.scheme, {})[target.variant] = own
        for scheme in self._schemes:
            self._check(scheme)
        if sampling:
            self._measure(sampling)
        return self._answer

    def _operations(self, scheme: str) -> dict[str, dict[str, Library]]:
        """For each operation wanted, the variants that have it, in the job's order."""
        operations: dict[str, dict[str, Library]] = {}
        for target in self._job.targets:
            for operation in target.symbols if target.scheme == scheme else ():
                if operation in (self._job.operations or target.symbols):
                    library = self._libraries[target.variant, scheme]
                    operations.setdefault(operation, {})[target.variant] = library
        return operations

    def _workloads(self, scheme: str, most: int | None = None) -> dict[str, Workload]:
        """By variant."""
        variants = (target.variant for target in self._job.targets)
        own = self._own_workloads.get(scheme)
        return own or dict.fromkeys(variants, make_workload(scheme, self._job.seed, most))

    def _check(self, scheme: str) -> None:
        self._announce("", "preparing the gate")
        most = _CASES_FOR_A_LAYOUT if self._job.sampling else None
        workloads = self._workloads(scheme, most)
        for operation, libraries in self._operations(scheme).items():
            for variant, library in libraries.items():
                self._announce(variant, f"{operation} of {scheme}")
                finding = workloads[variant].verify(
                    operation, LibraryCaller(self._harness, library)
                )
                self._answer.findings.setdefault((variant, scheme), {})[operation] = finding

    def _measure(self, sampling: Sampling) -> None:
        self._announce("", "preparing the inputs")
        groups = []
        for scheme in () if getattr(self._job.experiment, "has_inputs", False) else self._schemes:
            workloads = self._workloads(scheme)
            for operation, libraries in self._operations(scheme).items():
                functions = {name: lib.functions[operation] for name, lib in libraries.items()}
                placed = self._place(operation, {name: workloads[name] for name in functions})
                groups.append(Group(scheme, operation, placed, functions))
        gc.disable()
        self._answer.timer = start_timer(self._harness, sampling.unit)
        sampler = Sampler(self._harness, self._answer.timer, self._rng, self._announce)
        self._answer.stack_offset = sampler.stack_offset
        context = WorkerContext(
            *(self._harness, self._answer.timer, sampler, sampling),
            *(self._job.targets, groups, self._rng, self._announce),
        )
        if self._job.experiment:
            self._answer.rows = self._job.experiment.run(context)
        else:
            groups = [under(sampling.condition, group, context) for group in groups]
            self._answer.samples = sampler.take(groups, sampling)
        require_counter(self._harness)
        self._announce("", "labelling the samples")
        for group in groups:
            label_strata(group, [c for c in self._answer.samples if self._follows(c, group)])

    def _follows(self, cell: CellSamples, group: Group) -> bool:
        """Whether the cell made the contest's calls with the randomness that they give."""
        if (cell.scheme, cell.operation) != (group.scheme, group.operation):
            return False
        note = self._answer.findings[cell.variant, cell.scheme][cell.operation].note
        return note not in (DRAWN_RANDOMNESS, OWN_RANDOMNESS)

    def _place(self, operation: str, workloads: dict[str, Workload]) -> dict[str, PlacedCalls]:
        variants = list(workloads)
        calls = workloads[variants[0]].calls(operation)
        if not calls.private:
            return dict.fromkeys(variants, PlacedCalls(calls, self._rng))
        offsets = self._rng.random()
        order = self._rng.sample(variants, len(variants))
        return {
            v: PlacedCalls(workloads[v].calls(operation), random.Random(offsets)) for v in order
        }


def _heartbeat(path: Path) -> Announce:
    """Notes whose code is about to run, where the supervisor can read it after a crash."""
    with path.open("r+b") as stream:
        shared = mmap.mmap(stream.fileno(), HEARTBEAT_BYTES)
    beats = itertools.count()

    def announce(variant: str, activity: str) -> None:
        note = f"{next(beats)}\0{variant}\0{activity}\0".encode()[:HEARTBEAT_BYTES]
        shared[: len(note)] = note

    return announce


def _end_with_supervisor() -> None:
    """Our standard input closes when the supervisor dies, however it dies."""
    os.read(0, 1)
    os._exit(1)


def main(folder: Path, answer_pipe: int) -> None:
    threading.Thread(target=_end_with_supervisor, daemon=True).start()
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    job = pickle.loads((folder / JOB).read_bytes())
    answer: Answer | PqbenchError
    try:
        answer = Worker(job, _heartbeat(folder / HEARTBEAT)).work()
    except PqbenchError as error:
        answer = error
    with open(answer_pipe, "wb") as pipe:
        pickle.dump(answer, pipe)
    os._exit(0)  # A library's destructors are no part of its result.


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
