"""For each family of schemes: the inputs of its operations, and the check of their answers."""

from collections.abc import Callable
from typing import Protocol

from pqbench.builds.target import Target
from pqbench.schemes import find_scheme
from pqbench.schemes.custom import CustomWorkload
from pqbench.schemes.mldsa.checks import MlDsaGate
from pqbench.schemes.mlkem.checks import MlKemGate
from pqbench.schemes.other_kem.checks import OtherKemGate
from pqbench.timing.calls import Caller, Calls
from pqbench.timing.job import Finding


class Workload(Protocol):
    def calls(self, operation: str) -> Calls:
        """The pool that the operation's samples rotate through."""

    def examine(self, operation: str, call: Caller) -> Finding:
        """Raises VariantError for a wrong answer."""


_FAMILIES: dict[str, Callable[[str, int, int | None], Workload]] = {
    "mlkem": MlKemGate,
    "mldsa": MlDsaGate,
    "custom": CustomWorkload,
}


def make_workload(scheme: str, seed: int, most: int | None = None) -> Workload:
    """`most` cuts each pool to its first calls."""
    return _FAMILIES[find_scheme(scheme).family](scheme, seed, most)


def own_workload(target: Target, call: Caller, seed: int, *, whole: bool) -> Workload | None:
    """For a library that must make its own inputs. `whole`: it has not passed the gate before."""
    if target.sizes:
        return OtherKemGate(target.sizes, call, seed, whole=whole)
    return None
