"""The study's plan: its variants with their twin and rebuilds, its schemes and its operations."""

from collections.abc import Sequence
from itertools import product
from pathlib import Path

from pqbench.builds import peers
from pqbench.builds.compilers import find_compiler, is_same_compiler, other_family
from pqbench.builds.implementations import Implementation, resolve
from pqbench.builds.rebuilds import Change, Changes
from pqbench.builds.selection import (
    all_cells,
    describe_operations,
    known_operations,
    known_schemes,
    other_schemes,
    this_platform,
)
from pqbench.config import Config
from pqbench.errors import InputError, MachineError
from pqbench.records.provenance import Plan
from pqbench.schemes import CUSTOM, middle_sets
from pqbench.variants import BASELINE, KNOWN, REBUILT, WIPING, twin_of


def plan_study(config: Config, folder: Path) -> tuple[Plan, list[Implementation]]:
    """The plan, and each variant's implementation. Manifests' paths start from `folder`."""
    profile = config.defaults
    installed = peers.default_peers() if profile.peers and not config.variants else []
    named = [name for name in profile.variants if name in installed or name not in peers.PEER_NAMES]
    words = config.variants or named or (*this_platform().default_study, *installed)
    changes = Changes(folder, lambda: config.flag_sets)
    implementations = _with_control(resolve(words, folder, changes))
    schemes = known_schemes(
        config.schemes or _study_schemes(implementations, profile.schemes), implementations
    )
    # The stored run could not describe them; the experiments on migration take them.
    schemes = tuple(s for s in schemes if s not in other_schemes(implementations)) or tuple(
        profile.schemes
    )
    if CUSTOM not in schemes and any(CUSTOM in each.operations for each in implementations):
        schemes += (CUSTOM,)
    cells = all_cells(implementations, schemes)
    if not cells:
        raise InputError(
            f"No variant has {' or '.join(schemes)}. {describe_operations(implementations)}"
        )
    usual = [name for _, name in cells if name in profile.operations]
    operations = known_operations(config.operations or usual, cells)
    schemes = tuple(dict.fromkeys(s for s, name in cells if name in operations or not operations))
    implementations += planned_rebuilds(config, implementations, schemes, changes)
    plan = Plan(
        profile=config.profile,
        schemes=schemes,
        variants=tuple(each.name for each in implementations),
        operations=operations,
        **config.stopping(profile.processes, profile.seconds),
        rounds=config.rounds or profile.rounds,
        samples_per_round=config.samples_per_round or profile.samples_per_round,
        seed=config.seed,
        cpu=config.cpu,
        rebuilds={e.name: twin_of(e.name) or e.base.name for e in implementations if e.rebuild},
    )
    return plan, implementations


def _in_the_study(each: Implementation) -> list[str]:
    return [scheme for scheme in each.operations if scheme not in each.other_schemes]


def _study_schemes(implementations: Sequence[Implementation], usual: Sequence[str]) -> list[str]:
    """The profile's, and one for each manifest that has none of them."""
    outside = (e for e in implementations if not e.operations.keys() & set(usual))
    return [
        *usual,
        *(scheme for each in outside for scheme in _in_the_study(each)[:1]),
    ]


def _with_control(implementations: Sequence[Implementation]) -> list[Implementation]:
    """Every study has a twin, every twin its original, and every rebuild its base."""
    implied = (other for each in implementations for other in (each.original, each.base))
    named = {e.name: e for e in [*implementations, *implied]}
    timed = {name: each for name, each in named.items() if _in_the_study(each)}
    if not timed:
        return _with_control([Implementation(BASELINE), *implementations])
    if any(twin_of(name) and not each.rebuild for name, each in timed.items()):
        return list(named.values())
    return [*named.values(), timed.get(BASELINE, next(iter(timed.values())).base).twin]


def planned_rebuilds(
    config: Config,
    implementations: Sequence[Implementation],
    schemes: Sequence[str],
    changes: Changes,
) -> list[Implementation]:
    """The variants under each further compiler and flag set, but for those that are named."""
    whole = config.defaults.exhaustive
    bases = [
        each
        for each in implementations
        if each.origin != "peer" and not each.rebuild and not twin_of(each.name)
        if whole or config.variants or each.name in REBUILT
    ]
    named = config.schemes and (config.compilers or config.flag_sets)
    chosen = tuple(schemes if whole or named else middle_sets(schemes))
    compilers = [Change(), *_other_compilers(config, changes)]
    flag_sets = [Change(), *map(changes.flag_set, config.flag_sets)]
    matrix = [compiler + flags for compiler, flags in product(compilers, flag_sets)][1:]
    rebuilds = [base.rebuilt(change, chosen) for change in matrix for base in bases]
    if not config.variants and any(
        each.manifest and each.manifest.wipes for each in implementations
    ):
        # Some peers wipe their secrets, so the lead over them comes with what that would cost us.
        wiping = changes.read(f"+{WIPING}")
        written = (base for base in bases if base.name in REBUILT and KNOWN[base.name].hand_written)
        rebuilds += [base.rebuilt(wiping, tuple(schemes)) for base in written]
    taken = {each.name for each in implementations}
    return list({e.name: e for e in rebuilds if e.name not in taken and e.operations}.values())


def _other_compilers(config: Config, changes: Changes) -> list[Change]:
    try:
        usual = find_compiler(config.compiler)
    except MachineError:
        return []  # The toolchain says so.
    words = config.compilers
    if words is None:
        wanted = config.defaults.other_compiler and not config.variants
        words = (other,) if wanted and (other := other_family(usual)) else ()
    listed = map(changes.compiler, words)
    return [change for change in listed if not is_same_compiler(change.compiler, usual)]
