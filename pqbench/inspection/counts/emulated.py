"""Counts of builds for 64-bit Arm, under qemu. See docs/emulation.md."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor

from pqbench.builds.build import Built
from pqbench.errors import VariantError
from pqbench.inspection.counts.arm_tally import tally
from pqbench.inspection.counts.inputs import SEED
from pqbench.inspection.counts.memo import Figures, Memo
from pqbench.inspection.counts.orders import calls_to_count
from pqbench.inspection.counts.rows import counts_table, uncounted
from pqbench.inspection.emulation.guest import start_guest
from pqbench.inspection.emulation.tools import WITH_SHA3, Tools
from pqbench.inspection.probe import ProbeFailed
from pqbench.locks import share_machine
from pqbench.records.supplements import Missing, Supplement
from pqbench.system import allowed_cpus
from pqbench.timing.library import Harness
from pqbench.variants import AARCH64

# The key of the facts that say what was emulated, and by what.
EMULATION = "emulation"
# One for all builds, since the C library chooses its routines by the CPU.
COUNTING_CPU = WITH_SHA3
# A build that passed the gate, the operations to count, and the gate's notes on them.
Countable = tuple[Built, Sequence[str], Mapping[str, str]]


def count_emulated(
    tools: Tools, builds: Sequence[Countable], harness: Harness | None = None
) -> Supplement:
    with share_machine(), ThreadPoolExecutor(len(allowed_cpus())) as pool:
        outcomes = list(pool.map(lambda countable: _count(tools, harness, *countable), builds))
    emulation = {
        "architecture": AARCH64,
        "emulator": tools.qemu_version,
        "cpu": COUNTING_CPU.model,
        "compiler": tools.compiler.version,
    }
    return Supplement(
        counts_table(row for rows, _ in outcomes for row in rows),
        tuple(gap for _, gaps in outcomes for gap in gaps),
        {"seed": SEED, "valgrind": None, EMULATION: emulation},
    )


def _count(
    tools: Tools,
    harness: Harness | None,
    built: Built,
    operations: Sequence[str],
    notes: Mapping[str, str],
) -> tuple[list[dict[str, object]], list[Missing]]:
    scheme, variant = built.recipe.scheme, built.recipe.variant
    target = built.target()

    def find(batch: Sequence[str]) -> list[Figures]:
        subjects = [(name, calls_to_count(target, name, harness)) for name in batch]
        try:
            with start_guest(tools, COUNTING_CPU, target) as guest:
                return [tally(guest.profile(*subject)) for subject in subjects]
        except VariantError as error:
            raise ProbeFailed(str(error)) from error

    memo = Memo(built, tools.identity, COUNTING_CPU.option)
    found, failures = memo.recall("qemu", operations, find)
    rows: list[dict[str, object]] = [
        dict(found[name], scheme=scheme, operation=name, variant=variant, note=notes.get(name, ""))
        for name in operations
        if name in found
    ]
    return rows, uncounted(scheme, variant, failures)
