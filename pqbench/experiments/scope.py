"""Which of a study's builds and operations its supplements look into."""

from pqbench.records.provenance import Build, Plan, Setup
from pqbench.schemes import middle_sets
from pqbench.variants import twin_of


def examined_builds(setup: Setup) -> list[Build]:
    """No twin; and, outside the full profile, only the middle parameter set of each family."""
    timed = [record.scheme for record in setup.builds]
    schemes = timed if setup.plan.profile == "full" else middle_sets(timed)
    return [b for b in setup.builds if b.scheme in schemes and not twin_of(b.variant)]


def timed_operations(plan: Plan, record: Build) -> list[str]:
    return [name for name in record.operations if name in (plan.operations or record.operations)]
