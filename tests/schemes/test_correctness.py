"""The correctness check passes our variants, and refuses a wrong answer from any operation."""

import numpy as np
import pytest

from pqbench.builds.build import build
from pqbench.errors import VariantError
from pqbench.schemes import SCHEMES, make_workload
from pqbench.timing.library import Library
from pqbench.timing.placement import LibraryCaller

SCHEME = "ML-KEM-768"


def test_our_variants_pass(toolchain, variant):
    verification = toolchain.verify(variant, list(SCHEMES))
    assert verification.skipped is None
    assert [set(b.operations) for b in verification.builds] == [
        set(scheme.operations) for scheme in SCHEMES.values()
    ]


@pytest.fixture(scope="module")
def workload():
    return make_workload(SCHEME, seed=1, most=4)


@pytest.fixture
def library(toolchain):
    built = build(toolchain.recipe("o3", SCHEME))
    return Library(built.target())


@pytest.mark.parametrize("operation", SCHEMES[SCHEME].operations)
def test_one_wrong_bit_is_refused(toolchain, workload, library, operation):
    class OneBitWrong(LibraryCaller):
        def attempt(self, name, calls):
            statuses, outputs = super().attempt(name, calls)
            if name == operation:
                # A batch's buffer has room for more lanes than this variant has.
                outputs[-1].view(np.uint8)[-1, 0 if name == "keccak_batch" else -2] ^= 1
            return statuses, outputs

    assert workload.verify(operation, LibraryCaller(toolchain.harness, library)).checked
    with pytest.raises(VariantError, match="wrong answer"):
        workload.verify(operation, OneBitWrong(toolchain.harness, library))


@pytest.mark.parametrize("operation", ["encaps", "decaps"])
def test_a_checked_call_must_make_its_check(toolchain, workload, library, operation):
    library.functions[f"{operation}_checked"] = library.functions[operation]
    with pytest.raises(VariantError, match="accepts a key"):
        workload.verify(f"{operation}_checked", LibraryCaller(toolchain.harness, library))
