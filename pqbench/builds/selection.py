"""Which variants, schemes and operations a study or a comparison takes, unless the user says."""

from collections.abc import Iterable, Sequence

from pqbench.builds.implementations import Implementation
from pqbench.errors import InputError, unknown_name
from pqbench.schemes import CUSTOM, DEFAULT_SCHEME, SCHEMES, describe
from pqbench.system import arm_features, visible_features, x86_features
from pqbench.variants import AARCH64, THIS_ARCHITECTURE, Platform, platform_of

# A scheme and an operation.
SchemeOperation = tuple[str, str]


def this_platform() -> Platform:
    """Our variants for this CPU. It needs no compiler."""
    features = arm_features() if THIS_ARCHITECTURE == AARCH64 else x86_features()
    return platform_of(THIS_ARCHITECTURE, visible_features(features))


def choose_comparison(
    implementations: Sequence[Implementation], schemes: Sequence[str], operations: Sequence[str]
) -> tuple[list[SchemeOperation], list[str]]:
    """The cells that the baseline shares with a candidate, and a word on what that leaves out."""
    named = known_schemes(schemes, implementations)
    anyones = all_cells(implementations, named or _usual_order(implementations))
    wanted = known_operations(operations, anyones) if anyones else ()
    baseline, *candidates = implementations
    asked = [c for c in anyones if (c[1] in wanted if wanted else describe(*c).comparable)]
    shared = [c for c in asked if _has(baseline, c) and any(_has(each, c) for each in candidates)]
    if not shared:
        where = f" in {', '.join([*named, *wanted])}" if named or wanted else ""
        raise InputError(
            f"{baseline.name} has nothing in common with "
            f"{' or '.join(each.name for each in candidates)}{where}. "
            + describe_operations(implementations)
        )
    # Each operation that was named brings the first scheme that can compare it.
    firsts = {name: scheme for scheme, name in reversed(shared)}
    chosen = named or _once(firsts.values() if wanted else [shared[0][0]])
    asked = [c for c in asked if c[0] in chosen or (wanted and c[1] not in firsts)]
    warnings = [*_gaps(implementations, asked), *_unequal_sizes(implementations, chosen)]
    others = [s for s in other_schemes(implementations) if s not in chosen and s in dict(shared)]
    if others and not named:
        warnings.append(f"To time another scheme, name it with --scheme: {', '.join(others)}.")
    if not named and not wanted and CUSTOM not in chosen and shared[-1][0] == CUSTOM:
        warnings.append(f"To time the manifests' functions too, add --scheme {CUSTOM}.")
    return [cell for cell in shared if cell[0] in chosen], warnings


def choose_cells(
    implementations: Sequence[Implementation], schemes: Sequence[str], operations: Sequence[str]
) -> tuple[list[SchemeOperation], list[str]]:
    """The cells to count, and warnings. The implementations need have nothing in common."""
    named = known_schemes(schemes, implementations)
    anyones = all_cells(implementations, named or _usual_order(implementations))
    if not anyones:
        raise InputError(
            f"No variant has {' or '.join(named)}. {describe_operations(implementations)}"
        )
    wanted = known_operations(operations, anyones)
    asked = [cell for cell in anyones if cell[1] in wanted or not wanted]
    # Each implementation brings its first scheme, for each operation that was named.
    firsts = (
        next((c[0] for c in asked if _has(implementation, c) and name in (c[1], None)), None)
        for implementation in implementations
        for name in wanted or [None]
    )
    chosen = named or set(firsts)
    left_out = CUSTOM not in chosen and asked[-1][0] == CUSTOM and not wanted
    hint = f"To count the manifests' functions too, add --scheme {CUSTOM}."
    return [cell for cell in asked if cell[0] in chosen], [hint] if left_out else []


def known_schemes(
    names: Iterable[str], implementations: Iterable[Implementation] = ()
) -> tuple[str, ...]:
    """The schemes of these names, in any letter case: ours, or the implementations' own."""
    valid = [*SCHEMES, *other_schemes(implementations), CUSTOM]
    chosen = []
    for name in names:
        if not (spellings := [s for s in valid if s.casefold() == name.casefold()]):
            raise unknown_name("scheme", name, valid)
        chosen += spellings
    return _once(chosen)


def other_schemes(implementations: Iterable[Implementation]) -> tuple[str, ...]:
    return _once(scheme for each in implementations for scheme in each.other_schemes)


def _usual_order(implementations: Sequence[Implementation]) -> tuple[str, ...]:
    return _once([DEFAULT_SCHEME, *SCHEMES, *other_schemes(implementations), CUSTOM])


def _unequal_sizes(
    implementations: Sequence[Implementation], schemes: Iterable[str]
) -> Iterable[str]:
    for scheme in schemes:
        holders = (e.manifest for e in implementations if e.manifest and scheme in e.other_schemes)
        if len({manifest.schemes[scheme].sizes for manifest in holders}) > 1:
            yield f"The manifests give {scheme} different sizes, so they may do different work."


def all_cells(
    implementations: Sequence[Implementation], schemes: Iterable[str]
) -> list[SchemeOperation]:
    """The cells that any implementation has, in each scheme's order of operations."""
    cells = []
    for scheme in schemes:
        had = _once(name for each in implementations for name in each.operations.get(scheme, ()))
        order = SCHEMES[scheme].operations if scheme in SCHEMES else had
        cells += [(scheme, name) for name in order if name in had]
    return cells


def known_operations(names: Iterable[str], cells: Sequence[SchemeOperation]) -> tuple[str, ...]:
    valid = _once(operation for _, operation in cells)
    by_folded = {name.casefold(): name for name in valid}
    chosen = set()
    for name in names:
        if name.casefold() not in by_folded:
            raise unknown_name("operation", name, valid)
        chosen.add(name if name in valid else by_folded[name.casefold()])
    return tuple(name for name in valid if name in chosen)


def _has(implementation: Implementation, cell: SchemeOperation) -> bool:
    return cell[1] in implementation.operations.get(cell[0], ())


def _gaps(
    implementations: Sequence[Implementation], cells: Sequence[SchemeOperation]
) -> Iterable[str]:
    for implementation in implementations:
        for scheme in _once(scheme for scheme, _ in cells):
            lacking = [c[1] for c in cells if c[0] == scheme and not _has(implementation, c)]
            if lacking:
                what = f"{', '.join(lacking)} of " if scheme in implementation.operations else ""
                yield f"Not compared: {implementation.name} has no {what}{scheme}."


def describe_operations(implementations: Sequence[Implementation]) -> str:
    """A sentence for each implementation, on what it has."""
    sentences = []
    for each in implementations:
        if each.origin == "own":
            had = f"every operation of {', '.join(each.operations)}"
        else:
            had = " and ".join(f"{s} ({', '.join(names)})" for s, names in each.operations.items())
        sentences.append(f"{each.name} has {had}.")
    return " ".join(sentences)


def _once(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(names))
