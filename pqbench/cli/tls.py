"""`pqbench tls`: measures the `tls` experiment without storing it, and prints what it found."""

import json
import math
import tempfile
from pathlib import Path

from pqbench.config import Config
from pqbench.errors import MachineError
from pqbench.experiments.tls.analysis import INITIAL_WINDOW, analyse
from pqbench.experiments.tls.measuring import measure
from pqbench.experiments.tls.suites import BASELINE, STEPS
from pqbench.records.store import load
from pqbench.report.paper.context import Context, Row
from pqbench.report.paper.phrases import loss
from pqbench.report.text import significant
from pqbench.terminal import say
from pqbench.terminal_table import print_table
from pqbench.timing.runner import Runner
from pqbench.timing.toolchain import Toolchain


def tls(prefix: str | None, *, as_json: bool) -> None:
    """Raises MachineError if no handshake can be run."""
    with tempfile.TemporaryDirectory(prefix="pqbench-") as folder:
        runner = Runner(Path(folder), Config(), Toolchain())
        say("Building and checking the handshakes")
        measure(runner, prefix)
        runner.finish()
        found = Context(analyse(load(folder)))
    if not found.rows("suites"):
        raise MachineError("\n".join(f"Not measured: {gap}" for gap in found.missing))
    if as_json:
        print(json.dumps(_as_json(found), indent=1, allow_nan=False))
    else:
        _print(found)


def _as_json(found: Context) -> dict[str, object]:
    def suite(row: Row) -> dict[str, object]:
        values = vars(row) | {"low": row.server_per_second_low, "high": row.server_per_second_high}
        keys = (
            *("group", "signature", "resumed", "server_per_second", "low", "high"),
            *("estimated_server_per_second", "client_per_second", "client_bytes", "server_bytes"),
            "exceeds_initial_window",
        )
        return {key: None if values[key] != values[key] else values[key] for key in keys}

    return {
        "openssl": found.facts["openssl"],
        "suites": list(map(suite, found.rows("suites"))),
        "skipped": list(map(str, found.missing)),
    }


def _print(found: Context) -> None:
    suites = found.rows("suites")
    print(f"TLS 1.3 handshakes a second on one core, with OpenSSL {found.facts['openssl']}")
    headers = ["Group + certificates", "Server", "Estimate", "Client", "Bytes in", "Bytes out"]
    print_table(headers, map(_cells, suites), left=1)
    print("± is half a 95% interval, rounded up. Bytes are the server's.")
    print("No socket or ticket is timed. Those would lower each rate, and each share that is lost.")
    if any(row.exceeds_initial_window for row in suites):
        print(f"* Over TCP's initial window of {INITIAL_WINDOW:,} bytes: one more round trip.")
    for ours in {row.estimated_with for row in suites} - {""}:
        print(f"The estimate has the times of our {ours} in place of OpenSSL's ML-KEM and ML-DSA.")
    for warning in dict.fromkeys(w for row in suites if not row.quiet for w in row.warnings[:1]):
        print(warning)
    for gap in found.missing:
        print(f"Not measured: {gap}")
    if start := found.row("suites", scheme=BASELINE.name):
        rate = significant(start.server_per_second)
        print(f"\nWith {start.scheme}, a server does {rate} handshakes a second.")
        for row in (row for step in STEPS for row in found.rows("suites", scheme=step.name)):
            now = significant(row.server_per_second)
            print(f"With {row.scheme}, it goes from {rate} to {now}, {loss(row)}.")


def _cells(row: Row) -> list[str]:
    rates = (_rate(row, f"{name}_per_second") for name in ("server", "estimated_server", "client"))
    mark = "*" if row.exceeds_initial_window else " "
    return [row.scheme, *rates, f"{row.client_bytes:,}", f"{row.server_bytes:,}{mark}"]


def _rate(row: Row, name: str) -> str:
    rate, low, high = (getattr(row, name + end) for end in ("", "_low", "_high"))
    spread = f" ±{math.ceil(50 * (high - low) / rate)}%" if low <= high < math.inf else ""
    return significant(rate) + spread if math.isfinite(rate) else ""
