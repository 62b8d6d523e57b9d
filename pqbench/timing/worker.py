"""The fresh process that loads libraries, checks them, and runs a task. supervisor.py starts it."""

import gc
import itertools
import mmap
import os
import pickle
import random
import resource
import sys
import threading
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from pqbench.errors import PqbenchError, VariantError
from pqbench.schemes import describe, make_workload
from pqbench.schemes.calls import Calls, byte_strings, require_success
from pqbench.schemes.workload import (
    DRAWN_RANDOMNESS,
    KERNEL_POOL,
    OWN_RANDOMNESS,
    Finding,
    Workload,
)
from pqbench.system import pin
from pqbench.timing.job import HEARTBEAT, HEARTBEAT_BYTES, JOB, Answer, Job, Samples, WorkerContext
from pqbench.timing.library import Harness, Library
from pqbench.timing.placement import LibraryCaller, PlacedCalls
from pqbench.timing.sampler import Announce, Benchmark, Sampler, Sampling
from pqbench.timing.timer import require_counter, start_timer

# The build passed the whole correctness check already; each process checks its first layout
# on this many cases. With fewer, two coefficients could be equal in every case, and their order be
# mistaken.
_CASES_FOR_A_LAYOUT = 4


class Worker:
    """Does one job."""

    def __init__(self, job: Job, announce: Announce) -> None:
        self._job, self._announce = job, announce
        self._harness = Harness(job.harness)
        self._rng = random.Random(job.seed)
        self._schemes = list(dict.fromkeys(target.scheme for target in job.targets))
        self._most_cases = _CASES_FOR_A_LAYOUT if job.sampling else None
        # By variant and scheme: one for each layout of the library.
        self._callers: dict[tuple[str, str], list[LibraryCaller]] = {}
        # Of the libraries that make their own inputs: by scheme, then by variant.
        self._own_workloads: dict[str, dict[str, Workload]] = {}
        # By variant, scheme and operation: its correctness check.
        self._checks: dict[tuple[str, str, str], Callable[[], Finding]] = {}
        self._to_check_again: list[tuple[str, str, str]] = []
        self._answer = Answer()

    def work(self) -> Answer:
        """Raises VariantError for a wrong answer or a failed call."""
        if self._job.sampling:
            pin(self._job.sampling.cpu)
        self._load()
        for scheme in self._schemes:
            self._check(scheme)
        if self._job.sampling:
            self._run_task(self._job.sampling)
        return self._answer

    def _load(self) -> None:
        for target in self._rng.sample(self._job.targets, len(self._job.targets)):
            self._announce(target.variant, "loading")
            paths = (target.library, *target.further_layouts)
            libraries = (Library(replace(target, library=path)) for path in paths)
            call, *further = (LibraryCaller(self._harness, library) for library in libraries)
            self._callers[target.variant, target.scheme] = [call, *further]
            if target.sizes:
                self._own_workloads.setdefault(target.scheme, {})[target.variant] = make_workload(
                    target.scheme,
                    self._job.seed,
                    self._most_cases,
                    sizes=target.sizes,
                    call=call,
                    message_size=self._job.message_size,
                )

    def _variants(self, scheme: str) -> dict[str, list[str]]:
        """For each operation wanted, the variants that have it, in the job's order."""
        variants: dict[str, list[str]] = {}
        for target in self._job.targets:
            wanted = self._job.operations.get((target.variant, scheme), target.symbols)
            for operation in target.operations:
                if target.scheme == scheme and operation in wanted:
                    variants.setdefault(operation, []).append(target.variant)
        return variants

    def _workloads(self, scheme: str, most_cases: int | None = None) -> dict[str, Workload]:
        """Each variant's workload. Most share one."""
        variants = (target.variant for target in self._job.targets)
        if own := self._own_workloads.get(scheme):
            return own
        seed, size = self._job.seed, self._job.message_size
        return dict.fromkeys(variants, make_workload(scheme, seed, most_cases, message_size=size))

    def _check(self, scheme: str) -> None:
        self._announce("", "preparing the correctness check")
        workloads = self._workloads(scheme, self._most_cases)
        for operation, variants in self._variants(scheme).items():
            for variant in variants:
                verify = partial(self._verify, workloads[variant], operation, variant, scheme)
                finding = verify()
                self._answer.findings.setdefault((variant, scheme), {})[operation] = finding
                self._checks[variant, scheme, operation] = verify

    def _verify(self, workload: Workload, operation: str, variant: str, scheme: str) -> Finding:
        announce = partial(self._announce, variant, f"{operation} of {scheme}")
        announce()
        call = replace(self._callers[variant, scheme][0], progress=announce)
        finding = workload.verify(operation, call)
        if call.trespasses:
            raise VariantError(call.trespasses[0])
        if describe(scheme, operation).preparation and not self._job.sampling:
            return replace(finding, key_bytes=call.key_bytes(operation, workload.calls(operation)))
        return finding

    def _answers(self, variant: str, scheme: str, operation: str, calls: Calls) -> list[bytes]:
        """The outputs that timed calls must give again: those of the layout that was checked.

        Where outputs tell nothing, it returns none, and the check is repeated after the timing.
        """
        finding, answers = self._answer.findings[variant, scheme][operation], []
        if finding.checked and not finding.note:
            self._announce(variant, f"{operation} of {scheme}")
            known = len(calls) if len(calls) <= KERNEL_POOL else _CASES_FOR_A_LAYOUT
            outputs = self._callers[variant, scheme][0](operation, calls.taken(range(known)))
            answers = [b"".join(row) for row in byte_strings(outputs)]
        if not answers:
            self._to_check_again.append((variant, scheme, operation))
        return answers

    def _check_again(self) -> None:
        for variant, scheme, operation in self._to_check_again:
            try:
                self._checks[variant, scheme, operation]()
            except VariantError as error:
                raise VariantError(f"it passed its check, but after the timing {error}") from error

    def _run_task(self, sampling: Sampling) -> None:
        self._announce("", "starting the timer")
        gc.disable()
        timer = self._answer.timer = start_timer(self._harness, sampling.unit)
        sampler = Sampler(self._harness, timer, sampling, self._rng, self._announce)
        self._answer.stack_offset = sampler.stack_offset
        context = WorkerContext(
            harness=self._harness,
            timer=timer,
            sampler=sampler,
            targets=self._job.targets,
            failed=self._job.failed,
            rng=self._rng,
            announce=self._announce,
            benchmarks=self._benchmarks,
        )
        output = self._job.task.run(context)
        require_counter(self._harness)
        self._check_again()
        self._announce("", "labelling the samples")
        self._answer.rows = list(output.rows)
        self._answer.samples = [
            Samples.of(series, self._stratum(series.benchmark)) for series in output.series
        ]
        self._answer.waited = sampling.watching.patience - sampler.watch.patience
        self._answer.core = sampler.describe_core(output.series)

    def _benchmarks(self) -> list[Benchmark]:
        benchmarks: list[Benchmark] = []
        for scheme in self._schemes:
            self._announce("", "preparing the inputs")
            workloads = self._workloads(scheme)
            for operation, variants in self._variants(scheme).items():
                self._announce("", "preparing the inputs")
                first = workloads[variants[0]].calls(operation)
                pools = {
                    v: workloads[v].calls(operation) if first.private else first for v in variants
                }
                benchmarks += self._in_each_layout(scheme, operation, pools)
        return benchmarks

    def _in_each_layout(
        self, scheme: str, operation: str, pools: dict[str, Calls]
    ) -> Iterator[Benchmark]:
        answers = {v: self._answers(v, scheme, operation, calls) for v, calls in pools.items()}
        for layout in range(self._job.sampling.layouts if self._job.sampling else 1):
            every = {variant: self._callers[variant, scheme] for variant in pools}
            callers = {variant: each[layout % len(each)] for variant, each in every.items()}
            for variant, inputs in self._place(scheme, operation, pools, callers).items():
                function = callers[variant].library.functions[operation]
                names = scheme, operation, variant
                yield Benchmark(*names, function, inputs, layout=layout, answers=answers[variant])

    def _place(
        self,
        scheme: str,
        operation: str,
        pools: dict[str, Calls],
        callers: dict[str, LibraryCaller],
    ) -> dict[str, PlacedCalls]:
        """Each variant's inputs: the very same, or else copies at the same offsets in a page."""
        first = next(iter(pools.values()))
        if not first.private and not describe(scheme, operation).preparation:
            return dict.fromkeys(pools, PlacedCalls(first, self._rng))
        offsets, placed = self._rng.random(), {}
        for variant in self._rng.sample(list(pools), len(pools)):
            self._announce(variant, f"{operation} of {scheme}")
            inputs = callers[variant].place(operation, pools[variant], random.Random(offsets))
            require_success(f"the preparation for {operation}", inputs.key_statuses)
            placed[variant] = inputs
        return placed

    def _stratum(self, benchmark: Benchmark) -> Callable[[int], int] | None:
        """Tells each call's work, unless the library took other randomness than the call's."""
        stratum = benchmark.inputs.calls.stratum
        if not stratum or not describe(benchmark.scheme, benchmark.operation).stratum:
            return None
        finding = self._answer.findings[benchmark.variant, benchmark.scheme][benchmark.operation]
        return None if finding.note in (DRAWN_RANDOMNESS, OWN_RANDOMNESS) else _remembered(stratum)


@cache
def _remembered(stratum: Callable[[int], int]) -> Callable[[int], int]:
    """The model is slow, and all variants ask it about the same calls."""
    return cache(stratum)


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
