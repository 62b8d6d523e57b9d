"""Runs every experiment: fresh processes and layouts, blame for a crash, resuming and storage."""

import hashlib
import math
import os
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, replace
from datetime import UTC, datetime
from functools import partial
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from pqbench.builds.build import build
from pqbench.builds.cache import file_sha256, mask_text
from pqbench.builds.layout import BALANCED_LAYOUTS, link_layout
from pqbench.builds.target import Target
from pqbench.config import Config
from pqbench.errors import MachineError, PqbenchError
from pqbench.locks import own_machine
from pqbench.records import folder as stored
from pqbench.records import store
from pqbench.records.probes import Readings
from pqbench.records.provenance import (
    Build,
    Layout,
    Missing,
    Plan,
    Probes,
    Process,
    Setup,
    Skipped,
    Timer,
)
from pqbench.records.run import Run
from pqbench.records.supplements import Supplement, read_supplements, write_supplement
from pqbench.records.table import SCHEMA, to_frame
from pqbench.system import can_pin
from pqbench.terminal import say
from pqbench.timing.fingerprint import begun_setup, fingerprint
from pqbench.timing.host import choose_cpu, pinned, with_core
from pqbench.timing.job import Answer, Job, Row, Samples, Task
from pqbench.timing.microarchitectures import width_of
from pqbench.timing.pace import Pace
from pqbench.timing.sampler import Sampling
from pqbench.timing.supervisor import VariantFailed, run_job
from pqbench.timing.timer import choose_timer
from pqbench.timing.toolchain import Toolchain, Verification
from pqbench.timing.watch import Watching, try_probes

# From a run and a number of its first processes: the half-width of their widest interval. The
# caller brings it, since measuring imports no analysis.
HalfWidth = Callable[[Run, int], float]


def _unknown_half_width(run: Run, processes: int) -> float:
    return math.nan


class Runner:
    """One run in its folder. An experiment calls `begin`, and then the rest as it needs them.

    Each step has the machine to itself and skips what the folder holds already, so the same calls
    resume a run that was killed.
    """

    # Set by `begin`.
    setup: Setup

    def __init__(
        self,
        folder: Path,
        config: Config,
        toolchain: Toolchain,
        verified: Sequence[Verification] = (),
        half_width: HalfWidth = _unknown_half_width,
    ) -> None:
        """`verified` is for a workflow that has checked the plan's variants side by side."""
        self.folder, self.config, self.toolchain = folder, config, toolchain
        self._verified, self._half_width = verified, half_width

    def begin(
        self, plan: Plan, schemes: Mapping[str, Sequence[str]] | None = None, depends_on: str = ""
    ) -> None:
        """Builds and checks the plan's variants, and stores the setup or resumes the stored one.

        `schemes` narrows the plan's schemes for some variants. `depends_on` is whatever else must
        stay the same throughout the run. Raises InputError if the folder holds another run, and
        PqbenchError if no variant passes.
        """
        identity = fingerprint(self.toolchain, plan, depends_on)
        verifications = self._verified or [
            self.toolchain.verify(variant, (schemes or {}).get(variant, plan.schemes))
            for variant in plan.variants
        ]
        with own_machine():
            if begun := begun_setup(self.folder, plan, identity):
                self.setup = begun
                return
            if verifications and not any(each.builds for each in verifications):
                reasons = (f"{s.variant}: {s.reason}" for v in verifications if (s := v.skipped))
                raise PqbenchError("\n".join(["No variant can be measured.", *reasons]))
            self.setup = make_setup(self.toolchain, plan, verifications, identity)
            stored.discard_beginning(self.folder)
            stored.write_setup(self.folder, self.setup)

    def sample(self, task: Task, table: str = "", layouts: int = 1) -> None:
        """Runs the task in each of the plan's processes, and stores each as it ends.

        The task's rows, if it gives any, become the supplement TABLE-NNN of process NNN. A task
        that times `context.benchmarks()` may ask for several `layouts` in each process.
        Raises MachineError, and does not store the process, if no variant is left in it.
        """
        with own_machine():
            finished = [process for process, _ in store.read_processes(self.folder)]
            if finished:
                say(f"Resuming {self.folder}: {len(finished)} finished processes are kept.")
            pace = Pace(self.setup.plan, finished, lambda n: self._half_width(self._so_far(), n))
            for process, answer in _planned_processes(
                self.toolchain, self.setup, task, pace, layouts
            ):
                if process.failed and not answer.samples and not answer.rows:
                    raise every_variant_failed({s.variant: s.reason for s in process.failed})
                if answer.rows:
                    name = f"{table}-{process.index:03}"
                    # One is there only if the run was killed before the process's own file.
                    stored.supplement_file(self.folder, name).unlink(missing_ok=True)
                    rows = pd.DataFrame(answer.rows).assign(process=process.index)
                    write_supplement(self.folder, name, Supplement(rows))
                store.write_process(self.folder, process, to_table(process.index, answer.samples))

    def collect(
        self,
        task: Task,
        operations: Sequence[tuple[Build, Sequence[str]]],
        sampling: Sampling,
        processes: int,
    ) -> tuple[list[Row], list[Missing]]:
        """Runs a task on some operations of some builds, in further processes, and stores nothing.

        Returns its rows, each with its `process`; and the variants that failed, which have none.
        """
        seed = self.setup.plan.seed
        launcher = _Launcher(self.toolchain, operations, sampling, task)
        rows: list[Row] = []
        with own_machine():
            for index in range(processes):
                _, answer = launcher.launch(index, _derive_seed(seed, type(task).__name__, index))
                rows += [{"process": index} | row for row in answer.rows]
        missing = [Missing(what=name, reason=reason) for name, reason in launcher.failed.items()]
        return [row for row in rows if row["variant"] not in launcher.failed], missing

    def supplement(self, name: str, measure: Callable[[], Supplement]) -> Supplement:
        """The stored table of that name. `measure` makes it, unless the folder has it already."""
        with own_machine():
            if not stored.supplement_file(self.folder, name).exists():
                began = time.monotonic()
                write_supplement(self.folder, name, made := measure())
                if rows := len(made.table):
                    say(f"Stored {name}: {rows} rows ({time.monotonic() - began:.0f} s)")
        return read_supplements(self.folder)[name]

    def watching(self, patience: float) -> Watching:
        """What a further process needs to wait for quiet, for at most `patience` seconds."""
        return _watching(self.setup, [p for p, _ in store.read_processes(self.folder)], patience)

    def _so_far(self) -> Run:
        return store.read_samples(self.folder, self.setup)

    def timed_builds(self) -> list[Build]:
        """The builds that passed their check, and have not failed in a process since."""
        processes = store.read_processes(self.folder)
        failed = {skip.variant for process, _ in processes for skip in process.failed}
        return [record for record in self.setup.builds if record.variant not in failed]

    def finish(self) -> None:
        """Marks the run as finished. Nothing is ever added to it again."""
        with own_machine():
            if not stored.is_finished(self.folder):
                stored.finish(self.folder)


def every_variant_failed(reasons: Mapping[str, str]) -> MachineError:
    """The error for variants that passed their check, and then all failed in one process."""
    lines = [
        "Every variant failed after it had passed its check, so the run is not finished.",
        *(f"{variant}: {reason}" for variant, reason in reasons.items()),
        "See that memory is free, and that TMPDIR has room and is not mounted noexec; or else "
        "mend the code. The same command then resumes.",
    ]
    return MachineError("\n".join(lines))


def measure_in_memory(
    toolchain: Toolchain,
    plan: Plan,
    task: Task,
    half_width: HalfWidth = _unknown_half_width,
    *,
    verified: Sequence[Verification] = (),
    save: Path | None = None,
) -> Run:
    """Times a plan's variants. Unless it is to `save` the run in a folder, it stores nothing.

    The first is the baseline: no process runs unless it and another pass their correctness check,
    whose outcomes the caller may bring as `verified`.
    """
    if not verified:
        say(f"Building and checking {', '.join(plan.variants)}")
    baseline, *others = verified or [toolchain.verify(v, plan.schemes) for v in plan.variants]
    setup = make_setup(toolchain, plan, [baseline, *others])
    tables: list[pa.Table] = []

    def so_far() -> Run:
        return Run(plan.profile, setup, tuple(pace.processes), to_frame(tables))

    pace = Pace(plan, (), lambda processes: half_width(so_far(), processes))
    if baseline.builds and any(other.builds for other in others):
        with own_machine():
            for process, answer in _planned_processes(
                toolchain, setup, task, pace, BALANCED_LAYOUTS
            ):
                tables.append(to_table(process.index, answer.samples))
    if save and tables:
        stored.write_setup(save, setup)
        for process, table in zip(pace.processes, tables, strict=True):
            store.write_process(save, process, table)
        stored.finish(save)
    return so_far()


def make_setup(
    toolchain: Toolchain, plan: Plan, verifications: Sequence[Verification], identity: str = ""
) -> Setup:
    """Chooses the timer, tries the probes, and records all that is fixed before sampling."""
    with own_machine(), pinned(cpu := choose_cpu(plan.cpu)):
        host = with_core(toolchain.host, toolchain.harness, cpu)
        timer = choose_timer(toolchain.harness)
        watching, fault = try_probes(toolchain.harness, timer, width_of(host.microarchitecture))
        toolchain.harness.use_ticks()  # Frees the counter for the workers.
    return Setup(
        pqbench_version=version("pqbench"),
        fingerprint=identity,
        plan=plan,
        host=host,
        timer=Timer(**asdict(timer)),
        builds=tuple(record for each in verifications for record in each.builds),
        skipped=tuple(each.skipped for each in verifications if each.skipped),
        probes=Probes(
            slowest_quiet=watching.slowest_quiet,
            notices_preemption=watching.notices_preemption,
            note=fault,
        ),
    )


def _planned_processes(
    toolchain: Toolchain, setup: Setup, task: Task, pace: Pace, layouts: int
) -> Iterator[tuple[Process, Answer]]:
    """Runs the processes that are still wanted. The caller stores each before the next starts."""
    plan = setup.plan
    sampling = Sampling(plan.rounds, plan.samples_per_round, setup.timer.unit, choose_cpu(plan.cpu))
    operations = [(record, plan.operations or record.operations) for record in setup.builds]
    launcher = _Launcher(toolchain, operations, sampling, task, plan.message_size)
    launcher.failed = {skip.variant: skip.reason for each in pace.processes for skip in each.failed}
    for index in pace:
        began, watching = time.monotonic(), _watching(setup, pace.processes, pace.patience)
        launcher.sampling = replace(
            sampling, watching=watching, layouts=min(layouts, plan.rounds), is_first=not index
        )
        process, answer = launcher.launch(index, _derive_seed(plan.seed, index))
        yield process, answer
        pace.record(process, time.monotonic() - began - answer.waited)


def _watching(setup: Setup, finished: Sequence[Process], patience: float) -> Watching:
    if setup.probes is None:
        return Watching()
    learnt = tuple(process.quiet_reading for process in finished)
    return Watching(setup.probes.slowest_quiet, setup.probes.notices_preemption, learnt, patience)


class _Launcher:
    """Starts one worker after another, and leaves out every variant that has failed in one."""

    def __init__(
        self,
        toolchain: Toolchain,
        operations: Sequence[tuple[Build, Sequence[str]]],
        sampling: Sampling,
        task: Task,
        message_size: int | None = None,
    ) -> None:
        self._message_size = message_size
        # The reason, by variant.
        self.failed: dict[str, str] = {}
        self._harness, self.sampling, self._task = toolchain.harness.path, sampling, task
        self._records = [record for record, _ in operations]
        self._operations = {(each.variant, each.scheme): names for each, names in operations}
        self._built = {key: build(toolchain.recipe(*key)) for key in self._operations}

    def launch(self, index: int, seed: int) -> tuple[Process, Answer]:
        """Links a fresh layout of each build, and runs a worker until one ends well."""
        records = [record for record in self._records if record.variant not in self.failed]
        failures = []
        with tempfile.TemporaryDirectory(prefix="pqbench-") as folder:
            with ThreadPoolExecutor(os.cpu_count()) as pool:
                linked = list(pool.map(partial(self._link, seed, Path(folder)), records))
            while True:
                job = self._job([target for target, _ in linked], seed)
                started, load, clock = datetime.now(UTC), os.getloadavg()[0], time.perf_counter()
                try:
                    answer = run_job(job)
                    break
                except VariantFailed as error:
                    if error.variant in self.failed:
                        raise  # The task runs it although it was told not to.
                    reason = self.failed[error.variant] = mask_text(error.reason, None)
                    failures.append(Skipped(variant=error.variant, reason=reason, failed=True))
        assert answer.timer
        process = Process(
            index=index,
            seed=seed,
            started=started.strftime("%Y-%m-%dT%H:%M:%SZ"),
            seconds=round(time.perf_counter() - clock, 3),
            cpu=self.sampling.cpu if can_pin() else None,
            load=round(load, 2),
            timer=Timer(**asdict(answer.timer)),
            stack_offset=answer.stack_offset,
            layouts=tuple(layout for _, layout in linked),
            failed=tuple(failures),
            **answer.core,
        )
        return process, answer

    def _job(self, targets: Sequence[Target], seed: int) -> Job:
        return Job(
            harness=self._harness,
            targets=tuple(target for target in targets if target.variant not in self.failed),
            seed=seed,
            operations=self._operations,
            sampling=self.sampling,
            task=self._task,
            failed=frozenset(self.failed),
            message_size=self._message_size,
        )

    def _link(self, process_seed: int, folder: Path, record: Build) -> tuple[Target, Layout]:
        """A build in the layouts that it has in one process."""
        variant, scheme = record.variant, record.scheme
        built, seed = self._built[variant, scheme], _derive_seed(process_seed, variant, scheme)
        links = self.sampling.layouts if built.objects else 1
        library, *further = (
            link_layout(built, record.layout, seed, folder / f"{seed}-{index}.so", index)
            for index in range(links)
        )
        sha256 = file_sha256(library) if built.objects else record.library_sha256
        layout = Layout(variant=variant, scheme=scheme, seed=seed, sha256=sha256, links=links)
        return replace(built.target(library), further_layouts=tuple(further)), layout


def _derive_seed(*labels: object) -> int:
    """A seed of 53 bits, which JSON keeps exactly."""
    return int.from_bytes(hashlib.sha256(repr(labels).encode()).digest()[:7]) >> 3


def to_table(process: int, series: Sequence[Samples]) -> pa.Table:
    """One process's samples, in the stored columns."""
    if not series:
        return SCHEMA.empty_table()
    fields = [vars(each) for each in series]
    series_of_row = np.repeat(np.arange(len(series)), [each.elapsed.size for each in series])
    columns = {"process": np.full(series_of_row.size, process)}
    for name in ("scheme", "operation", "variant", "single", "planted", "layout", "batch"):
        columns[name] = pa.array([each[name] for each in fields]).take(series_of_row)
    for name in ("round", "elapsed", "stratum", "extra"):
        columns[name] = np.concatenate([each[name] for each in fields])
    readings = np.concatenate([each.readings for each in series])
    columns |= dict(zip(Readings._fields, readings.T, strict=True))
    return pa.table(columns).select(SCHEMA.names).cast(SCHEMA)
