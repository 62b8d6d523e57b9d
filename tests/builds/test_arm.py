"""What can be tried of Arm on any machine: made-up systems, and code that is only read."""

import platform
import shutil
import subprocess
import sys

import numpy as np
import pytest

from pqbench import system
from pqbench.builds import selection
from pqbench.builds.binaries.instruction_sets import instruction_sets, walks
from pqbench.builds.compilers import find_compiler
from pqbench.builds.manifests.features import features_of
from pqbench.errors import MachineError
from pqbench.resources import CSRC
from pqbench.timing import host
from pqbench.timing.timer import choose_timer, overhead_of, step_of


@pytest.fixture
def cross():
    if not shutil.which("aarch64-linux-gnu-gcc"):
        pytest.skip("aarch64-linux-gnu-gcc is not installed")
    return find_compiler("aarch64-linux-gnu-gcc")


def test_a_big_core_is_chosen_and_described(toolchain, tmp_path, monkeypatch):
    monkeypatch.setattr(host, "THIS_ARCHITECTURE", "aarch64")
    monkeypatch.setattr(selection, "THIS_ARCHITECTURE", "aarch64")
    monkeypatch.setattr(host, "allowed_cpus", lambda: [0, 1, 2])
    monkeypatch.setattr(platform, "system", lambda: "Linux")
    monkeypatch.setattr(system, "auxiliary_value", {16: 1 << 1 | 1 << 17, 26: 0}.get)
    for cpu, capacity, midr in [(0, 1024, 0x411FD401), (1, 1024, 0x411FD401), (2, 400, 0x412FD050)]:
        (tmp_path / f"cpu{cpu}/regs/identification").mkdir(parents=True)
        (tmp_path / f"cpu{cpu}/regs/identification/midr_el1").write_text(f"{midr:#018x}\n")
        (tmp_path / f"cpu{cpu}/cpu_capacity").write_text(f"{capacity}\n")
    assert host.choose_cpu(None, tmp_path) == 1
    found = host.describe_host(toolchain.harness, tmp_path)
    assert (found.cpu, found.features) == ("Arm Neoverse V1 r1p1", ("neon", "sha3"))
    assert "neon-nosha3" in selection.this_platform().default_study
    monkeypatch.setenv("PQBENCH_HIDE_FEATURES", "sha3")
    assert "neon-nosha3" not in selection.this_platform().default_study
    (tmp_path / "cpu1/regs/identification/midr_el1").write_text("0x990f1230")
    assert system.arm_cpu_name(tmp_path / "cpu1") == "Implementer 0x99 part 0x123 r0p0"


def test_flags_name_arm_extensions():
    assert features_of(["-march=armv8.2-a+sha3+crypto"]) == ("sha3", "aes", "sha2")
    assert features_of(["-march=armv8.2-a+sha3+nosha3"], ["neon"]) == ("neon",)


@pytest.mark.parametrize("step", [1, 1000 / 24])
def test_a_timer_that_moves_at_24_mhz_is_measured(step):
    """Newer CPUs count nanoseconds, yet move no more often."""
    rng = np.random.default_rng(0)

    def readings(steps):
        start = rng.uniform(0, 1000, len(steps))
        ticks = [np.floor(np.floor(at) * step) for at in (start, start + steps)]
        return (ticks[1] - ticks[0]).astype(np.uint64)

    assert step_of(readings(rng.uniform(0, 12, 8000))) == pytest.approx(step, rel=0.05)
    empty = np.append(readings(np.full(2000, 0.3)), np.uint64(10**6))
    assert overhead_of(empty, step) == pytest.approx(0.3 * step, rel=0.1)


def test_nothing_is_timed_under_an_emulator(toolchain, tmp_path, monkeypatch):
    (tmp_path / "exe").symlink_to("/usr/bin/qemu-aarch64-static")
    monkeypatch.setattr(system, "TRUE_EXECUTABLE", tmp_path / "exe")
    with pytest.raises(MachineError, match="runs under QEMU"):
        choose_timer(toolchain.harness)


def test_a_real_emulator_is_seen():
    emulator = f"qemu-{platform.machine()}"
    if not shutil.which(emulator):
        pytest.skip("qemu-user is not installed")
    ask = "from pqbench.system import emulator; print(emulator())"
    assert subprocess.check_output([emulator, sys.executable, "-c", ask], text=True) == "QEMU\n"
    assert system.emulator() is None


def test_arm_needs_no_x86_decoder():
    """It has no wheel for Arm."""
    modules = "cli.main cli.check cli.count cli.doctor workflow.comparison workflow.stages"
    code = "import sys; sys.modules['iced_x86'] = None; "
    code += "; ".join(f"import pqbench.{name}" for name in modules.split())
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.stderr == ""


def test_the_harness_compiles_for_arm(cross, tmp_path):
    sources = [str(path) for path in CSRC.glob("harness/*.c")]
    flags = ["-O2", "-Wall", "-Wextra", "-Werror", "-fPIC", "-shared", "-Wl,-z,defs", f"-I{CSRC}"]
    cross.run([*flags, *sources, "-o", "harness.so"], tmp_path)
    code = subprocess.check_output(["aarch64-linux-gnu-objdump", "-d", tmp_path / "harness.so"])
    assert all(word in code for word in (b"cntvct_el0", b"pmccntr_el0", b"civac"))


SOURCE = r"""
static __attribute__((noinline)) void lanes(void) { __asm__("add v0.8h, v0.8h, v1.8h"); }
static void hashes(void) { __asm__("eor3 v0.16b, v0.16b, v1.16b, v2.16b"); }
void exported(void) { __asm__(".inst 0x04a00000"); /* SVE's add */ }
int scalar(int a, int b) { __asm__("b 1f\n.word 0xffffffff\n1:"); return a / b; }
void by_call(void) { lanes(); }
void by_pointer(void (*use)(void (*)(void))) { use(hashes); }
void by_plt(void) { exported(); }
"""


def test_labels_follow_calls_pointers_and_stubs_but_not_data(cross, tmp_path):
    (tmp_path / "code.c").write_text(SOURCE)
    flags = ["-O2", "-march=armv8.2-a+sha3", "-fPIC", "-shared"]
    cross.run([*flags, "code.c", "-o", "code.so"], tmp_path)
    library = [tmp_path / "code.so"]
    expected = {
        "scalar": [],
        "by_call": ["NEON"],
        "by_pointer": ["NEON", "SHA3"],
        "by_plt": ["SVE"],
    }
    assert {name: instruction_sets(library, [name]) for name in expected} == expected
    divisions = [len(next(walks(library, [name]))[1].divisions) for name in ("scalar", "by_call")]
    assert divisions == [1, 0]
