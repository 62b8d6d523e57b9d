"""`pqbench doctor`: what this machine can measure, and how well."""

import os

from pqbench.analysis.cells import clock_hz
from pqbench.analysis.comparisons import compare
from pqbench.analysis.precision import half_widths
from pqbench.analysis.quiet import quiet_share
from pqbench.builds.cache import cache_folder
from pqbench.builds.peers import default_peers
from pqbench.config import Config
from pqbench.errors import MachineError
from pqbench.experiments.counters.measuring import find_counters
from pqbench.experiments.energy.measuring import find_zones
from pqbench.records.provenance import Host
from pqbench.records.run import Run
from pqbench.report.tex import how_to_get_pdf, missing_tex
from pqbench.report.text import percent, significant
from pqbench.system import can_pin, require_real_cpu
from pqbench.timing.toolchain import Toolchain
from pqbench.variants import BASELINE, TWIN_SUFFIX, VARIANTS, X86_64
from pqbench.workflow.comparison import plan_variants, run_comparison

_TRIAL_TWINS = (BASELINE, BASELINE + TWIN_SUFFIX)
_TRIAL_OPERATIONS = ("ntt", "keccak", "encaps")
_TRIAL_LIMITS = Config(processes=8)
_BUSY_LOAD = 0.5


def doctor() -> int:
    load = os.getloadavg()[0]
    cause = missing_tex()
    _show("PDF", how_to_get_pdf(cause) if cause else "pdflatex is ready")
    _show("Build cache", str(cache_folder()))
    try:
        toolchain = Toolchain()
    except MachineError as error:
        _show("Measuring", f"not possible. {error}")
        _show("Reports", "a stored run needs no compiler: pqbench run --name NAME")
        return 1
    host = toolchain.host
    _show("Compiler", toolchain.compiler.version)
    _show("CPU", f"{host.cpu}, {host.logical_cpus} logical CPUs")
    _show("Core", host.core or "unknown")
    _show("Features", " ".join(host.features))
    reasons = {name: toolchain.cannot_run(name) for name in VARIANTS}
    _show("Variants", " ".join(name for name, reason in reasons.items() if not reason))
    for name, reason in reasons.items():
        if reason:
            _show("Skipped", f"{name}: {reason}")
    _show("Peers", " ".join(default_peers()) or "none installed: pqbench peers install")
    try:
        require_real_cpu()
    except MachineError as error:
        _show("Measuring", f"not possible. {error}")
        return 1
    _show_instruments(toolchain)
    for source in noise_sources(host, load):
        _show("Noise source", source)
    return _show_trial(
        run_comparison(plan_variants(_TRIAL_TWINS, [], _TRIAL_OPERATIONS, _TRIAL_LIMITS))
    )


def noise_sources(host: Host, load: float) -> list[str]:
    """What may disturb a measurement here. pqbench changes none of these settings."""
    present = {
        f"other work is running (load {load:.1f}); stop it before you measure": load > _BUSY_LOAD,
        "a virtual machine: other guests may share its cores": host.virtual,
        "SMT is on: work on a sibling thread slows the measured one": host.smt,
        "boost is on: the clock follows load and heat": host.boost,
        f"the frequency governor is {host.governor}": host.governor not in (None, "performance"),
        "the time-stamp counter's rate may vary": host.architecture == X86_64
        and "invariant-tsc" not in host.features,
        "this system cannot pin a process: it may move to another kind of core": not can_pin(),
    }
    return [source for source, found in present.items() if found]


def _show_instruments(toolchain: Toolchain) -> None:
    (groups, no_events), (zones, no_zones) = find_counters(toolchain), find_zones()
    for topic, names, missing in (
        ("Counters", [event.name for group in groups for event in group], no_events),
        ("Energy", [zone.name for zone in zones], no_zones),
    ):
        if names:
            _show(topic, " ".join(names))
        for gap in missing:
            _show(topic, f"no {gap}")


def _show_trial(run: Run) -> int:
    timer = run.setup.timer
    _show(
        "Timer",
        f"{timer.unit} by {timer.source} at {significant(timer.rate_hz / 1e6, 4)} MHz, "
        f"step {timer.step:g}, overhead {timer.overhead:g}"
        + (f" ({timer.note})" if timer.note else ""),
    )
    for skip in run.skipped:
        _show("Failed", f"{skip.variant}: {skip.reason}")
    if run.skipped:
        return 1
    _show_probes(run)
    twins = compare(run, [_TRIAL_TWINS])
    half_width = half_widths(twins).median()
    by_process = run.samples.groupby(["operation", "process"], observed=True)["value"].median()
    swing = by_process.groupby("operation", observed=True).agg(lambda t: t.max() / t.min() - 1)
    _show(
        "Noise",
        f"over {len(run.processes)} processes, absolute times moved by up to "
        f"{percent(swing.max())}; identical code was compared to within ±{percent(half_width)}",
    )
    return 0


def _show_probes(run: Run) -> None:
    setup = run.setup
    if setup.probes and setup.probes.note:
        _show("Quiet", f"unknown: {setup.probes.note}. Results come from all samples.")
    else:
        _show(
            "Quiet",
            f"the core was ours alone for {percent(quiet_share(run.processes), 0)} of the time",
        )
    if setup.cycles_source == "calibrated":
        gigahertz = clock_hz(setup, run.processes) / 1e9
        _show("Cycles", f"calibrated by a probe; the clock is usually {significant(gigahertz)} GHz")


def _show(topic: str, finding: str) -> None:
    print(f"{topic:<13}{finding}", flush=True)
