"""For each family of schemes: what is secret in each operation, for the constant-time checks."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from pqbench.schemes import SCHEMES
from pqbench.schemes.mldsa.secrets import mldsa_secrets
from pqbench.schemes.mlkem.secrets import mlkem_secrets
from pqbench.timing.calls import Calls


@dataclass(frozen=True)
class Experiment:
    """Calls that differ only in their `Secret` arguments. The first has the fixed secret."""

    operation: str
    calls: Calls
    # A public value that derives from the secret, and that the code must therefore declare.
    declares: str


_FAMILIES: dict[str, Callable[[str], dict[str, tuple[Calls, str]]]] = {
    "mlkem": mlkem_secrets,
    "mldsa": mldsa_secrets,
}


@cache
def experiments(scheme: str) -> tuple[Experiment, ...]:
    """One for each operation that takes a secret."""
    secrets = _FAMILIES.get(SCHEMES[scheme].family) if scheme in SCHEMES else None
    found = secrets(scheme) if secrets else {}
    return tuple(Experiment(operation, *rest) for operation, rest in found.items())
