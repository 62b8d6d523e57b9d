"""Arm's variants under emulation: NIST's answers, their instructions, and how many they run."""

import re
from dataclasses import replace

import pytest
from acvp import check_dsa, check_kem, require_vectors
from elftools.elf.elffile import ELFFile
from emulated import find_emulator

import pqbench
from pqbench.inspection.counts.arm import count_emulated, decode
from pqbench.inspection.emulation.emulator import cpus_for
from pqbench.inspection.emulation.guest import WITH_SHA3, start_guest
from pqbench.schemes import family_of, mlkem

KEM, DSA = "ML-KEM-768", "ML-DSA-65"
PORTABLE, NEON = ["o0", "o3-novec", "o3", "lto-novec", "lto"], ["neon", "neon-nosha3"]
pytestmark = pytest.mark.xdist_group("arm")
# Arithmetic on lanes. Moves are how scalar code copies.
LANE_ARITHMETIC = re.compile(r"([su]?(add|sub|mul|ml[as]|sh[lr])\w*|sqr?dmulh|eor|and) v\d")
SHA3 = re.compile(r"(eor3|rax1|xar|bcax) ")


@pytest.mark.parametrize("name", [*PORTABLE, *NEON])
def test_acvp(name, scheme):
    require_vectors()
    emulator, cpu, is_kem = find_emulator(), cpus_for(name)[0], scheme in mlkem.PARAMETERS
    # The Python interface of this machine's build, with its calls sent to the emulator.
    interface = (pqbench.kem if is_kem else pqbench.dsa)(scheme, variant="o3")
    library = interface._library
    symbols = {name: family_of(scheme).symbol(name) for name in library.call.library.functions}
    target = replace(emulator.build(name, scheme, cpu).target(), symbols=symbols)
    with start_guest(emulator.tools, cpu, target) as guest:
        interface._library = replace(library, call=guest)
        (check_kem if is_kem else check_dsa)(interface, scheme)


def disassemble(name, scheme):
    with find_emulator().build(name, scheme, WITH_SHA3).library.open("rb") as stream:
        code = ELFFile(stream).get_section_by_name(".text").data()
    words = {code[offset : offset + 4] for offset in range(0, len(code), 4)}
    return [" ".join(decode(word)) for word in words]


@pytest.mark.parametrize("scheme", [KEM, DSA])
@pytest.mark.parametrize("name", [*PORTABLE, *NEON])
def test_the_machine_code_is_what_the_name_promises(name, scheme):
    lines = disassemble(name, scheme)
    is_scalar = name == "o0" or name.endswith("-novec")
    assert any(map(LANE_ARITHMETIC.match, lines)) != is_scalar
    assert not any(re.search(r"\bz\d+\.", line) for line in lines), "SVE"
    # lto may use them or not: its target has them, and the compiler chooses.
    if name != "lto":
        used = {found[1] for found in map(SHA3.match, lines) if found}
        assert used == ({"eor3", "rax1", "xar", "bcax"} if name == "neon" else set())


@pytest.mark.parametrize("scheme", mlkem.PARAMETERS)
def test_neon_runs_a_fraction_of_the_instructions_of_o3(scheme):
    limits = dict.fromkeys(["ntt", "invntt", "basemul"], 1 / 4)
    limits |= dict.fromkeys(["keygen", "encaps", "decaps"], 1 / 2)
    emulator = find_emulator()
    builds = [(emulator.build(n, scheme, WITH_SHA3), list(limits), {}) for n in ("o3", "neon")]
    table = count_emulated(emulator.tools, builds).table
    counts = table.pivot(index="operation", columns="variant", values="instructions")
    ratios = counts["neon"] / counts["o3"]
    assert {name: ratios[name] for name, limit in limits.items() if not ratios[name] <= limit} == {}
