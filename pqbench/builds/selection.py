"""Which variants, schemes and operations a study or a race takes, when the user does not say."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from pqbench.builds import peers
from pqbench.builds.implementations import Implementation, resolve
from pqbench.builds.rebuilds import Changes
from pqbench.config import PROFILES, Config
from pqbench.errors import InputError, unknown_name
from pqbench.experiments.study.rebuilds import planned_rebuilds
from pqbench.records.provenance import Plan
from pqbench.schemes import CUSTOM, DEFAULT_SCHEME, SCHEMES, describe
from pqbench.timing.host import this_platform
from pqbench.variants import twin_of

# A scheme and an operation.
Cell = tuple[str, str]


def plan_study(config: Config, folder: Path) -> tuple[Plan, list[Implementation]]:
    profile = PROFILES[config.profile]
    words = config.variants or (
        *this_platform().default_study,
        *(peers.default_peers() if profile["peers"] else ()),
    )
    changes = Changes(folder, lambda: config.flag_sets)
    implementations = _with_control(resolve(words, folder, changes))
    schemes = known_schemes(
        config.schemes or _study_schemes(implementations, profile["schemes"]), implementations
    )
    # The stored run could not describe them; the classical and threads experiments take them.
    schemes = tuple(s for s in schemes if s not in _other_kems(implementations)) or tuple(
        profile["schemes"]
    )
    if CUSTOM not in schemes and any(
        CUSTOM in implementation.operations for implementation in implementations
    ):
        schemes += (CUSTOM,)
    cells = _cells(implementations, schemes)
    if not cells:
        raise InputError(f"No variant has {' or '.join(schemes)}. {_holdings(implementations)}")
    operations = _known_operations(config.operations or (), cells)
    schemes = _once(scheme for scheme, name in cells if name in operations or not operations)
    implementations += planned_rebuilds(config, implementations, schemes, changes)
    plan = Plan(
        profile=config.profile,
        schemes=schemes,
        variants=tuple(implementation.name for implementation in implementations),
        operations=operations,
        processes=config.processes or profile["processes"],
        rounds=config.rounds or profile["rounds"],
        samples_per_round=config.samples_per_round or profile["samples_per_round"],
        seed=config.seed,
        cpu=config.cpu,
        rebuilds={e.name: twin_of(e.name) or e.base.name for e in implementations if e.rebuild},
    )
    return plan, implementations


def choose_race(
    implementations: Sequence[Implementation], schemes: Sequence[str], operations: Sequence[str]
) -> tuple[list[Cell], list[str]]:
    """The cells that the baseline shares with a candidate, and a word on what that leaves out."""
    named = known_schemes(schemes, implementations)
    anyones = _cells(implementations, named or _usual_order(implementations))
    wanted = _known_operations(operations, anyones) if anyones else ()
    asked = [
        cell for cell in anyones if (cell[1] in wanted if wanted else describe(*cell).comparable)
    ]
    shared = [
        c
        for c in asked
        if _has(implementations[0], c) and any(_has(e, c) for e in implementations[1:])
    ]
    if not shared:
        what = ", ".join([*named, *wanted])
        raise InputError(
            f"{implementations[0].name} has nothing in common with "
            f"{' or '.join(e.name for e in implementations[1:])}{what and f' in {what}'}. "
            + _holdings(implementations)
        )
    # Each operation that was named brings the first scheme that can race it.
    firsts = {name: scheme for scheme, name in reversed(shared)}
    chosen = named or _once(firsts.values() if wanted else [shared[0][0]])
    asked = [c for c in asked if c[0] in chosen or (wanted and c[1] not in firsts)]
    remarks = [*_gaps(implementations, asked), *_unequal_sizes(implementations, chosen)]
    others = [s for s in _other_kems(implementations) if s not in chosen and s in dict(shared)]
    if others and not named:
        remarks.append(f"To time another KEM, name it with --scheme: {', '.join(others)}.")
    if not named and not wanted and CUSTOM not in chosen and shared[-1][0] == CUSTOM:
        remarks.append(f"To time the manifests' functions too, add --scheme {CUSTOM}.")
    return [cell for cell in shared if cell[0] in chosen], remarks


def choose_cells(
    implementations: Sequence[Implementation], schemes: Sequence[str], operations: Sequence[str]
) -> tuple[list[Cell], list[str]]:
    """As `choose_race`, for entrants that need have nothing in common."""
    named = known_schemes(schemes, implementations)
    anyones = _cells(implementations, named or _usual_order(implementations))
    if not anyones:
        raise InputError(f"No variant has {' or '.join(named)}. {_holdings(implementations)}")
    wanted = _known_operations(operations, anyones)
    asked = [cell for cell in anyones if cell[1] in wanted or not wanted]
    # Each entrant brings its first scheme, for each operation that was named.
    firsts = (
        next((c[0] for c in asked if _has(implementation, c) and name in (c[1], None)), None)
        for implementation in implementations
        for name in wanted or [None]
    )
    chosen = named or set(firsts)
    left_out = CUSTOM not in chosen and asked[-1][0] == CUSTOM and not wanted
    remarks = [f"To count the manifests' functions too, add --scheme {CUSTOM}."] * left_out
    return [cell for cell in asked if cell[0] in chosen], remarks


def known_schemes(
    names: Iterable[str], implementations: Iterable[Implementation] = ()
) -> tuple[str, ...]:
    """Ours and the entrants' own, named in any letter case."""
    valid = [*SCHEMES, *_other_kems(implementations), CUSTOM]
    chosen = []
    for name in names:
        if not (spellings := [s for s in valid if s.casefold() == name.casefold()]):
            raise unknown_name("scheme", name, valid)
        chosen += spellings
    return _once(chosen)


def _other_kems(implementations: Iterable[Implementation]) -> tuple[str, ...]:
    return _once(
        scheme for implementation in implementations for scheme in implementation.other_kems
    )


def _usual_order(implementations: Sequence[Implementation]) -> tuple[str, ...]:
    return _once([DEFAULT_SCHEME, *SCHEMES, *_other_kems(implementations), CUSTOM])


def _unequal_sizes(
    implementations: Sequence[Implementation], schemes: Iterable[str]
) -> Iterable[str]:
    for scheme in schemes:
        holders = (e.manifest for e in implementations if e.manifest and scheme in e.other_kems)
        if len({manifest.schemes[scheme].sizes for manifest in holders}) > 1:
            yield f"The manifests give {scheme} different sizes, so they may do different work."


def _in_the_study(implementation: Implementation) -> list[str]:
    return [
        scheme for scheme in implementation.operations if scheme not in implementation.other_kems
    ]


def _study_schemes(implementations: Sequence[Implementation], usual: Sequence[str]) -> list[str]:
    """The profile's, and one for each manifest that has none of them."""
    outside = (e for e in implementations if not e.operations.keys() & set(usual))
    return [
        *usual,
        *(scheme for implementation in outside for scheme in _in_the_study(implementation)[:1]),
    ]


def _with_control(implementations: Sequence[Implementation]) -> list[Implementation]:
    """Every study has a twin, every twin its original, and every rebuild its base."""
    implied = (
        other
        for implementation in implementations
        for other in (implementation.original, implementation.base)
    )
    named = {e.name: e for e in [*implementations, *implied]}
    timed = {
        name: implementation
        for name, implementation in named.items()
        if _in_the_study(implementation)
    }
    if not timed:
        return _with_control([Implementation("o3"), *implementations])
    if any(twin_of(name) and not implementation.rebuild for name, implementation in timed.items()):
        return list(named.values())
    return [*named.values(), timed.get("o3", next(iter(timed.values())).base).twin]


def _cells(implementations: Sequence[Implementation], schemes: Iterable[str]) -> list[Cell]:
    """That any entrant has, in each scheme's order of operations."""
    cells = []
    for scheme in schemes:
        had = _once(
            name
            for implementation in implementations
            for name in implementation.operations.get(scheme, ())
        )
        order = SCHEMES[scheme].operations if scheme in SCHEMES else had
        cells += [(scheme, name) for name in order if name in had]
    return cells


def _known_operations(names: Iterable[str], cells: Sequence[Cell]) -> tuple[str, ...]:
    valid = _once(operation for _, operation in cells)
    by_folded = {name.casefold(): name for name in valid}
    chosen = set()
    for name in names:
        if name.casefold() not in by_folded:
            raise unknown_name("operation", name, valid)
        chosen.add(name if name in valid else by_folded[name.casefold()])
    return tuple(name for name in valid if name in chosen)


def _has(implementation: Implementation, cell: Cell) -> bool:
    return cell[1] in implementation.operations.get(cell[0], ())


def _gaps(implementations: Sequence[Implementation], cells: Sequence[Cell]) -> Iterable[str]:
    for implementation in implementations:
        for scheme in _once(scheme for scheme, _ in cells):
            lacking = [c[1] for c in cells if c[0] == scheme and not _has(implementation, c)]
            if lacking:
                what = f"{', '.join(lacking)} of " if scheme in implementation.operations else ""
                yield f"Not compared: {implementation.name} has no {what}{scheme}."


def _holdings(implementations: Sequence[Implementation]) -> str:
    def holding(implementation: Implementation) -> str:
        if implementation.origin == "own":
            return f"every operation of {', '.join(implementation.operations)}"
        return " and ".join(
            f"{s} ({', '.join(names)})" for s, names in implementation.operations.items()
        )

    return " ".join(
        f"{implementation.name} has {holding(implementation)}."
        for implementation in implementations
    )


def _once(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(names))
