"""Callgrind's simulation of caches and branch predictors, with the same sizes on every machine."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from pqbench.errors import Unavailable
from pqbench.inspection.monitor import Monitor
from pqbench.schemes.calls import Calls

# Bytes, ways, and bytes in a line. Unless it is told, Callgrind takes the host's.
CACHES = {"I1": "32768,8,64", "D1": "32768,8,64", "LL": "8388608,16,64"}
OPTIONS = (
    *("--command-line-only=yes", "--tool=callgrind", "--quiet", "--vgdb=no"),
    *("--collect-atstart=no", "--cache-sim=yes", "--branch-sim=yes", "--skip-plt=no"),
    *("--compress-strings=no", "--callgrind-out-file=callgrind.%p"),
    *(f"--{cache}={shape}" for cache, shape in CACHES.items()),
)
_TRIGGER = "desc: Trigger: Client Request: "
_MOST_INPUTS = 4
# iai-callgrind's weights for an access that the last level, or the memory, must answer.
_LAST_LEVEL_CYCLES, _MEMORY_CYCLES = 5, 35


def simulated_inputs(inputs: int) -> int:
    """How many of the first inputs are simulated, after a warm-up on the last."""
    return min(inputs, _MOST_INPUTS)


def simulate(
    valgrind: str, monitor: Monitor, subjects: Sequence[tuple[str, Calls]]
) -> list[dict[str, float]]:
    """For each subject, the means of a call."""
    inputs = [simulated_inputs(len(calls)) for _, calls in subjects]
    chosen = [
        (name, calls.taken([len(calls) - 1, *range(count)]))
        for (name, calls), count in zip(subjects, inputs, strict=True)
    ]
    with monitor.run("callgrind", chosen, under=[valgrind, *OPTIONS]) as answers:
        dumps = dict(
            read_dump(path, monitor.program) for path in answers.folder.glob("callgrind.*.*")
        )
    if not all(dumps.get(str(index)) for index in range(len(subjects))):
        raise Unavailable("it left no report")
    return [means(dumps[str(index)], count) for index, count in enumerate(inputs)]


def read_dump(path: Path, monitor: Path) -> tuple[str, Counter[str]]:
    """The dump's subject, and the events of all code but the probe's own."""
    subject, events, totals, in_probe = "", [], Counter[str](), False
    lines = iter(path.read_text(errors="replace").splitlines())
    for line in lines:
        if line.startswith(_TRIGGER):
            subject = line.removeprefix(_TRIGGER)
        elif line.startswith("events:"):
            events = line.split()[1:]
        elif line.startswith("ob="):
            in_probe = Path(line).name == monitor.name
        elif line.startswith("calls="):
            next(lines)  # The callee's costs, which it lists itself too.
        elif line and line[0] in "0123456789+-*" and not in_probe:
            totals.update(dict(zip(events, map(int, line.split()[1:]), strict=False)))
    return subject, totals


def means(events: Counter[str], calls: int) -> dict[str, float]:
    def mean(*names: str) -> float:
        return sum(events[name] for name in names) / calls

    past_first, past_last = mean("I1mr", "D1mr", "D1mw"), mean("ILmr", "DLmr", "DLmw")
    first_level_hits = mean("Ir", "Dr", "Dw") - past_first
    missing = _LAST_LEVEL_CYCLES * (past_first - past_last) + _MEMORY_CYCLES * past_last
    return {
        "simulated_inputs": calls,
        "callgrind_instructions": mean("Ir"),
        "simulated_i1_misses": mean("I1mr"),
        "simulated_d1_misses": mean("D1mr", "D1mw"),
        "simulated_ll_misses": past_last,
        "simulated_branch_misses": mean("Bcm", "Bim"),
        "estimated_cycles": first_level_hits + missing,
    }
