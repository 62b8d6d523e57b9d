"""What a supplement says of the instruments that it could not read."""

from collections import defaultdict
from collections.abc import Mapping

from pqbench.errors import Unavailable
from pqbench.records.supplements import Missing, Supplement

_NOT_IN_QUICK = Unavailable("the quick profile leaves it out", "Use the paper or full profile.")


def nothing(what: str, missing: tuple[Missing, ...] = ()) -> Supplement:
    return Supplement(missing=missing or as_missing({what: _NOT_IN_QUICK}))


def as_missing(refused: Mapping[str, Unavailable], all_of: str = "") -> tuple[Missing, ...]:
    """One entry for each reason; or the first alone, under the name `all_of`."""
    names = defaultdict(list)
    for name, why in refused.items():
        names[why.reason, why.hint].append(name)
    found = [
        Missing(what=all_of or ", ".join(what), reason=reason, cure=cure)
        for (reason, cure), what in names.items()
    ]
    return tuple(found[:1] if all_of else found)
