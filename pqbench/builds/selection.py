"""Which variants, schemes and operations a study or a race takes, when the user does not say."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from pqbench.builds import peers
from pqbench.builds.implementations import Entrant, line_up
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


def plan_study(config: Config, folder: Path) -> tuple[Plan, list[Entrant]]:
    profile = PROFILES[config.profile]
    words = config.variants or (
        *this_platform().default_study,
        *(peers.default_peers() if profile["peers"] else ()),
    )
    changes = Changes(folder, lambda: config.flag_sets)
    entrants = _with_control(line_up(words, folder, changes))
    schemes = known_schemes(
        config.schemes or _study_schemes(entrants, profile["schemes"]), entrants
    )
    # The stored run could not describe them; the classical and threads experiments take them.
    schemes = tuple(s for s in schemes if s not in _other_kems(entrants)) or tuple(
        profile["schemes"]
    )
    if CUSTOM not in schemes and any(CUSTOM in entrant.operations for entrant in entrants):
        schemes += (CUSTOM,)
    cells = _cells(entrants, schemes)
    if not cells:
        raise InputError(f"No variant has {' or '.join(schemes)}. {_holdings(entrants)}")
    operations = _known_operations(config.operations or (), cells)
    schemes = _once(scheme for scheme, name in cells if name in operations or not operations)
    entrants += planned_rebuilds(config, entrants, schemes, changes)
    plan = Plan(
        profile=config.profile,
        schemes=schemes,
        variants=tuple(entrant.name for entrant in entrants),
        operations=operations,
        processes=config.processes or profile["processes"],
        rounds=config.rounds or profile["rounds"],
        samples_per_round=config.samples_per_round or profile["samples_per_round"],
        seed=config.seed,
        cpu=config.cpu,
        rebuilds={e.name: twin_of(e.name) or e.base.name for e in entrants if e.rebuild},
    )
    return plan, entrants


def choose_race(
    entrants: Sequence[Entrant], schemes: Sequence[str], operations: Sequence[str]
) -> tuple[list[Cell], list[str]]:
    """The cells that the baseline shares with a candidate, and a word on what that leaves out."""
    named = known_schemes(schemes, entrants)
    anyones = _cells(entrants, named or _usual_order(entrants))
    wanted = _known_operations(operations, anyones) if anyones else ()
    asked = [
        cell for cell in anyones if (cell[1] in wanted if wanted else describe(*cell).comparable)
    ]
    shared = [c for c in asked if _has(entrants[0], c) and any(_has(e, c) for e in entrants[1:])]
    if not shared:
        what = ", ".join([*named, *wanted])
        raise InputError(
            f"{entrants[0].name} has nothing in common with "
            f"{' or '.join(entrant.name for entrant in entrants[1:])}{what and f' in {what}'}. "
            + _holdings(entrants)
        )
    # Each operation that was named brings the first scheme that can race it.
    firsts = {name: scheme for scheme, name in reversed(shared)}
    chosen = named or _once(firsts.values() if wanted else [shared[0][0]])
    asked = [c for c in asked if c[0] in chosen or (wanted and c[1] not in firsts)]
    remarks = [*_gaps(entrants, asked), *_unequal_sizes(entrants, chosen)]
    others = [s for s in _other_kems(entrants) if s not in chosen and s in dict(shared)]
    if others and not named:
        remarks.append(f"To time another KEM, name it with --scheme: {', '.join(others)}.")
    if not named and not wanted and CUSTOM not in chosen and shared[-1][0] == CUSTOM:
        remarks.append(f"To time the manifests' functions too, add --scheme {CUSTOM}.")
    return [cell for cell in shared if cell[0] in chosen], remarks


def choose_cells(
    entrants: Sequence[Entrant], schemes: Sequence[str], operations: Sequence[str]
) -> tuple[list[Cell], list[str]]:
    """As `choose_race`, for entrants that need have nothing in common."""
    named = known_schemes(schemes, entrants)
    anyones = _cells(entrants, named or _usual_order(entrants))
    if not anyones:
        raise InputError(f"No variant has {' or '.join(named)}. {_holdings(entrants)}")
    wanted = _known_operations(operations, anyones)
    asked = [cell for cell in anyones if cell[1] in wanted or not wanted]
    # Each entrant brings its first scheme, for each operation that was named.
    firsts = (
        next((c[0] for c in asked if _has(entrant, c) and name in (c[1], None)), None)
        for entrant in entrants
        for name in wanted or [None]
    )
    chosen = named or set(firsts)
    left_out = CUSTOM not in chosen and asked[-1][0] == CUSTOM and not wanted
    remarks = [f"To count the manifests' functions too, add --scheme {CUSTOM}."] * left_out
    return [cell for cell in asked if cell[0] in chosen], remarks


def known_schemes(names: Iterable[str], entrants: Iterable[Entrant] = ()) -> tuple[str, ...]:
    """Ours and the entrants' own, named in any letter case."""
    valid = [*SCHEMES, *_other_kems(entrants), CUSTOM]
    chosen = []
    for name in names:
        if not (spellings := [s for s in valid if s.casefold() == name.casefold()]):
            raise unknown_name("scheme", name, valid)
        chosen += spellings
    return _once(chosen)


def _other_kems(entrants: Iterable[Entrant]) -> tuple[str, ...]:
    return _once(scheme for entrant in entrants for scheme in entrant.other_kems)


def _usual_order(entrants: Sequence[Entrant]) -> tuple[str, ...]:
    return _once([DEFAULT_SCHEME, *SCHEMES, *_other_kems(entrants), CUSTOM])


def _unequal_sizes(entrants: Sequence[Entrant], schemes: Iterable[str]) -> Iterable[str]:
    for scheme in schemes:
        holders = (e.manifest for e in entrants if e.manifest and scheme in e.other_kems)
        if len({manifest.schemes[scheme].sizes for manifest in holders}) > 1:
            yield f"The manifests give {scheme} different sizes, so they may do different work."


def _in_the_study(entrant: Entrant) -> list[str]:
    return [scheme for scheme in entrant.operations if scheme not in entrant.other_kems]


def _study_schemes(entrants: Sequence[Entrant], usual: Sequence[str]) -> list[str]:
    """The profile's, and one for each manifest that has none of them."""
    outside = (e for e in entrants if not e.operations.keys() & set(usual))
    return [*usual, *(scheme for entrant in outside for scheme in _in_the_study(entrant)[:1])]


def _with_control(entrants: Sequence[Entrant]) -> list[Entrant]:
    """Every study has a twin, every twin its original, and every rebuild its base."""
    implied = (other for entrant in entrants for other in (entrant.original, entrant.base))
    named = {e.name: e for e in [*entrants, *implied]}
    timed = {name: entrant for name, entrant in named.items() if _in_the_study(entrant)}
    if not timed:
        return _with_control([Entrant("o3"), *entrants])
    if any(twin_of(name) and not entrant.rebuild for name, entrant in timed.items()):
        return list(named.values())
    return [*named.values(), timed.get("o3", next(iter(timed.values())).base).twin]


def _cells(entrants: Sequence[Entrant], schemes: Iterable[str]) -> list[Cell]:
    """That any entrant has, in each scheme's order of operations."""
    cells = []
    for scheme in schemes:
        had = _once(name for entrant in entrants for name in entrant.operations.get(scheme, ()))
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


def _has(entrant: Entrant, cell: Cell) -> bool:
    return cell[1] in entrant.operations.get(cell[0], ())


def _gaps(entrants: Sequence[Entrant], cells: Sequence[Cell]) -> Iterable[str]:
    for entrant in entrants:
        for scheme in _once(scheme for scheme, _ in cells):
            lacking = [c[1] for c in cells if c[0] == scheme and not _has(entrant, c)]
            if lacking:
                what = f"{', '.join(lacking)} of " if scheme in entrant.operations else ""
                yield f"Not compared: {entrant.name} has no {what}{scheme}."


def _holdings(entrants: Sequence[Entrant]) -> str:
    def holding(entrant: Entrant) -> str:
        if entrant.origin == "own":
            return f"every operation of {', '.join(entrant.operations)}"
        return " and ".join(f"{s} ({', '.join(names)})" for s, names in entrant.operations.items())

    return " ".join(f"{entrant.name} has {holding(entrant)}." for entrant in entrants)


def _once(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(names))
