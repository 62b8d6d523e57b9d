"""The rebuilds that a study adds: its variants under each compiler and each flag set."""

from collections.abc import Sequence
from itertools import product

from pqbench.builds.compilers import find_compiler, is_same_compiler, other_family
from pqbench.builds.implementations import Implementation
from pqbench.builds.rebuilds import Change, Changes
from pqbench.config import PROFILES, Config
from pqbench.errors import MachineError
from pqbench.schemes import middle_sets
from pqbench.variants import REBUILT, twin_of


def planned_rebuilds(
    config: Config,
    implementations: Sequence[Implementation],
    schemes: Sequence[str],
    changes: Changes,
) -> list[Implementation]:
    """Those that `entrants` lacks. The profile decides where the user has not."""
    whole = config.profile == "full"
    bases = [
        implementation
        for implementation in implementations
        if implementation.origin != "peer"
        and not implementation.rebuild
        and not twin_of(implementation.name)
        if whole or config.variants or implementation.name in REBUILT
    ]
    named = config.schemes and (config.compilers or config.flag_sets)
    chosen = tuple(schemes if whole or named else middle_sets(schemes))
    compilers = [Change(), *_other_compilers(config, changes)]
    flag_sets = [Change(), *map(changes.flag_set, config.flag_sets)]
    matrix = [compiler + flags for compiler, flags in product(compilers, flag_sets)][1:]
    rebuilds = (base.rebuilt(change, chosen) for change in matrix for base in bases)
    taken = {implementation.name for implementation in implementations}
    return list({e.name: e for e in rebuilds if e.name not in taken and e.operations}.values())


def _other_compilers(config: Config, changes: Changes) -> list[Change]:
    try:
        usual = find_compiler(config.compiler)
    except MachineError:
        return []  # The bench says so.
    words = config.compilers
    if words is None:
        wanted = PROFILES[config.profile]["other_compiler"] and not config.variants
        words = (other,) if wanted and (other := other_family(usual)) else ()
    listed = map(changes.compiler, words)
    return [change for change in listed if not is_same_compiler(change.compiler, usual)]
