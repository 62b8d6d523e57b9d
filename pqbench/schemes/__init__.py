"""What can be measured: the families that registry.py names, and their schemes."""

from collections.abc import Iterable, Sequence
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from pqbench import registry
from pqbench.errors import unknown_name
from pqbench.schemes.family import Family, Operation, Scheme

if TYPE_CHECKING:
    from pqbench.schemes.calls import LocalCaller
    from pqbench.schemes.other_kem import KemSizes
    from pqbench.schemes.other_signature import SignatureSizes
    from pqbench.schemes.workload import SecretCalls, Workload

__all__ = ["Family", "Operation", "Scheme"]

FAMILIES: dict[str, Family] = {
    name: import_module(f"{__name__}.{name}").FAMILY for name in registry.FAMILIES
}
SCHEMES = {scheme.name: scheme for family in FAMILIES.values() for scheme in family.schemes}
DEFAULT_SCHEME = FAMILIES[registry.FAMILIES[0]].usual_scheme
# The scheme of a manifest's own functions. It is not in SCHEMES: no variant of ours has it.
CUSTOM = "custom"
_NAMEABLE = SCHEMES | {CUSTOM: Scheme(CUSTOM, CUSTOM, {}, {})}
# Of a signature scheme that only a manifest describes. Many sign in a varying number of attempts.
_OF_OTHER_SCHEMES = {
    "sign": Operation("sign", "custom", "sign", centre="mean", takes_message=True),
    "verify": Operation("verify", "custom", "verify", takes_message=True),
}


def find_scheme(name: str) -> Scheme:
    """The scheme of that name, in any letter case. Raises InputError if there is none."""
    for scheme in _NAMEABLE.values():
        if scheme.name.casefold() == name.casefold():
            return scheme
    raise unknown_name("scheme", name, _NAMEABLE)


def family_of(scheme: str) -> Family:
    """The family of one of SCHEMES."""
    return FAMILIES[SCHEMES[scheme].family]


def describe(scheme: str, operation: str) -> Operation:
    """An operation of a stored run, which may be one that this release does not define."""
    others = _OF_OTHER_SCHEMES if scheme and scheme != CUSTOM else {}
    known = SCHEMES[scheme].operations if scheme in SCHEMES else others
    return known.get(operation, Operation(operation, "custom", operation))


def operations_among(scheme: str, functions: Iterable[str]) -> tuple[str, ...]:
    """The names of a library's functions, without those that only prepare keys."""
    others = SCHEMES[scheme].key_functions if scheme in SCHEMES else ()
    return tuple(name for name in functions if name not in others)


def middle_sets(schemes: Sequence[str]) -> list[str]:
    """One of `schemes` for each family: its middle parameter set, or else its first one there."""
    chosen = []
    for family in FAMILIES.values():
        preferred = [family.usual_scheme, *(scheme.name for scheme in family.schemes)]
        chosen.append(next((name for name in preferred if name in schemes), None))
    return [name for name in schemes if name in chosen or name not in SCHEMES]


def make_workload(
    scheme: str,
    seed: int,
    most: int | None = None,
    *,
    sizes: "KemSizes | SignatureSizes | None" = None,
    call: "LocalCaller | None" = None,
    message_size: int | None = None,
) -> "Workload":
    """The seeded inputs and the correctness check of any scheme.

    `most` asks for short pools and a brief check, for code that passed the whole check before.
    All libraries of a scheme can share a workload, except where its manifest gives `sizes`:
    such a library makes its own inputs, through `call`, and needs a workload to itself.
    `message_size` replaces the usual length of a message, in a scheme that has any.
    """
    from pqbench.schemes.other_kem import KemSizes, OtherKemWorkload
    from pqbench.schemes.other_signature import OtherSignatureWorkload
    from pqbench.schemes.workload import CustomWorkload

    if sizes:
        assert call
        if isinstance(sizes, KemSizes):
            return OtherKemWorkload(sizes, call, seed, thorough=most is None)
        return OtherSignatureWorkload(sizes, call, seed, message_size, thorough=most is None)
    if scheme == CUSTOM:
        return CustomWorkload(seed)
    family = family_of(scheme)
    if message_size is not None and any(op.takes_message for op in family.operations):
        return family.workload.load()(scheme, seed, most, message_size)
    return family.workload.load()(scheme, seed, most)


@cache
def secret_calls(scheme: str) -> "tuple[SecretCalls, ...]":
    """For the constant-time checks: the calls of each operation that takes a secret."""
    secrets = family_of(scheme).secrets if scheme in SCHEMES else None
    return tuple(secrets.load()(scheme)) if secrets else ()
