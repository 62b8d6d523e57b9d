import os
from importlib.util import find_spec

import pytest

from pqbench.schemes import SCHEMES
from pqbench.variants import VARIANTS

# They decode x86 code with iced-x86, which is installed only on x86-64.
NEED_ICED = ("test_trace.py", "test_counts.py", "test_constant_time.py")


class WithoutIced(pytest.Module):
    def collect(self):
        pytest.skip("iced-x86 is missing")


def pytest_pycollect_makemodule(module_path, parent):
    needs_it = module_path.parent.name == "inspection" and module_path.name in NEED_ICED
    if needs_it and not find_spec("iced_x86"):
        return WithoutIced.from_parent(parent, path=module_path)
    return None


@pytest.fixture(scope="session", autouse=True)
def private_cache_and_lock(tmp_path_factory):
    """One build cache for all test processes, apart from the user's; and no waiting for others."""
    own = tmp_path_factory.getbasetemp()
    shared = own.parent if "PYTEST_XDIST_WORKER" in os.environ else own
    with pytest.MonkeyPatch.context() as patch:
        cache = os.environ.get("PQBENCH_TEST_CACHE") or shared / "cache of user's builds"
        patch.setenv("PQBENCH_CACHE", str(cache))
        patch.setenv("PQBENCH_LOCK", str(own / "machine.lock"))
        yield


@pytest.fixture(scope="session")
def toolchain(private_cache_and_lock):
    from pqbench.timing.toolchain import Toolchain

    return Toolchain()


@pytest.fixture(params=list(VARIANTS))
def variant(request, toolchain):
    """Each of our variants that this CPU can run."""
    if reason := toolchain.cannot_run(request.param):
        pytest.skip(reason)
    return request.param


@pytest.fixture(params=list(SCHEMES))
def scheme(request):
    return request.param
