"""What the experiments on migration do before their processes: plan, build and check."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import pandas as pd

from pqbench.builds.implementations import Implementation, resolve
from pqbench.builds.manifests.schema import Sizes
from pqbench.builds.peers import installed_manifest, is_outdated, wrong_platform
from pqbench.builds.peers.catalogue import KEM_PEER, KEM_PEER_COMES_WITH, PEERS
from pqbench.builds.rebuilds import Changes
from pqbench.experiments.migration.algorithms import STRENGTHS, Exchange, Subject
from pqbench.experiments.migration.bridge import Bridge
from pqbench.experiments.migration.building import MIGRATION, Sources, bridge_target, build_bridge
from pqbench.experiments.migration.parties import OPERATIONS, Parties
from pqbench.experiments.migration.task import CheckSubjects
from pqbench.records.migration import OPENSSL, SURVEY
from pqbench.records.provenance import Missing, Plan
from pqbench.records.supplements import Supplement
from pqbench.timing.host import choose_cpu
from pqbench.timing.job import Row, Task
from pqbench.timing.runner import Runner, every_variant_failed
from pqbench.timing.sampler import Sampling
from pqbench.variants import BASELINE, TWIN_SUFFIX, VARIANTS, best, twin_of


class Preparation:
    """Gathers what this machine offers to one experiment, and notes what it lacks."""

    def __init__(self, runner: Runner, own: Sources = MIGRATION, prefix: str | None = None) -> None:
        """`own` is the experiment's C, and `prefix` that of an OpenSSL named by --openssl."""
        self._runner = runner
        built, no_openssl = build_bridge(runner.toolchain.compiler, own, prefix)
        self.bridge = bridge_target(built)
        self.has_openssl = no_openssl is None
        self.missing = [no_openssl] if no_openssl else []
        self.openssl_version = Bridge(runner.toolchain.harness, self.bridge).openssl_version

    def variants(self) -> list[str]:
        """Our fastest that the study and the CPU allow, its twin, and the portable C."""
        runnable = [name for name in VARIANTS if not self._runner.toolchain.cannot_run(name)]
        named = self._runner.config.variants or ()
        allowed = [name for name in runnable if name in named] or runnable
        fastest = best(allowed) or allowed[-1]
        # The estimates need a hand-written variant that Callgrind can run.
        simulated = best(name for name in VARIANTS if VARIANTS[name].runs_in_valgrind)
        further = [name for name in (simulated, BASELINE) if name in allowed and name != fastest]
        return [fastest, fastest + TWIN_SUFFIX, *further]

    def named(self) -> list[Implementation]:
        """The peers, manifests and rebuilds among the config's variants."""
        config = self._runner.config
        named = resolve(config.variants or (), changes=Changes(Path(), lambda: config.flag_sets))
        if any(each.name == OPENSSL for each in named):
            reason = "here, OpenSSL's code is that of the library which this experiment links"
            cure = "`pqbench tls --openssl PREFIX` times any OpenSSL's ML-KEM and ML-DSA."
            self.missing.append(Missing(what=f"the peer {OPENSSL}", reason=reason, cure=cure))
        others = [
            each
            for each in named
            if (each.manifest or each.rebuild) and each.name != OPENSSL and not twin_of(each.name)
        ]
        self._runner.toolchain.add(others)
        return others

    def peers(self, what: str) -> list[Implementation]:
        """The installed peer that has other schemes. Without it, `what` is noted as missing."""
        config = self._runner.config
        peers, no_peers = peer_kems(what)
        if not config.defaults.peers and not no_peers:
            reason = f"the {config.profile} profile takes no peers"
            hint = "Use the paper or full profile."
            peers, no_peers = [], Missing(what=what, reason=reason, cure=hint)
        self.missing += [no_peers] if no_peers else []
        self._runner.toolchain.add(peers)
        return peers

    def other_kems(self) -> list[Exchange]:
        """The KEMs besides ML-KEM that the study's manifests and the installed peers bring."""
        return other_kems([*self.named(), *self.peers("the other KEMs of liboqs")])

    def begin(
        self,
        subjects: Sequence[Subject],
        check: Callable[[Parties, Subject], Row],
        *,
        rounds: int,
        samples_per_round: int,
        depends_on: str = "",
        operations: tuple[str, ...] = OPERATIONS,
    ) -> list[Subject]:
        """Begins or resumes the run, and returns the subjects that pass their check.

        `rounds` and `samples_per_round` hold where the config does not say.
        """
        runner, config = self._runner, self._runner.config
        profile = config.defaults
        schemes: dict[str, list[str]] = {}
        for subject in subjects:
            if subject.variant != OPENSSL:
                known = schemes.setdefault(subject.variant, [])
                known += [scheme for scheme in subject.schemes if scheme not in known]
        plan = Plan(
            profile=config.profile,
            schemes=tuple(dict.fromkeys(name for each in subjects for name in each.schemes)),
            variants=tuple(schemes),
            operations=operations,
            **config.stopping(profile.experiment_processes, profile.experiment_seconds),
            rounds=config.rounds or rounds,
            samples_per_round=config.samples_per_round or samples_per_round,
            seed=config.seed,
            cpu=config.cpu,
        )
        runner.begin(plan, schemes, self.openssl_version + depends_on)
        skipped = {skip.variant for skip in runner.setup.skipped}
        task = CheckSubjects(self.bridge, [s for s in subjects if s.variant not in skipped], check)
        survey = runner.supplement(SURVEY, lambda: self._survey(task))
        passed = {(row["scheme"], row["variant"]) for row in survey.table.to_dict("records")}
        return [subject for subject in subjects if (subject.name, subject.variant) in passed]

    def _survey(self, check: Task) -> Supplement:
        """Both sides of every exchange must agree, and real outputs give the sizes."""
        runner = self._runner
        sampling = Sampling(1, 1, "ticks", choose_cpu(runner.config.cpu))
        operations = [(record, runner.setup.plan.operations) for record in runner.setup.builds]
        rows, failed = runner.collect(check, operations, sampling, processes=1)
        missing, passed = [*self.missing, *failed], []
        for row in rows:
            del row["process"]
            if reason := row.pop("refused"):
                missing.append(Missing(what=f"{row['scheme']} ({row['variant']})", reason=reason))
            else:
                passed.append(row)
        if failed and not passed:
            raise every_variant_failed({each.what: each.reason for each in failed})
        return Supplement(pd.DataFrame(passed), tuple(missing), {"openssl": self.openssl_version})


def other_kems(implementations: Iterable[Implementation]) -> list[Exchange]:
    """The KEMs that only their manifests describe: each once, and none of a twin."""
    found = []
    for each in implementations:
        parts = each.manifest.schemes if each.manifest and not twin_of(each.name) else {}
        for scheme, part in parts.items():
            if isinstance(size := part.sizes, Sizes) and scheme in each.operations:
                sizes = (size.public_key, size.secret_key, size.ciphertext, size.shared_secret)
                found.append(Exchange(scheme, each.name, "other", STRENGTHS[part.level], sizes))
    return list(dict.fromkeys(found))


def peer_kems(
    what: str = "The other KEMs of liboqs",
) -> tuple[list[Implementation], Missing | None]:
    """The installed peers that hold other KEMs, or else why there are none."""
    if reason := wrong_platform(PEERS[KEM_PEER]):
        return [], Missing(what=what, reason=f"{reason}.", cure="A manifest can add any scheme.")
    if installed_manifest(PEERS[KEM_PEER]):
        return resolve([KEM_PEER]), None
    old = any(is_outdated(PEERS[name]) for name in (KEM_PEER, KEM_PEER_COMES_WITH))
    reason = f"the peer {KEM_PEER_COMES_WITH} is out of date" if old else "they are not installed"
    hint = f"Run: pqbench peers install {KEM_PEER_COMES_WITH}"
    return [], Missing(what=what, reason=reason, cure=hint)
