"""What only the NEON back end needs: the Keccak of Apple's cores, and a check of constant time that
works under emulation."""

import hashlib
import random
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from emulated import find_emulator

from pqbench.inspection.emulation.guest import WITH_SHA3

HERE = Path(__file__).resolve().parent
CSRC = HERE.parent.parent / "csrc"
WARNINGS = ["-Wall", "-Wextra", "-Wshadow", "-Wvla", "-Werror"]


def build(folder, compiler, scheme, *arguments):
    emulator = find_emulator()
    command = [emulator.tools.compiler.path]
    if compiler == "clang":
        command = [shutil.which("clang") or shutil.which("clang-19"), "--target=aarch64-linux-gnu"]
        if command[0] is None:
            pytest.skip("clang is not installed")
    recipe = emulator.recipe("neon", scheme, WITH_SHA3)
    command += [*recipe.common_flags, *recipe.flags, *WARNINGS, "-static", *recipe.sources]
    subprocess.run([*command, *arguments, "-o", folder / "program"], cwd=CSRC, check=True)
    return folder / "program"


def emulate(*arguments, given=b""):
    command = [find_emulator().tools.qemu, "-cpu", WITH_SHA3.option, *arguments]
    return subprocess.run(command, input=given, capture_output=True, check=True, timeout=120)


def test_the_keccak_of_apples_cores_agrees_with_hashlib(tmp_path):
    suites = [*HERE.glob("*.c"), *HERE.glob("mlkem/*.c")]
    flags = ["-O1", "-DPQB_SHA3_IN_EVERY_UNIT", f"-I{HERE}"]
    program = build(tmp_path, "clang", "ML-KEM-512", *flags, *suites)
    done = emulate("-d", "in_asm", program, "hashes")
    printed = dict(line.split() for line in done.stdout.decode().splitlines())
    for length in range(2 * 168 + 2):
        message = bytes(i % 256 for i in range(length))
        assert printed[f"shake_128:{length}"] == hashlib.shake_128(message).hexdigest(400)
    assert b"keccak_permute_pair" in done.stderr
    assert b"keccak_permute_one" not in done.stderr


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize("scheme", ["ML-KEM-512", "ML-DSA-44"])
def test_no_branch_depends_on_a_secret(tmp_path, compiler, scheme):
    program = build(tmp_path, compiler, scheme, HERE / "paths" / "secrets.c")

    def path(secret, *arguments):
        log = emulate("-d", "exec,nochain", program, *arguments, given=secret).stderr
        blocks = re.findall(rb"\[\w+/(\w+)/", log[log.index(b"] main") :])
        assert len(blocks) > 100
        return hashlib.sha256(b" ".join(blocks)).digest()

    rng = random.Random(0)
    drawn = [rng.randbytes(4096) for _ in range(2)]
    assert len({path(secret) for secret in (bytes(4096), b"\xff" * 4096, *drawn)}) == 1
    assert len({path(secret, "sample") for secret in drawn}) == 2
