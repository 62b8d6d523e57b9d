"""Counts of code whose every instruction is known, and against two other ways of counting."""

import json
from collections import Counter

import numpy as np
import pytest
from commands import pqbench
from manifests import SCHEME, write

from pqbench.builds.build import build
from pqbench.inspection.constant_time.traces import trace_calls
from pqbench.inspection.counts import CountRequest, count, inputs, x86
from pqbench.inspection.counts.blocks import run_counted, tally
from pqbench.inspection.monitor import Monitor
from pqbench.inspection.valgrind import find_valgrind
from pqbench.records.counts import CLASSES, WIDTHS
from pqbench.schemes import Operation, middle_sets
from pqbench.schemes.calls import Calls, In

needs_valgrind = pytest.mark.skipif(not find_valgrind(), reason="Valgrind is missing")
# For each function: its code, and what it must count as. ud2 is where a wrong copy would end up.
KNOWN = {
    "empty": ("ret", "instructions=1 branches=1 memory_operands=1 stack_bytes=0 code_bytes=1"),
    "looping": (
        "mov $1000, %ecx; 1: add (%rdi), %eax; add %eax, 8(%rdi); dec %ecx; jnz 1b; ret",
        "instructions=4002 branches=1001 conditional_branches=1000 memory_operands=2001 "
        "loads=2001 stores=1000 class_arithmetic=3000 width_scalar=4002 code_bytes=15",
    ),
    "no_access": (
        "lea 8(%rdi), %rax; nopl (%rax); prefetcht0 (%rdi); ret",
        "instructions=4 memory_operands=1 stack_operands=1 class_other=2",
    ),
    "calling": (
        "push (%rdi); call 1f; pop %rax; ret; 1: lea 2f(%rip), %rax; jmp *%rax; 2: ret",
        "instructions=7 branches=4 memory_operands=6 stack_operands=5 stack_bytes=16",
    ),
    "string": (
        "lea 512(%rdi), %rsi; mov $100, %ecx; rep movsb; rep stosb; ret",
        "instructions=105 retired_instructions=5 string_rounds=100 branches=1 memory_operands=4",
    ),
    "reserving": ("sub $4096, %rsp; add $4096, %rsp; ret", "stack_bytes=4096"),
    "red_zone": (
        "mov %rdi, -120(%rsp); jmp 1f; 1: cmp %rdi, -120(%rsp); jne 2f; ret; 2: ud2",
        "instructions=5 stack_bytes=120",
    ),
    "flags": (
        "mov $0x7fffffff, %eax; inc %eax; stc; lea -8(%rsp), %rsp; jmp 1f; 1: lea 8(%rsp), %rsp;"
        "jno 2f; jnc 2f; jns 2f; jz 2f; cmp $0x80000000, %eax; jne 2f; ret; 2: ud2",
        "instructions=13 conditional_branches=5",
    ),
    "rare_jumps": (
        "mov $3, %ecx; 1: loop 1b; jrcxz 2f; ud2; 2: push $0; call *4f(%rip); ret; 3: ret $8;"
        ".data; 4: .quad 3b; .text",
        "instructions=9 branches=7",
    ),
    "relative": (
        "mov $7, %esi; add 1f(%rip), %esi; cmp $12, %esi; jne 2f; ret; 2: ud2; 1: .long 5",
        "instructions=5 loads=2",
    ),
    "system": ("mov $39, %eax; syscall; ret", "instructions=3 branches=1"),
    "sse": (
        "movdqu (%rdi), %xmm0; pmullw %xmm0, %xmm0; pshufd $0, %xmm0, %xmm1; pxor %xmm1, %xmm0;"
        "paddw %xmm1, %xmm0; ret",
        "width_128=5 class_move=1 class_multiply=1 class_shuffle=1 class_logic=1 "
        "class_arithmetic=1 class_branch=1",
    ),
    "avx2": (
        "vpxor %xmm1, %xmm1, %xmm1; vpcmpeqd %ymm2, %ymm2, %ymm2;"
        "vpgatherdd %ymm2, (%rdi,%ymm1,4), %ymm0; vpmaskmovd %ymm0, %ymm1, (%rdi); vzeroupper; ret",
        "instructions=6 width_128=1 width_256=3 memory_operands=3 stores=1",
    ),
    "avx512f": (
        "kxorw %k1, %k1, %k1; vpaddd 1f(%rip){1to16}, %zmm0, %zmm17{%k1};"
        "vmovdqu32 %zmm17, (%rdi){%k1}; vzeroupper; ret; 1: .long 5",
        "instructions=5 width_512=2 memory_operands=3",
    ),
}
FORKING = """#include <sys/wait.h>
#include <unistd.h>
void f(void *p) { if (fork() == 0) _exit(0); wait(0); }
void g(void *p) {}
"""


def assembly(folder, **functions):
    text = "".join(f".globl f_{name}\nf_{name}: {code}\n" for name, code in functions.items())
    files = {"f.S": text + '.section .note.GNU-stack, "", @progbits\n'}
    return write(folder, files, functions={name: f"f_{name}" for name in functions})


def monitor_of(toolchain, variant, scheme="custom"):
    return Monitor(toolchain.compiler, build(toolchain.recipe(variant, scheme)))


def counted(*arguments, **options):
    done = pqbench("count", *arguments, "--json", **options)
    return json.loads(done.stdout, parse_constant=pytest.fail) | {"said": done.stderr}


@pytest.fixture(scope="module")
def known(toolchain, tmp_path_factory):
    functions = {name: code for name, (code, _) in KNOWN.items()}
    return monitor_of(toolchain, assembly(tmp_path_factory.mktemp("known"), **functions))


@pytest.mark.parametrize("name", KNOWN)
def test_known_answers(toolchain, known, name):
    if name.startswith("avx") and name not in toolchain.host.features:
        pytest.skip(f"this CPU lacks {name}")
    (execution,) = run_counted(known, [(name, Calls((In(np.zeros((2, 1024), np.uint8)),)))])
    found = tally(execution)
    expected = {key: int(n) for key, n in (pair.split("=") for pair in KNOWN[name][1].split())}
    assert {key: found[key] for key in expected} == expected
    for kind in (CLASSES, WIDTHS):
        assert sum(found[column] for column in kind) == found["retired_instructions"]


def test_work_that_depends_on_the_input_is_averaged(toolchain, tmp_path):
    monitor = monitor_of(toolchain, assembly(tmp_path, f="movzbl (%rdi), %ecx; 1: loop 1b; ret"))
    (execution,) = run_counted(monitor, [("f", Calls((In(np.array([[10], [20]], np.uint8)),)))])
    found = tally(execution)
    assert [found[f"{word}instructions"] for word in ("fewest_", "", "most_")] == [12, 17, 22]
    assert found["instructions_error"] == pytest.approx(5)


def test_an_operation_with_a_mean_centre_gets_many_different_inputs(monkeypatch):
    monkeypatch.setattr(inputs, "describe", lambda _, name: Operation(name, "whole", "", "mean"))
    seeds = inputs.counted_calls(SCHEME, "gen_a").arguments[1].rows
    assert len(np.unique(seeds, axis=0)) == 256


@pytest.mark.parametrize("name", ["avx2", "avx512"])
def test_each_instruction_runs_as_often_as_single_stepping_finds(toolchain, name):
    if reason := toolchain.cannot_run(name):
        pytest.skip(reason)
    monitor, calls = (
        monitor_of(toolchain, name, SCHEME),
        inputs.counted_calls(SCHEME, "keygen").taken([0]),
    )
    (trace,), (execution,) = (
        trace_calls(monitor, "keygen", calls),
        run_counted(monitor, [("keygen", calls)]),
    )

    def by_place(executed):
        """The two processes load the libraries on different pages."""
        return Counter((found.ip % 4096, found.code, times) for found, times in executed)

    assert by_place(execution.executed) == by_place(trace.executed())
    assert execution.retired[0] > 10_000


@needs_valgrind
@pytest.mark.parametrize("name", ["o3", "avx2"])
def test_counts_agree_with_callgrind(toolchain, name):
    if reason := toolchain.cannot_run(name):
        pytest.skip(reason)
    operations = ["basemul", "noise", "encaps"]
    found = count(
        toolchain,
        [CountRequest(toolchain.verify(name, [SCHEME]).builds[0], operations, operations)],
    )
    assert found.missing == ()
    assert (found.table["callgrind_difference"].abs() < 0.005).tolist() == [True] * 3


@needs_valgrind
def test_the_simulated_caches_have_fixed_sizes(tmp_path):
    sweep = "mov ${}, %ecx; 1: mov (%rdi), %al; add $64, %rdi; dec %ecx; jnz 1b; ret"
    (row,) = counted(assembly(tmp_path, f=sweep.format(16384)))["counts"]
    assert row["callgrind_instructions"] == row["instructions"] == 4 * 16384 + 2
    # A megabyte misses the first level on every line, and fits the last.
    assert row["simulated_d1_misses"] == pytest.approx(16384, abs=2)
    assert row["simulated_ll_misses"] == 0
    accesses = row["instructions"] + row["memory_operands"]
    misses = row["simulated_d1_misses"] + row["simulated_i1_misses"]
    assert row["estimated_cycles"] == accesses + 4 * misses


def test_counts_repeat_in_another_cache_and_beside_other_operations(tmp_path):
    alone = counted("o3", "--op", "gen_a")["counts"]
    beside = counted("o3", "--op", "ntt", "--op", "gen_a", PQBENCH_CACHE=tmp_path, PAD="x" * 999)
    assert [row["operation"] for row in beside["counts"]] == ["ntt", "gen_a"]
    assert alone == beside["counts"][1:]
    assert alone[0]["fewest_instructions"] < alone[0]["most_instructions"]


def test_counts_are_cached_on_the_content(toolchain, tmp_path, monkeypatch):
    def instructions(code):
        (record,) = toolchain.verify(manifest := assembly(tmp_path, f=code), ["custom"]).builds
        order = CountRequest(record.model_copy(update={"variant": manifest}), ["f"], [])
        return count(toolchain, [order]).table["instructions"].item()

    assert instructions("nop; ret") == 2
    assert instructions("nop; nop; ret") == 3
    monkeypatch.setattr(x86, "run_counted", None)
    assert instructions("nop; ret") == 2


@pytest.mark.parametrize("valgrind", ["none", "/bin/false"])
def test_without_valgrind_the_simulation_is_null_and_the_cure_is_given(tmp_path, valgrind):
    found = counted(assembly(tmp_path, f="ret"), PQBENCH_VALGRIND=valgrind)
    (row,) = found["counts"]
    assert (row["scheme"], row["operation"], row["variant"]) == ("custom", "f", "mine")
    assert (row["instructions"], row["estimated_cycles"], found["skipped"]) == (1, None, [])
    assert "apt install valgrind" in found["said"]


def test_a_call_that_cannot_be_followed_costs_only_itself(tmp_path):
    manifest = write(tmp_path, {"f.c": FORKING}, functions={"f": "f", "g": "g"})
    found = counted(manifest, PQBENCH_VALGRIND="none")
    assert [row["operation"] for row in found["counts"]] == ["g"]
    assert "Counts of f of custom in mine: it starts a thread or a process" in found["said"]
    (skip,) = counted(manifest, "--op", "f", PQBENCH_VALGRIND="none")["skipped"]
    assert "starts a thread" in skip["reason"]


def test_a_refused_variant_is_only_skipped(tmp_path):
    found = counted(assembly(tmp_path, f="ud2"), status=1)
    assert (found["counts"], [skip["variant"] for skip in found["skipped"]]) == ([], ["mine"])
    assert "ntt" in pqbench("count", "o3", "--op", "nt", status=2).stderr


def test_a_study_counts_the_middle_set_of_those_that_it_timed():
    assert middle_sets(["ML-KEM-512", SCHEME, "ML-KEM-1024", "custom"]) == [SCHEME, "custom"]
    assert middle_sets(["ML-KEM-1024"]) == ["ML-KEM-1024"]
