"""Runs the notebooks on the reference run, or on the run that PQBENCH_RUN names."""

import math
import re
import time
from contextlib import suppress
from pathlib import Path
from queue import Empty

import nbformat
import pytest
from jupyter_client.channels import AsyncZMQSocketChannel
from nbclient import NotebookClient

ROOT = Path(__file__).parents[1]
NOTEBOOKS = ROOT / "notebooks"
WIDGET_STATE = "application/vnd.jupyter.widget-state+json"


def read(name):
    return nbformat.read(NOTEBOOKS / f"{name}.ipynb", as_version=4)


def execute(notebook, *more_code, folder=NOTEBOOKS):
    """All outputs, with the last that each widget shows."""
    notebook.cells += map(nbformat.v4.new_code_cell, more_code)
    NotebookClient(notebook, timeout=180, resources={"metadata": {"path": folder}}).execute()
    widgets = notebook.metadata.get("widgets", {}).get(WIDGET_STATE, {}).get("state", {})
    holders = [*notebook.cells, *(widget["state"] for widget in widgets.values())]
    outputs = [output for holder in holders for output in holder.get("outputs", [])]
    # An exception in a widget's callback does not stop the notebook.
    assert [output["evalue"] for output in outputs if output["output_type"] == "error"] == []
    return outputs


def text(outputs):
    return "\n".join(o.get("text") or o.get("data", {}).get("text/plain", "") for o in outputs)


def images(outputs):
    return sum("image/png" in output.get("data", {}) for output in outputs)


@pytest.fixture(autouse=True)
def inline_figures(monkeypatch):
    monkeypatch.delenv("MPLBACKEND", raising=False)


@pytest.fixture(autouse=True)
def short_polls(monkeypatch):
    """nbclient answers output widgets on the socket that it waits on. That can swallow the
    wake-up for a cell's reply, which it would then see only at the cell's timeout."""
    get_msg = AsyncZMQSocketChannel.get_msg

    async def polling(channel, timeout=None):
        deadline = math.inf if timeout is None else time.monotonic() + timeout
        while deadline - time.monotonic() > 1:
            with suppress(Empty):
                return await get_msg(channel, timeout=1)
        return await get_msg(channel, timeout=max(0, deadline - time.monotonic()))

    monkeypatch.setattr(AsyncZMQSocketChannel, "get_msg", polling)


@pytest.mark.parametrize("name", sorted(path.stem for path in NOTEBOOKS.glob("*.ipynb")))
def test_no_output_is_stored(name):
    notebook = read(name)
    nbformat.validate(notebook)
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in notebook.cells)


def test_an_error_in_a_callback_is_caught():
    with pytest.raises(AssertionError, match="division by zero"):
        execute(
            nbformat.v4.new_notebook(), "import ipywidgets\nipywidgets.interact(lambda x=0: 1 / x)"
        )


def test_exploring_follows_the_widgets():
    outputs = execute(
        read("explore_a_run"),
        "scheme.value = scheme.options[-1]; operation.value = 'keygen'",
        "variants.value = ['o0', 'o3']",
        "show(scheme.value, operation.value, [])",
        "assert set(operation.options) == set(samples.operation[samples.scheme == scheme.value])",
    )
    assert images(outputs) == 1
    (row,) = (line for line in text(outputs).splitlines() if "→" in line)
    assert re.match(r"o0 → o3( +[\d.]+){3} +[a-z]+", row)
    assert "No chosen variant has keygen" in text(outputs)


def test_pooled_p_values_from_the_root_folder():
    outputs = execute(read("pooled_p_values"), folder=ROOT)
    counts = re.findall(r": (\d+) of (\d+) cells", text(outputs))
    (pooled, cells), _, (verdicts, _) = (map(int, pair) for pair in counts)
    assert verdicts < pooled <= cells
    assert images(outputs) == 2


def test_measuring_live():
    printed = text(execute(read("measure_live")))
    assert "Same secret: True\nSame secret from a changed ciphertext: False" in printed
    assert "textbook against" in printed
    assert re.search(r"ntt, \w+ → \w+: [\d.]+× \(95% interval [\d.]+ to [\d.]+\)", printed)


def test_explaining_a_speedup():
    outputs = execute(read("explain_a_speedup"))
    row = re.search(r"o3 → \w+ +([\d.]+) +([\d.]+) +([\d.]+)", text(outputs))
    speedup, fewer, quicker = map(float, row.groups())
    assert fewer > 1
    assert speedup == pytest.approx(fewer * quicker, rel=0.03)
    assert images(outputs) == 1


def test_a_migration_is_planned_from_real_handshakes(monkeypatch):
    monkeypatch.delenv("PQBENCH_RUN", raising=False)
    execute(read("plan_a_migration"), "assert 'X25519, resumed' in needs.index")


def test_planning_a_migration(monkeypatch):
    monkeypatch.setenv("PQBENCH_RUN", "tests/fixtures/format-1-experiments")
    outputs = execute(read("plan_a_migration"), "assert (throughput.iloc[:, 0] == 1).all()")
    assert re.search(r"encaps: X25519MLKEM768 has 0\.\d+× .* the speed", text(outputs))
    assert re.search(r"ML-KEM-768 \+ ML-DSA-65 +[\d.]+ +3906\.\d", text(outputs))
    assert images(outputs) == 1
