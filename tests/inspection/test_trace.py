"""The single-stepper, on code whose every step is known."""

import subprocess

import numpy as np
from iced_x86 import Register
from manifests import write

from pqbench.builds.build import build
from pqbench.inspection.constant_time.traces import trace_calls
from pqbench.inspection.monitor import FLAGS, Monitor
from pqbench.resources import CSRC
from pqbench.schemes.calls import Calls, In

ASSEMBLY = """.globl f
f:  sub $200, %rsp
    movzbl (%rdi), %edx
1:  call g
    dec %edx
    jnz 1b
    mov $5, %ecx
    rep stosb
    add $200, %rsp
    ret
g:  ret
.section .note.GNU-stack, "", @progbits
"""


def test_a_trace_runs_from_the_first_instruction_through_the_return(toolchain, tmp_path):
    built = build(toolchain.recipe(write(tmp_path, {"f.S": ASSEMBLY}), "custom"))
    calls = Calls((In(np.array([[3], [10]], np.uint8)),))
    traces = trace_calls(Monitor(toolchain.compiler, built), "f", calls, rows=(0, 1))
    for trace, rounds in zip(traces, (3, 10), strict=True):
        names = [str(trace.instructions[at]).split()[0] for at in trace.addresses.tolist()]
        loop = ["call", "ret", "dec", "jne"] * rounds
        assert [n for n in names if n != "rep"] == ["sub", "movzx", *loop, "mov", "add", "ret"]
        assert sum(count for _, count in trace.executed()) == 6 + 4 * rounds
        stack = trace.register(Register.RSP, np.arange(len(trace.addresses)))[:, 0]
        assert stack[0] - stack.min() == 208
        assert trace.register(Register.DL, np.array([2])).tolist() == [[rounds]]


def test_the_probe_compiles_without_warnings(toolchain):
    warnings = ["-Wall", "-Wextra", "-Wshadow", "-Werror", "-fsyntax-only"]
    command = [toolchain.compiler.path, *FLAGS, *warnings, *CSRC.glob("probe/*.c")]
    done = subprocess.run(command, cwd=CSRC, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
