"""Exact counts of what a call executes, with no hardware counter. See docs/counts.md."""

from collections.abc import Sequence

from pqbench.builds.build import build
from pqbench.errors import Unavailable
from pqbench.inspection.counts.arm import count_emulated
from pqbench.inspection.counts.inputs import SIMULATION, CountRequest
from pqbench.inspection.emulation.guest import find_tools
from pqbench.records.provenance import Missing
from pqbench.records.supplements import Supplement
from pqbench.system import is_macos
from pqbench.timing.toolchain import Toolchain
from pqbench.variants import AARCH64

__all__ = ["SIMULATION", "CountRequest", "count"]


def count(
    toolchain: Toolchain, requests: Sequence[CountRequest], by_function: bool = False
) -> Supplement:
    """With `by_function`, on x86-64, the table also has the column `functions`."""
    if is_macos():
        return _not_counted("they need Linux", "Use a Linux container or machine.")
    if toolchain.host.architecture == AARCH64:
        return _count_on_arm(toolchain, requests)
    # Its decoder is installed only on x86.
    from pqbench.inspection.counts.x86 import count_on_x86

    return count_on_x86(toolchain, requests, by_function)


def _count_on_arm(toolchain: Toolchain, requests: Sequence[CountRequest]) -> Supplement:
    """The machine's own builds, under qemu."""
    try:
        tools = find_tools(toolchain.compiler)
    except Unavailable as error:
        return _not_counted(error.reason, error.hint)
    builds = [
        (build(toolchain.recipe(o.record.variant, o.record.scheme)), o.operations, o.record.notes)
        for o in requests
    ]
    return count_emulated(tools, builds, toolchain.harness)


def _not_counted(reason: str, hint: str) -> Supplement:
    return Supplement(missing=(Missing(what="Counts", reason=reason, cure=hint),))
