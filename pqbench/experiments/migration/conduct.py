"""One experiment from start to finish, into a folder that is a stored run of its own."""

import hashlib
import warnings
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from pqbench.builds.build import build
from pqbench.builds.implementations import Implementation
from pqbench.builds.target import Target
from pqbench.config import Config
from pqbench.errors import InputError
from pqbench.experiments.classical.estimates import estimates
from pqbench.experiments.classical.measuring import Classical, ExchangeSurvey
from pqbench.experiments.handshake.measuring import Handshakes, SuiteSurvey
from pqbench.experiments.migration.bridge import Bridge, bridge_target, build_bridge
from pqbench.experiments.migration.other_kems import other_kems, peer_kems
from pqbench.experiments.migration.programme import draw_up
from pqbench.experiments.threads import topology
from pqbench.experiments.threads.measuring import Threads
from pqbench.records import folder as files
from pqbench.records import store
from pqbench.records.migration import CLASSICAL, ESTIMATES, HANDSHAKE, SURVEY, THREADS, TRIALS
from pqbench.records.provenance import Process, Setup
from pqbench.records.supplements import Missing, Supplement, read_supplements, write_supplement
from pqbench.records.table import SCHEMA
from pqbench.system import allowed_cpus
from pqbench.timing.context import Experiment, Row
from pqbench.timing.host import choose_cpu
from pqbench.timing.job import Job, Sampling
from pqbench.timing.runner import Campaign, make_setup
from pqbench.timing.supervisor import VariantFailed, run_job
from pqbench.timing.toolchain import Toolchain, Verification

_SLOWEST_KEYGEN = "RSA-7680"
_NOT_IN_QUICK = Missing(
    what="the other KEMs of liboqs",
    reason="the quick profile takes no peers",
    cure="Use the paper or full profile.",
)


class Conductor:
    """Making one builds and checks the libraries. The rest needs the machine to itself."""

    def __init__(
        self, name: str, config: Config, implementations: Sequence[Implementation], folder: Path
    ) -> None:
        self._name, self._folder = name, folder
        peers, no_peer = peer_kems() if name != HANDSHAKE else ([], None)
        if config.profile == "quick" and name != HANDSHAKE:
            peers, no_peer = [], no_peer or _NOT_IN_QUICK
        implementations = [*implementations, *peers]
        self._toolchain = toolchain = Toolchain(config.compiler, implementations=implementations)
        built, no_openssl = build_bridge(toolchain.compiler)
        self._bridge = bridge_target(built)
        self._programme = programme = draw_up(
            name, config, toolchain, other_kems(implementations), openssl=no_openssl is None
        )
        self._placements, no_smt = topology.this_machine() if name == THREADS else ([], [])
        self._missing = [*filter(None, [no_openssl, no_peer]), *no_smt]
        self._untimed = [_SLOWEST_KEYGEN] * (name == CLASSICAL and config.profile != "full")
        if self._untimed and not no_openssl:
            reason, cure = "one key can take a minute", "Use the full profile."
            self._missing.append(
                Missing(what=f"{_SLOWEST_KEYGEN}'s keygen", reason=reason, cure=cure)
            )
        self._verifications: list[Verification] = [
            toolchain.verify(variant, programme.schemes(variant))
            for variant in programme.plan.variants
        ]

    def begin(self) -> tuple[int, int]:
        """Stores the setup and the checks, or resumes. Returns processes done and wanted."""
        version = Bridge(self._toolchain.harness, self._bridge).openssl_version
        setup = make_setup(self._toolchain, self._programme.plan, self._verifications)
        identity = repr((setup.fingerprint, version, self._placements)).encode()
        self._setup = setup.model_copy(update={"fingerprint": hashlib.sha256(identity).hexdigest()})
        if (self._folder / files.SETUP).exists():
            self._setup = self._resumed(files.read_setup(self._folder))
        else:
            files.write_setup(self._folder, self._setup)
        if not files.supplement_file(self._folder, SURVEY).exists():
            write_supplement(self._folder, SURVEY, self._survey({"openssl": version}))
        passed = read_supplements(self._folder)[SURVEY].table.to_dict("records")
        names = {(row["scheme"], row["variant"]) for row in passed}
        self._subjects: list[Any] = [
            subject
            for subject in self._programme.subjects
            if (subject.name, subject.variant) in names
        ]
        self._finished = [process for process, _ in store.read_processes(self._folder)]
        return len(self._finished), self._setup.plan.processes * bool(self._subjects)

    def processes(self) -> Iterator[Process]:
        """Stores each before it yields."""
        campaign = Campaign(
            self._toolchain, self._setup, self._finished, experiment=self._experiment
        )
        for process, answer in campaign.answers() if self._subjects else ():
            if trials := [row for row in answer.rows if "thread" in row]:
                name = f"{TRIALS}-{process.index:03}"
                # One without its process's file is left from a run that was killed between them.
                files.supplement_file(self._folder, name).unlink(missing_ok=True)
                table = pd.DataFrame(trials).assign(process=process.index)
                write_supplement(self._folder, name, Supplement(table))
            samples = [row for row in answer.rows if "thread" not in row]
            store.write_process(self._folder, process, _table(process.index, samples))
            yield process

    def finish(self) -> None:
        if self._name == CLASSICAL and not files.supplement_file(self._folder, ESTIMATES).exists():
            with warnings.catch_warnings(action="ignore"):  # That it is unfinished.
                run = store.load(self._folder)
            harness, targets = self._toolchain.harness.path, self._targets()
            found = estimates(run, self._subjects, harness, self._bridge, targets)
            write_supplement(self._folder, ESTIMATES, found)
        files.finish(self._folder)

    def _resumed(self, begun: Setup) -> Setup:
        if begun.fingerprint != self._setup.fingerprint:
            raise InputError(
                f"The unfinished experiment {self._folder} was begun with other settings, code, "
                "libraries or CPUs, and samples are never mixed. Resume it as it was begun, or "
                "move that folder away."
            )
        return begun

    def _targets(self) -> list[Target]:
        recipes = (self._toolchain.recipe(b.variant, b.scheme) for b in self._setup.builds)
        return [build(recipe).target() for recipe in recipes]

    def _survey(self, facts: dict[str, str]) -> Supplement:
        """Both sides of every exchange must agree, and real outputs give the sizes."""
        plan, missing = self._setup.plan, list(self._missing)
        failed = {skip.variant for skip in self._setup.skipped}
        sampling = Sampling(1, 1, "ticks", choose_cpu(plan.cpu))
        rows: list[Row] = []
        while subjects := tuple(s for s in self._programme.subjects if s.variant not in failed):
            kind: Any = SuiteSurvey if self._name == HANDSHAKE else ExchangeSurvey
            targets = tuple(t for t in self._targets() if t.variant not in failed)
            job = Job(self._toolchain.harness.path, targets, plan.seed, plan.operations, sampling)
            try:
                rows = run_job(replace(job, experiment=kind(self._bridge, subjects))).rows
                break
            except VariantFailed as error:
                failed.add(error.variant)
                missing.append(Missing(what=error.variant, reason=error.reason))
        passed = []
        for row in rows:
            if reason := row.pop("refused"):
                missing.append(Missing(what=f"{row['scheme']} ({row['variant']})", reason=reason))
            else:
                passed.append(row)
        return Supplement(pd.DataFrame(passed), tuple(missing), facts)

    def _experiment(self, failed: Collection[str]) -> Experiment:
        subjects = tuple(subject for subject in self._subjects if subject.variant not in failed)
        if self._name == CLASSICAL:
            return Classical(self._bridge, subjects, self._untimed)
        if self._name == HANDSHAKE:
            return Handshakes(self._bridge, subjects)
        return Threads(self._bridge, subjects, tuple(self._placements), tuple(allowed_cpus()))


def _table(process: int, rows: list[Row]) -> pa.Table:
    common = {"process": process, "single": False, "stratum": 0}
    return pa.Table.from_pylist([row | common for row in rows], SCHEMA)
