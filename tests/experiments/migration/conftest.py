import pytest

from pqbench.builds.build import build
from pqbench.experiments.migration.bridge import Bridge
from pqbench.experiments.migration.building import bridge_target, build_bridge
from pqbench.experiments.migration.parties import Parties
from pqbench.schemes import SCHEMES


@pytest.fixture(scope="session")
def parties(toolchain):
    built, no_openssl = build_bridge(toolchain.compiler)
    if no_openssl:
        pytest.skip(str(no_openssl))
    targets = [build(toolchain.recipe("o3", scheme)).target() for scheme in SCHEMES]
    return Parties(Bridge(toolchain.harness, bridge_target(built)), targets, system_coins=True)
