"""Which experiments on migration one command measures, and which its papers show."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from pqbench.errors import InputError
from pqbench.records import folder as stored
from pqbench.records.migration import EXPERIMENTS
from pqbench.records.provenance import Host
from pqbench.timing.toolchain import Toolchain
from pqbench.workflow.study import Study


@dataclass(frozen=True)
class Agenda:
    experiments: tuple[str, ...]
    # False: only experiments were asked for, and there is no study's paper to add them to.
    has_paper: bool


def draw_up(study: Study, targets: Collection[str], folder: Path = Path()) -> Agenda:
    """A stored study gains only the experiments that are asked for by name."""
    data = folder / study.data
    finished = stored.finished_experiments(data)
    for name in finished:
        stored.check_whole(data / name)
    alone = bool(targets) and all(target in EXPERIMENTS for target in targets)
    included = study.config.included_experiments if study.request and not alone else ()
    shown = tuple(name for name in EXPERIMENTS if name in (*finished, *targets, *included))
    if study.request:
        _require_same_machine(data, study.request.host)
    elif len(shown) > len(finished):
        _require_same_machine(data, Toolchain(study.config.compiler).host)
    return Agenda(shown, has_paper=not (alone and study.request))


def _require_same_machine(data: Path, host: Host) -> None:
    for part in filter(stored.is_finished, (data, *(data / name for name in EXPERIMENTS))):
        its = stored.read_setup(part).host
        if (its.cpu, its.features) != (host.cpu, host.features):
            raise InputError(
                f"{part} was measured on a CPU of another name or features ({its.cpu}), and a run "
                "describes one machine. Choose a new name for what you measure here."
            )
