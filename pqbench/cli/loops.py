"""`pqbench check --loops`: what the compiler did to each loop."""

from collections.abc import Sequence

from pqbench.errors import VariantError
from pqbench.inspection.vectoriser.loops import find_loops
from pqbench.records.provenance import Build
from pqbench.terminal import print_table
from pqbench.timing.toolchain import Toolchain

_MOST_OPERATIONS = 3


def print_loops(toolchain: Toolchain, builds: Sequence[Build]) -> None:
    for build in builds:
        title = f"  loops of {build.scheme}:"
        try:
            loops = find_loops(toolchain.recipe(build.variant, build.scheme))
        except VariantError as error:
            print(f"{title} skipped: {error}")
            continue
        if loops.empty:
            print(f"{title} the compiler reports none")
            continue
        print(title, flush=True)
        if not loops["same_code"].all():
            print("  Asking changed the machine code: the timed build may differ in these loops.")
        alike = loops.groupby(["file", "line", "function", "outcome", "detail"])["operation"]
        rows = [
            [f"{file}:{line}", str(function), _some(list(names)), str(outcome), str(detail)]
            for (file, line, function, outcome, detail), names in alike
        ]
        print_table(["place", "function", "operations", "outcome", "detail"], rows, left=4)


def _some(operations: list[str]) -> str:
    more = len(operations) - _MOST_OPERATIONS
    return ", ".join(operations[:_MOST_OPERATIONS]) + (f" and {more} more" if more > 0 else "")
