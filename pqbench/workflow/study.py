"""One study in one folder: its name, its files, and what one command has to do for it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pqbench.config import Config, read_config
from pqbench.errors import InputError, MachineError
from pqbench.experiments.migration.building import build_bridge
from pqbench.experiments.study.planning import plan_study
from pqbench.records import folder as stored
from pqbench.records.migration import SURVEY
from pqbench.records.provenance import Host
from pqbench.records.supplements import read_supplements
from pqbench.registry import STANDALONE, STUDY
from pqbench.report.index import index_name
from pqbench.timing.fingerprint import begun_setup, default_name, fingerprint
from pqbench.timing.host import choose_cpu
from pqbench.timing.toolchain import Toolchain
from pqbench.workflow.request import Request

# Older runs do not list these features, even where the CPU has them.
_NOT_ALWAYS_RECORDED = {"adx", "pclmulqdq"}


class OtherMachine(InputError):
    """A run's stored parts come from another kind of CPU."""


@dataclass(frozen=True)
class Study:
    """A named run with its settings. Its paths are relative to the working folder."""

    name: str
    config: Config
    # None: all is stored that this machine could add, and no compiler is needed.
    request: Request | None

    @property
    def data(self) -> Path:
        return Path("data", self.name)

    @property
    def figures(self) -> Path:
        return Path("figures", self.name)

    @property
    def paper(self) -> Path:
        return Path("paper", "build", self.name)

    @property
    def short_paper(self) -> Path:
        """The folder of the paper that has the standalone experiments alone."""
        return self.paper / "migration"

    @property
    def work(self) -> Path:
        """Logs and intermediate files, all of which can be made again."""
        return Path("work", self.name)

    def stamp(self, name: str) -> Path:
        """The hash of an experiment's samples, or of a part of our code: see stamps.py."""
        return self.work / "stamps" / name

    @property
    def request_file(self) -> Path:
        return self.work / "request.json"

    def verification(self, position: int | str) -> Path:
        """The outcome of the check of the variant at that position in the plan."""
        return self.work / "verified" / f"{position}.json"

    def samples(self, experiment: str) -> Path:
        """The file that marks an experiment's run as finished."""
        return self.data / subfolder(experiment) / stored.INDEX

    def results(self, experiment: str) -> Path:
        return self.work / "results" / experiment / "results.json"

    def index(self, experiment: str) -> Path:
        """The list of an experiment's figures and tables."""
        return self.figures / f"{index_name(experiment)}.json"


@dataclass(frozen=True)
class Targets:
    """What one command is to measure, and what its papers show."""

    # The standalone ones: those that are stored, named, or included in a new study.
    experiments: tuple[str, ...]
    # False: there are only experiments, and no study's paper to add them to.
    has_paper: bool

    def shown(self, *, short: bool) -> tuple[str, ...]:
        """The experiments in the short paper, or in the study's."""
        return self.experiments if short else (STUDY, *self.experiments)


def subfolder(experiment: str) -> str:
    """Where an experiment's samples are within data/<run>/."""
    return f"{experiment}/" if experiment in STANDALONE else ""


def find_study(folder: Path, overrides: Mapping[str, Any]) -> Study:
    """The study that a folder's config and the overrides describe, planned unless it is stored."""
    config = read_config(folder, overrides)
    if config.run and stored.is_finished(folder / "data" / config.run):
        return _stored(folder, config.run, config)
    if config.run and _only_experiments_from_elsewhere(folder / "data" / config.run, config):
        return Study(config.run, config, None)
    plan, implementations = plan_study(config, folder)
    try:
        toolchain = Toolchain(config.compiler, implementations=implementations)
    except MachineError as error:
        hint = "A stored run needs no compiler: name it, as in --config run=reference."
        raise MachineError(f"{error}\n{hint}") from error
    name = config.run or default_name(toolchain, plan)
    if not config.run and _lacks_openssl_that_is_here(folder / "data" / name, toolchain):
        name += "-openssl"
    if stored.is_finished(folder / "data" / name):
        return _stored(folder, name, config)
    choose_cpu(plan.cpu)
    request = Request(
        plan=plan,
        compiler=toolchain.compiler.path,
        fingerprint=fingerprint(toolchain, plan),
        host=toolchain.host,
        manifests={e.name: (e.origin, e.path) for e in implementations if e.path},
        rebuilds={e.name: e.rebuild for e in implementations if e.rebuild},
    )
    begun_setup(folder / "data" / name, plan, request.fingerprint)
    return Study(name, config, request)


def find_targets(study: Study, named: Collection[str], folder: Path = Path()) -> Targets:
    """What the targets on a command line come to. A stored study gains only those that are named.

    Raises InputError if that would add this machine's samples to another's.
    """
    data = folder / study.data
    finished = stored.finished_experiments(data)
    for name in finished:
        stored.check_whole(data / name)
    only_experiments = bool(named) and all(target in STANDALONE for target in named)
    measures_study = study.request is not None and not only_experiments
    included = study.config.included_experiments if measures_study else ()
    experiments = tuple(name for name in STANDALONE if name in (*finished, *named, *included))
    if measures_study or len(experiments) > len(finished):
        host = study.request.host if study.request else Toolchain(study.config.compiler).host
        _require_same_machine(data, host)
    return Targets(experiments, has_paper=measures_study or stored.is_finished(data))


def _only_experiments_from_elsewhere(data: Path, config: Config) -> bool:
    """Whether a run without a study has experiments, beside which this machine can measure none."""
    if not stored.finished_experiments(data):
        return False
    try:
        _require_same_machine(data, Toolchain(config.compiler).host)
    except (MachineError, OtherMachine):
        return True
    return False


def _lacks_openssl_that_is_here(data: Path, toolchain: Toolchain) -> bool:
    """Whether a run's experiments were measured without OpenSSL, which has come since."""
    surveys = (
        read_supplements(data / name).get(SURVEY) for name in stored.finished_experiments(data)
    )
    lacks = any(survey and survey.facts.get("openssl") == "" for survey in surveys)
    return lacks and build_bridge(toolchain.compiler)[1] is None


def _require_same_machine(data: Path, host: Host) -> None:
    for part in filter(stored.is_finished, (data, *(data / name for name in STANDALONE))):
        its = stored.read_setup(part).host
        if its.cpu != host.cpu or (set(its.features) ^ set(host.features)) - _NOT_ALWAYS_RECORDED:
            raise OtherMachine(
                f"{part} was measured on a CPU of another name or features ({its.cpu}), and a run "
                "describes one machine. Choose a new name for what you measure here."
            )


def _stored(folder: Path, name: str, config: Config) -> Study:
    stored.check_whole(folder / "data" / name)
    return Study(name, config, None)
