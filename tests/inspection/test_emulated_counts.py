"""Counts of Arm code whose every instruction is known, and against qemu's own trace."""

import json
import re
import shutil
import subprocess
import sys
from collections import Counter
from types import SimpleNamespace

import numpy as np
import pytest
from commands import pqbench, run
from emulated import find_emulator, library_of

from pqbench.builds.target import Target
from pqbench.errors import VariantError
from pqbench.inspection.counts import CountRequest, count
from pqbench.inspection.counts.arm import tally
from pqbench.inspection.counts.inputs import counted_calls
from pqbench.inspection.emulation.guest import WITH_SHA3, Tools, start_guest
from pqbench.records.counts import CLASSES, COLUMNS, SIMULATED, WIDTHS
from pqbench.schemes.calls import Calls, In
from pqbench.variants import AARCH64

SCHEME = "ML-KEM-768"
pytestmark = pytest.mark.xdist_group("arm")
# For each function: its code, and what it must count as. brk is where a wrong copy would end up.
KNOWN = {
    "empty": ("ret", "instructions=1 branches=1 memory_operands=0 stack_bytes=0 code_bytes=4"),
    "looping": (
        "mov x1, 1000; 1: ldr x2, [x0]; stp x2, x2, [x0, 8]; subs x1, x1, 1; b.ne 1b; ret",
        "instructions=4002 branches=1001 conditional_branches=1000 memory_operands=2000 "
        "loads=1000 stores=1000 class_arithmetic=1000 width_scalar=4002 code_bytes=24",
    ),
    "calling": (
        "stp x29, x30, [sp, -32]!; bl 1f; adr x30, 2f; blr x30; ldp x29, x30, [sp], 32; ret;"
        "1: adr x16, 2f; br x16; 2: ret",
        "instructions=10 branches=6 conditional_branches=0 stack_bytes=32 code_bytes=36",
    ),
    "testing": (
        "mov x1, 2; cbz x1, 2f; tbnz x1, 0, 2f; tbnz x1, 1, 1f; 2: brk 0; 1: cbnz x1, 3f; brk 0;"
        "3: ret",
        "instructions=6 conditional_branches=4",
    ),
    "reserving": ("sub sp, sp, 4096; add sp, sp, 4096; ret", "stack_bytes=4096 instructions=3"),
    "keeping_registers": (
        "mov x14, 1; mov x15, 2; mov x16, 4; mov x17, 8; mov x9, 16; movi v0.2d, 0; cmp x14, x15;"
        "b 1f; 1: b.ge 2f; b.cs 2f; add x0, x14, x15; add x0, x0, x16; add x0, x0, x17;"
        "add x0, x0, x9; fmov x1, d0; add x0, x0, x1; cmp x0, 31; b.ne 2f; ret; 2: brk 0",
        "instructions=19",
    ),
    "relative": (
        "ldr x16, 1f; ldr q0, 1f; ldrsw x2, 1f; adrp x3, 1f; add x3, x3, :lo12:1f; ldr x3, [x3];"
        "fmov x1, d0; cmp x1, x16; ccmp x2, x16, 0, eq; ccmp x3, x16, 0, eq; b.ne 2f; ret;"
        "2: brk 0; .balign 16; 1: .quad -5, 0",
        "instructions=12 loads=4 stores=0",
    ),
    "vectors": (
        "ld4 {v0.8h-v3.8h}, [x0]; sqrdmulh v0.8h, v1.8h, v2.h[1]; trn1 v0.4s, v1.4s, v2.4s;"
        "eor3 v0.16b, v1.16b, v2.16b, v3.16b; xar v0.2d, v0.2d, v1.2d, 3; sub v0.8h, v0.8h, v1.8h;"
        "mov v0.s[1], w1; prfm pldl1keep, [x0]; ldadd x1, x2, [x0]; ret",
        "instructions=10 width_128=7 memory_operands=2 loads=2 stores=1 class_multiply=1 "
        "class_shuffle=2 class_logic=2 class_arithmetic=1 class_move=2 class_other=1",
    ),
    "system_call": ("mov x8, 172; svc 0; ret", "instructions=3 branches=1"),
}
OTHERS = {
    "by_input": "ldrb w1, [x0]; 1: subs w1, w1, 1; b.ne 1b; ret",
    "cloning": "adr x1, 1f; ldr w2, [x0]; mov x8, 220; mov x0, -1; svc 0; 1: ret",
}
ONE_CALL = Calls((In(np.zeros((1, 64), np.uint8)),))


@pytest.fixture(scope="module")
def known(tmp_path_factory):
    bodies = {name: body for name, (body, _) in KNOWN.items()} | OTHERS
    source = "".join(f".globl {name}; {name}: {body}\n" for name, body in bodies.items())
    folder = tmp_path_factory.mktemp("known")
    library = library_of(folder, "known.s", source, "-march=armv8.2-a+sha3")
    return Target("known", "custom", library, {name: name for name in bodies})


def run_counted(target, operation, calls):
    with start_guest(find_emulator().tools, WITH_SHA3, target) as guest:
        return guest.run_counted(operation, calls)


@pytest.mark.parametrize("name", KNOWN)
def test_known_code_counts_exactly(known, name):
    found = tally(run_counted(known, name, ONE_CALL))
    expected = {column: int(n) for column, n in re.findall(r"(\w+)=(\d+)", KNOWN[name][1])}
    assert {column: found[column] for column in expected} == expected
    for parts in (CLASSES, WIDTHS):
        assert sum(found[column] for column in parts) == found["instructions"]


def test_each_input_has_its_own_count_and_no_call_leaves_any_behind(known):
    calls = Calls((In(np.array([[3], [10], [1]], np.uint8)),))
    with start_guest(find_emulator().tools, WITH_SHA3, known) as guest:
        first, _, again = (guest.run_counted(n, calls) for n in ("by_input", "looping", "by_input"))
    assert first.instructions.tolist() == again.instructions.tolist() == [8, 22, 4]
    assert first.executed == again.executed


def test_a_call_that_starts_a_thread_is_not_counted(known):
    with pytest.raises(VariantError, match="starts a thread"):
        run_counted(known, "cloning", ONE_CALL)


@pytest.mark.parametrize(("variant", "operation"), [("o3", "gen_a"), ("neon", "decaps")])
def test_each_instruction_runs_as_often_as_qemu_traces_it(
    monkeypatch, tmp_path, variant, operation
):
    """qemu logs every instruction of the uncounted first call, which runs the original code."""
    emulator, log, usual = find_emulator(), tmp_path / "log", Tools.command
    target = emulator.build(variant, SCHEME, WITH_SHA3).target()
    calls = counted_calls(SCHEME, operation).taken([0])
    helped = subprocess.run([emulator.tools.qemu, "-h"], capture_output=True, text=True).stdout
    stepping = "-one-insn-per-tb" if "-one-insn-per-tb" in helped else "-singlestep"

    def logging(*arguments):
        qemu, *rest = usual(*arguments)
        return [qemu, stepping, "-d", "exec,nochain", "-D", str(log), *rest]

    monkeypatch.setattr(Tools, "command", logging)
    with start_guest(emulator.tools, WITH_SHA3, target) as guest:
        guest.attempt(operation, calls)
        lines = log.read_text()
        counted = guest.run_counted(operation, calls).executed
    trace = [int(address, 16) for address in re.findall(r"\[\w+/(\w+)/", lines)]
    # The first block reached is the function's; its return leads back to the guest's own code.
    start = trace.index(next(iter(counted)))
    end = next(i for i in range(start, len(trace)) if abs(trace[i] - trace[start - 1]) < 16384)
    assert end - start > 10_000
    assert Counter(trace[start:end]) == {address: runs for address, (_, runs) in counted.items()}


def test_the_command_says_that_it_emulates_and_shows_no_time():
    find_emulator()
    arguments = ["count", "o3", "--op", "ntt", "--emulate"]
    assert pqbench(*arguments).stdout.startswith("64-bit Arm, under emulation")
    report = json.loads(pqbench(*arguments, "--json").stdout)
    (row,) = report["counts"]
    assert report["emulation"]["architecture"] == AARCH64
    assert list(row) == list(COLUMNS)
    assert row["instructions"] > 7 * 128
    assert all(row[column] is None for column in SIMULATED)


def test_counting_and_checking_load_without_the_decoder_that_arm_lacks():
    modules = "pqbench.cli.count, pqbench.cli.check, pqbench.experiments.counts.measuring"
    run([sys.executable, "-c", f"import sys; sys.modules['iced_x86'] = None; import {modules}"])


def test_an_arm_machine_counts_under_qemu_or_says_how_to_get_it(monkeypatch):
    emulator = find_emulator()
    toolchain = SimpleNamespace(
        host=SimpleNamespace(architecture=AARCH64),
        harness=None,
        compiler=emulator.tools.compiler,
        recipe=lambda variant, scheme: emulator.recipe(variant, scheme, WITH_SHA3),
    )
    orders = [
        CountRequest(SimpleNamespace(variant="o3", scheme=SCHEME, notes={}), ["ntt"], ["ntt"])
    ]
    found = count(toolchain, orders)
    assert found.table["instructions"].item() > 7 * 128
    assert found.facts["emulation"]["emulator"].startswith("qemu")

    monkeypatch.setattr(shutil, "which", lambda name: None)
    found = count(toolchain, orders)
    assert found.table.empty
    assert "apt install qemu-user" in found.missing[0].cure
