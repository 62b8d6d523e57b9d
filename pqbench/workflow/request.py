"""What a study asks of the stages that build and measure its variants."""

from dataclasses import replace
from pathlib import Path
from typing import Self

from pqbench.builds.implementations import Implementation, open_implementation
from pqbench.builds.rebuilds import Rebuild
from pqbench.builds.recipe import Origin
from pqbench.records.provenance import Host, Plan, Record
from pqbench.timing.toolchain import Toolchain


class Request(Record):
    """The plan, with all that a stage needs to open the same toolchain again."""

    plan: Plan
    compiler: str
    fingerprint: str
    host: Host
    # For each variant that is not ours: its origin, and its manifest on this machine.
    manifests: dict[str, tuple[Origin, Path]]
    rebuilds: dict[str, Rebuild]

    @classmethod
    def read(cls, path: str) -> Self:
        return cls.model_validate_json(Path(path).read_bytes())

    def open_toolchain(self) -> Toolchain:
        named = {
            name: open_implementation(name, *source) for name, source in self.manifests.items()
        }
        for name, rebuild in self.rebuilds.items():
            named[name] = replace(named.get(name, Implementation(name)), rebuild=rebuild)
        return Toolchain(self.compiler, self.host, named.values())
