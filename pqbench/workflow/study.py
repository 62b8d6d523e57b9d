"""One study in one folder: its name, its files, and whether it still has to be measured."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pqbench.builds.implementations import Implementation, open_implementation
from pqbench.builds.rebuilds import Rebuild
from pqbench.builds.recipe import Origin
from pqbench.config import Config, read_config
from pqbench.errors import InputError, MachineError
from pqbench.experiments.study.planning import plan_study
from pqbench.records import folder as stored
from pqbench.records.provenance import Host, Plan, Record, Setup
from pqbench.timing.fingerprint import default_name, fingerprint
from pqbench.timing.host import choose_cpu
from pqbench.timing.toolchain import Toolchain


class Request(Record):
    """What the measuring stages are told."""

    plan: Plan
    compiler: str
    fingerprint: str
    host: Host
    # For each variant that is not ours: its origin, and its manifest on this machine.
    manifests: dict[str, tuple[Origin, Path]]
    rebuilds: dict[str, Rebuild]

    def open_toolchain(self) -> Toolchain:
        named = {
            name: open_implementation(name, *source) for name, source in self.manifests.items()
        }
        for name, rebuild in self.rebuilds.items():
            named[name] = replace(named.get(name, Implementation(name)), rebuild=rebuild)
        return Toolchain(self.compiler, self.host, named.values())


@dataclass(frozen=True)
class Study:
    name: str
    config: Config
    # None: the samples are stored already, and no compiler is needed.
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
        """That of the experiments on migration alone."""
        return self.paper / "migration"

    @property
    def work(self) -> Path:
        """Logs and intermediate files, all of which can be made again."""
        return Path("work", self.name)


def find_study(folder: Path, overrides: Mapping[str, Any]) -> Study:
    config = read_config(folder, overrides)
    if config.run and stored.is_finished(folder / "data" / config.run):
        return _stored(folder, config.run, config)
    plan, implementations = plan_study(config, folder)
    try:
        toolchain = Toolchain(config.compiler, implementations=implementations)
    except MachineError as error:
        hint = "A stored run needs no compiler: name it, as in --config run=reference."
        raise MachineError(f"{error}\n{hint}") from error
    name = config.run or default_name(toolchain, plan)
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
    begun_setup(folder / "data" / name, request)
    return Study(name, config, request)


def begun_setup(data: Path, request: Request) -> Setup | None:
    """The setup of an unfinished run, if this request may add to it."""
    if not (data / stored.SETUP).exists() and not stored.process_files(data):
        return None
    setup = stored.read_setup(data)
    if setup.fingerprint != request.fingerprint:
        changes = plan_changes(setup.plan, request.plan) or "other code, another compiler or CPU"
        raise InputError(
            f"The unfinished run {data} was begun with {changes}, and samples are never mixed. "
            "Resume it as it was begun, or choose a new name."
        )
    return setup


def plan_changes(stored_plan: Plan, asked: Plan) -> str:
    """As in "profile quick, not paper"."""

    def show(value: object) -> str:
        return (",".join(value) or "all") if isinstance(value, tuple | dict) else str(value)

    changes = [
        f"{key} {show(value)}, not {show(getattr(asked, key))}"
        for key, value in stored_plan
        if value != getattr(asked, key)
    ]
    return changes[0] if stored_plan.profile != asked.profile else "; ".join(changes)


def _stored(folder: Path, name: str, config: Config) -> Study:
    stored.check_whole(folder / "data" / name)
    return Study(name, config, None)
