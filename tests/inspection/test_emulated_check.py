"""`pqbench check --emulate` passes right builds, and tells what is wrong with anything else."""

import shutil
import sys
from dataclasses import replace

import pytest
from commands import ROOT, pqbench, run
from emulated import find_emulator, library_of

from pqbench.builds.builder import LIBRARY
from pqbench.cli import check as command
from pqbench.inspection.emulation import guest
from pqbench.inspection.emulation.emulator import cpus_for
from pqbench.inspection.emulation.guest import (
    CROSS_COMPILER,
    GUEST_FLAGS,
    GUEST_SOURCES,
    QEMU,
    WITH_SHA3,
    WITHOUT_SHA3,
)
from pqbench.inspection.monitor import build_program
from pqbench.variants import AARCH64, THIS_ARCHITECTURE

KEM, DSA = "ML-KEM-768", "ML-DSA-65"
not_on_arm = pytest.mark.skipif(THIS_ARCHITECTURE == AARCH64, reason="this machine is Arm")
pytestmark = pytest.mark.xdist_group("arm")
# Takes the place of one function: it calls the true one, then does the damage.
SHIM = """
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
typedef unsigned char *B;
int {symbol}(B a, B b, B c, B d, B e, B f, B g, B h) {{
    static int calls;
    int (*true_one)(B, B, B, B, B, B, B, B) = dlsym(RTLD_NEXT, "{symbol}");
    int status = true_one(a, b, c, d, e, f, g, h);
    calls++;
    {damage};
    return status;
}}
"""


@pytest.fixture
def check_damaged(monkeypatch, tmp_path, capsys):
    def check(scheme, operation, damage):
        emulator = find_emulator()
        built = emulator.build("o3", scheme, WITHOUT_SHA3)
        source = SHIM.format(symbol=built.recipe.symbols[operation], damage=damage)
        shim = library_of(tmp_path, "shim.c", source, "-Wl,--no-as-needed", str(built.library))
        assert shim.name == LIBRARY
        monkeypatch.setattr(emulator, "build", lambda *_: replace(built, folder=tmp_path))
        monkeypatch.setattr(command, "Emulator", lambda: emulator)
        return command.check_emulated(["o3"], [scheme], False), capsys.readouterr().out

    return check


def test_a_right_build_passes_whatever_it_prints(check_damaged):
    status, printed = check_damaged(KEM, "ntt", 'puts("noise"); fflush(stdout)')
    assert status == 0
    assert f"o3 on neoverse-n1 (without SHA3): passed, 26 operations of {KEM}" in printed


@pytest.mark.parametrize(
    ("scheme", "operation", "damage", "reason"),
    [
        (KEM, "tomsg", "a[31] ^= 1", "tomsg gives a wrong answer: it differs from FIPS 203's"),
        (DSA, "pack_z", "a[7] ^= 1", "pack_z gives a wrong answer: it differs from FIPS 204's"),
        (KEM, "keygen", "a[0] ^= rand()", "keygen gives a wrong answer"),
        # These three are too rare for the gate.
        (
            KEM,
            "basemul",
            "a[0] ^= calls == 100",
            "basemul gives a wrong answer: it differs from the",
        ),
        (KEM, "noise", "a[0] ^= calls == 100", "noise gives a wrong answer: it differs from the"),
        (KEM, "keygen", "b[2399] ^= calls > 64", "its digest differs"),
        (KEM, "ntt", "*(volatile int *)8 = 0", f"ntt crashed with a segmentation fault ({KEM})"),
        (DSA, "ntt", "abort()", f"ntt aborted ({DSA})"),
        (KEM, "ntt", "exit(3)", "ntt ended the process with exit status 3"),
        # eor3: this CPU must refuse the SHA3 instructions, or passing on it would prove nothing.
        (KEM, "ntt", '__asm__(".inst 0xce010800")', "ntt hit an illegal instruction"),
    ],
)
def test_a_broken_kernel_fails(check_damaged, scheme, operation, damage, reason):
    status, printed = check_damaged(scheme, operation, damage)
    assert status == 1
    assert f"FAILED: {reason}" in printed


def test_a_hang_is_stopped(check_damaged, monkeypatch):
    monkeypatch.setattr(guest, "HANG_SECONDS", 1.5)
    status, printed = check_damaged(KEM, "ntt", "for (;;)")
    assert status == 1
    assert "hung, and was stopped after 1.5 s" in printed


def test_each_build_meets_the_least_cpu_that_should_run_it():
    assert cpus_for("neon") == cpus_for("lto") == [WITH_SHA3, WITHOUT_SHA3]
    assert cpus_for("neon-nosha3") == cpus_for("o3") == [WITHOUT_SHA3]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["check", "avx2"], "avx2 is for x86-64"),
        (["count", "examples/ntt"], "takes no manifest, peer or rebuild"),
        (["check", "noen"], "Did you mean 'neon'"),
        (["check", "--loops"], "without --emulate"),
    ],
)
def test_what_cannot_be_emulated_is_refused(arguments, message):
    assert message in pqbench(*arguments, "--emulate", status=2).stderr


@not_on_arm
@pytest.mark.parametrize(
    ("kept", "lacking", "package"),
    [(QEMU, CROSS_COMPILER, "gcc-aarch64-linux-gnu"), (CROSS_COMPILER, QEMU, "qemu-user")],
)
def test_a_missing_tool_is_named_with_its_package(tmp_path, kept, lacking, package):
    (tmp_path / kept).symlink_to(shutil.which(kept) or pytest.skip(f"{kept} is missing"))
    said = pqbench("check", "neon", "--emulate", status=2, PATH=tmp_path).stderr
    assert f"{lacking} was not found" in said
    assert f"apt install {package}" in said


@not_on_arm
def test_without_the_flag_neon_is_skipped_with_a_hint():
    printed = pqbench("check", "neon").stdout
    assert printed.startswith("neon: skipped: it is for 64-bit Arm")
    assert "--emulate" in printed


def test_the_digest_is_this_machines():
    find_emulator()
    script = [sys.executable, ROOT / "scripts" / "check_digest.py", "neon", "--emulate"]
    printed = run(script, "--cases", 500, "--scheme", "ML-KEM-512").stdout
    digests = dict(line.strip().rsplit(maxsplit=1) for line in printed.splitlines()[1:])
    assert list(digests) == ["o3", "neon on max", "neon on neoverse-n1"]
    assert len(set(digests.values())) == 1


def test_the_guest_has_no_warnings():
    flags = [*GUEST_FLAGS, "-Wall", "-Wextra", "-Wshadow", "-Werror"]
    assert build_program(find_emulator().tools.compiler, "it", flags, GUEST_SOURCES).exists()
