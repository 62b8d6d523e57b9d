"""Many fresh processes, each with fresh layouts."""

import hashlib
import os
import tempfile
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from datetime import UTC, datetime
from functools import partial
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pyarrow as pa

from pqbench.builds.build import Built, build
from pqbench.builds.cache import file_sha256, mask_text
from pqbench.builds.layout import link_layout
from pqbench.builds.target import Target
from pqbench.locks import own_machine
from pqbench.records.provenance import Build, Layout, Plan, Process, Setup, Skipped, Timer
from pqbench.records.table import SCHEMA
from pqbench.system import can_pin
from pqbench.timing.context import Experiment
from pqbench.timing.fingerprint import fingerprint
from pqbench.timing.host import choose_cpu, pinned
from pqbench.timing.job import USUAL, Answer, CellSamples, Condition, Job, Sampling
from pqbench.timing.supervisor import VariantFailed, run_job
from pqbench.timing.timer import choose_timer
from pqbench.timing.toolchain import Toolchain, Verification


def derive_seed(*labels: object) -> int:
    """53 bits, which JSON keeps exactly."""
    return int.from_bytes(hashlib.sha256(repr(labels).encode()).digest()[:7]) >> 3


def make_setup(toolchain: Toolchain, plan: Plan, verifications: Sequence[Verification]) -> Setup:
    with own_machine(), pinned(choose_cpu(plan.cpu)):
        timer = choose_timer(toolchain.harness)
        toolchain.harness.use_ticks()  # Frees the counter for the workers.
    return Setup(
        pqbench_version=version("pqbench"),
        fingerprint=fingerprint(toolchain, plan),
        plan=plan,
        host=toolchain.host,
        timer=Timer(**asdict(timer)),
        builds=tuple(record for verification in verifications for record in verification.builds),
        skipped=tuple(
            verification.skipped for verification in verifications if verification.skipped
        ),
    )


class Campaign:
    """Takes the processes that a setup still lacks after `finished`.

    `experiment` is given the variants that have failed, and replaces the usual samples.
    """

    def __init__(
        self,
        toolchain: Toolchain,
        setup: Setup,
        finished: Sequence[Process] = (),
        condition: Condition = USUAL,
        experiment: Callable[[Collection[str]], Experiment | None] = lambda _: None,
    ) -> None:
        self._experiment = experiment
        self._toolchain, self._setup, self._finished = toolchain, setup, finished
        self._failed = {skip.variant for process in finished for skip in process.failed}
        self._built = {
            (record.variant, record.scheme): build(toolchain.recipe(record.variant, record.scheme))
            for record in setup.builds
        }
        plan = setup.plan
        self._sampling = Sampling(
            plan.rounds, plan.samples_per_round, setup.timer.unit, choose_cpu(plan.cpu), condition
        )

    def processes(self) -> Iterator[tuple[Process, pa.Table]]:
        return ((process, _table(process.index, a.samples)) for process, a in self.answers())

    def answers(self) -> Iterator[tuple[Process, Answer]]:
        done = {process.index for process in self._finished}
        with own_machine():
            for index in range(self._setup.plan.processes):
                if index not in done:
                    with tempfile.TemporaryDirectory(prefix="pqbench-") as folder:
                        process = self._process(index, Path(folder))
                    yield process

    def _process(self, index: int, folder: Path) -> tuple[Process, Answer]:
        plan = self._setup.plan
        seed = derive_seed(plan.seed, index)
        records = [record for record in self._setup.builds if record.variant not in self._failed]
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            builds = [self._built[record.variant, record.scheme] for record in records]
            linked = list(pool.map(partial(link_target, seed, folder), builds, records))
        failures = []
        while True:
            targets = tuple(target for target, _ in linked if target.variant not in self._failed)
            how = (plan.operations, self._sampling, self._experiment(self._failed))
            job = Job(self._toolchain.harness.path, targets, seed, *how)
            started, load, clock = datetime.now(UTC), os.getloadavg()[0], time.perf_counter()
            try:
                answer = run_job(job)
                break
            except VariantFailed as error:
                self._failed.add(error.variant)
                reason = mask_text(error.reason, None)
                failures.append(Skipped(variant=error.variant, reason=reason, failed=True))
        assert answer.timer
        process = Process(
            index=index,
            seed=seed,
            started=started.strftime("%Y-%m-%dT%H:%M:%SZ"),
            seconds=round(time.perf_counter() - clock, 3),
            cpu=self._sampling.cpu if can_pin() else None,
            load=round(load, 2),
            timer=Timer(**asdict(answer.timer)),
            stack_offset=answer.stack_offset,
            layouts=tuple(layout for _, layout in linked),
            failed=tuple(failures),
        )
        return process, answer


def link_target(
    process_seed: int, folder: Path, built: Built, record: Build
) -> tuple[Target, Layout]:
    """A build in the layout that it has in one process."""
    variant, scheme = record.variant, record.scheme
    seed = derive_seed(process_seed, variant, scheme)
    library = link_layout(built, record.layout, seed, folder / f"{seed}.so")
    sha256 = file_sha256(library) if built.objects else record.library_sha256
    return built.target(library), Layout(variant=variant, scheme=scheme, seed=seed, sha256=sha256)


def _table(process: int, cells: Sequence[CellSamples]) -> pa.Table:
    if not cells:
        return SCHEMA.empty_table()
    rounds, per_round = cells[0].elapsed.shape
    cell_of_row = np.repeat(np.arange(len(cells)), rounds * per_round)
    columns = {
        name: pa.array([getattr(cell, name) for cell in cells]).take(cell_of_row)
        for name in ("scheme", "operation", "variant", "single", "batch")
    }
    columns["process"] = np.full(cell_of_row.size, process)
    columns["round"] = np.tile(np.repeat(np.arange(rounds), per_round), len(cells))
    columns["elapsed"] = np.concatenate([cell.elapsed.ravel() for cell in cells])
    unlabelled = [0] * (rounds * per_round)
    columns["stratum"] = np.concatenate([cell.strata or unlabelled for cell in cells])
    return pa.table(columns).select(SCHEMA.names).cast(SCHEMA)
