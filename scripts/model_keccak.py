"""Prints the cycles that LLVM's models of Neoverse cores predict for Keccak on Arm.

They are a model, not a measurement. qemu lists the instructions that one call executes, for every
set of lanes, and llvm-mca says how long each core would take over them. It needs the tools of
`pqbench check --emulate`, and LLVM 19 or later.
"""

import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

import capstone
import typer
from elftools.elf.elffile import ELFFile

from pqbench.errors import MachineError
from pqbench.inspection.emulation.emulator import Emulator
from pqbench.inspection.emulation.guest import INSTRUCTION_BYTES, WITH_SHA3
from pqbench.terminal import clear_errors, say
from pqbench.variants import AARCH64, BASELINE, find_variant

CORES = ("N1", "N2", "V1", "V2")
# N1 has no SHA3 instructions.
CORES_OF = {"neon-nosha3": CORES, "neon": CORES[1:]}
# A lane's words lie apart, so they are loaded and stored singly where a lone state's go in pairs.
TOLERANCE = 0.04
LONE_STATE = 0
_INSTALL = "Install LLVM 19 or later (Debian: apt install llvm-19), or name one with --mca."
_PROGRAM = """
#include <stdlib.h>
#include "fips202/kernels.h"
static keccak_batch batch;
__attribute__((noinline)) void traced(unsigned live) {
    if (live)
        keccak_permute_batch(&batch, live);
    else
        keccak_permute((uint64_t *)&batch);
    __asm__ volatile(""); /* so that the call returns here */
}
int main(int count, char **words) { traced(atoi(words[count - 1])); }
"""
_TAKES_AN_ADDRESS = re.compile(r"b|bl|b\.\w+|[ct]bn?z|adrp?")


class Model:
    """llvm-mca, once it has shown that it has a model of each core."""

    def __init__(self, name: str | None) -> None:
        names = [name] if name else [*(f"llvm-mca-{n}" for n in range(30, 18, -1)), "llvm-mca"]
        path = next(filter(None, map(shutil.which, names)), None)
        if path is None:
            raise MachineError(f"{names[-1]} was not found. {_INSTALL}")
        self._path = path
        for core in CORES:
            # For a core that it has no model of, LLVM silently takes another's.
            units = re.findall(r"- (\w+?)Unit", self._run(core, "add x0, x0, x0"))
            if core not in units:
                other = f", and would use {units[0]}'s" if units else ""
                raise MachineError(f"{path} has no model of Neoverse {core}{other}. {_INSTALL}")
        self.version = re.findall(r"LLVM version \S+", self._run(CORES[0], "", "--version"))[0]

    def _run(self, core: str, code: str, *options: str) -> str:
        target = ["-mtriple=aarch64", f"-mcpu=neoverse-{core.lower()}", "-mattr=+sha3"]
        command = [self._path, *target, *options]
        done = subprocess.run(command, input=code, capture_output=True, text=True, check=False)
        if done.returncode:
            raise MachineError(f"{self._path} failed: {done.stderr.strip()[:300]}\n{_INSTALL}")
        return done.stdout

    def cycles(self, core: str, instructions: Sequence[str]) -> int:
        """What a second call adds to a first, which leaves out the filling of the pipeline."""
        options = ("-call-latency=1", "-all-views=0", "-summary-view")
        code = "\n".join(instructions)
        reports = (self._run(core, code, f"-iterations={n}", *options) for n in (1, 2))
        once, twice = (int(re.findall(r"Total Cycles: +(\d+)", report)[0]) for report in reports)
        return twice - once


class Program:
    """A variant's Keccak, built with its own flags."""

    def __init__(self, emulator: Emulator, variant: str, folder: Path) -> None:
        recipe = emulator.recipe(variant, "ML-KEM-768", WITH_SHA3)
        self._qemu, self._path, main = emulator.tools.qemu, folder / variant, folder / "main.c"
        main.write_text(_PROGRAM)
        sources = [str(main), *(source for source in recipe.sources if "fips202/" in source)]
        flags = [*recipe.common_flags, *recipe.flags, "-static", "-o", str(self._path)]
        recipe.compiler.run([*flags, *sources], recipe.root)
        with self._path.open("rb") as file:
            text = ELFFile(file).get_section_by_name(".text")
            self._start, self._code = text["sh_addr"], text.data()
        self._decoder = capstone.Cs(capstone.CS_ARCH_ARM64, capstone.CS_MODE_ARM)

    def trace(self, live: int) -> list[str]:
        """The instructions that permute those lanes, from the first through the return."""
        command = [self._qemu, "-cpu", WITH_SHA3.option, "-d", "exec,nochain", str(self._path)]
        # One setting, under its names before and since QEMU 8.1.
        stepping = {"QEMU_SINGLESTEP": "1", "QEMU_ONE_INSN_PER_TB": "1"}
        log = subprocess.run(
            [*command, str(live)], env=stepping, capture_output=True, text=True, check=True
        ).stderr
        steps = re.findall(r"\[\w+/(\w+)/.*\] ?(.*)", log)
        caller = [i for i, (_, function) in enumerate(steps) if function == "traced"]
        called = [step for step in steps[caller[0] : caller[-1]] if step[1] != "traced"]
        return [self._instruction(int(address, 16)) for address, _ in called]

    def _instruction(self, address: int) -> str:
        code = self._code[address - self._start :][:INSTRUCTION_BYTES]
        _, _, mnemonic, operands = next(self._decoder.disasm_lite(code, address))
        if _TAKES_AN_ADDRESS.fullmatch(mnemonic):
            operands = re.sub(r"#\w+$", ".", operands)
        return f"{mnemonic} {operands}"


def batches(model: Model, program: Program, variant: str) -> Iterator[tuple[int, dict[str, int]]]:
    """For each number of states, each core's cycles on the slowest set of that many lanes."""
    lanes = find_variant(variant, AARCH64, WITH_SHA3.features).lanes
    for states in range(1, lanes + 1):
        traces = {tuple(program.trace(s)) for s in range(1 << lanes) if s.bit_count() == states}
        yield states, {c: max(model.cycles(c, t) for t in traces) for c in CORES_OF[variant]}


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def main(
    mca: Annotated[str | None, typer.Option(help="By default, the newest llvm-mca.")] = None,
) -> None:
    """Prints the table in csrc/README.md. Fails if a batch is behind scalar code."""
    behind = []
    with clear_errors(), tempfile.TemporaryDirectory() as folder:
        model, emulator = Model(mca), Emulator()
        programs = {name: Program(emulator, name, Path(folder)) for name in (BASELINE, *CORES_OF)}
        say(f"A model, not a measurement: {model.version}, {emulator.tools.compiler.version}")
        portable, scalar = (
            {core: model.cycles(core, programs[name].trace(LONE_STATE)) for core in CORES}
            for name in (BASELINE, "neon")
        )

        def print_cycles(code: str, states: int, cycles: dict[str, int]) -> None:
            cells = {core: f"{n:,} ({n / states / scalar[core]:.2f})" for core, n in cycles.items()}
            print_row(code, states, *(cells.get(core, "") for core in CORES))

        print_row("Code", "States", *CORES)
        print("|---|" + "--:|" * (1 + len(CORES)))
        print_cycles(f"Portable C, `{BASELINE}`", 1, portable)
        print_cycles("Scalar assembly", 1, scalar)
        for variant in CORES_OF:
            for states, cycles in batches(model, programs[variant], variant):
                print_cycles(f"`{variant}`", states, cycles)
                behind += [
                    f"{variant} on {core}, with {states} of its lanes live"
                    for core, n in cycles.items()
                    if n > states * min(portable[core], scalar[core] * (1 + TOLERANCE))
                ]
    for case in behind:
        say(f"FAILED: behind scalar code: {case}")
    raise typer.Exit(bool(behind))


if __name__ == "__main__":
    typer.run(main)
