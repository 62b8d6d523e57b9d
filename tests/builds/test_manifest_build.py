"""Other people's code builds unedited, apart from all other code, and never stale."""

import os
import shutil
import subprocess
import sys

import pytest
from manifests import caller, shell, stored, storing, write

from pqbench.builds.binaries.elf import defined_symbols
from pqbench.builds.build import build
from pqbench.builds.layout import SHUFFLED_FUNCTIONS, finest_layout, link_layout
from pqbench.errors import VariantError
from pqbench.records.provenance import FIXED_LAYOUT
from pqbench.timing.library import Library
from pqbench.timing.toolchain import Toolchain

# It reads a global of the C as hand-written code does: directly, not through the GOT.
ASSEMBLY = """\
#define VALUES "values.inc"
.include VALUES
.section "my code", "ax"
.globl f
f:  movb from_c(%rip), %al
    addb $FROM_INC, %al
    addb blob(%rip), %al
    movb %al, (%rdi)
    ret
blob: .incbin "blob.bin"
"""
CALLS_RANDOM = "long random(void);\n" + storing("random()")


def built(manifest):
    return build(Toolchain().recipe(manifest, "custom"))


def test_any_included_file_rebuilds_whatever_its_date(tmp_path):
    folder = tmp_path / "it's $5 #1"
    files = {
        "src/f.S": ASSEMBLY,
        "src/values.inc": '.include "deeper.inc"\n',
        "src/deeper.inc": ".set FROM_INC, 1\n",
        "src/blob.bin": "\1",
        "src/data.c": '#include "value.h"\nunsigned char from_c = VALUE;\n',
        "my $include/value.h": "#define VALUE 1\n",
    }
    manifest = write(folder, files, sources=["src/*"], include=["my $include"])
    assert stored(caller(manifest)) == 3
    edits = {"src/deeper.inc": "1", "src/blob.bin": "\1", "my $include/value.h": "1"}
    for total, (name, old) in enumerate(edits.items(), 4):
        before = (folder / name).stat()
        (folder / name).write_text(files[name].replace(old, chr(ord(old) + 1)))
        os.utime(folder / name, ns=(before.st_atime_ns, before.st_mtime_ns))
        assert stored(caller(manifest)) == total
    (folder / "src/value.h").write_text("#define VALUE 10\n")
    assert stored(caller(manifest)) == 14


@pytest.mark.parametrize("compiler", ["gcc", shutil.which("clang") or "clang-19"])
@pytest.mark.parametrize("flags", ["-O2 -fvisibility=hidden -fno-pic", "-O2 -flto"])
def test_sources_call_their_own_functions(tmp_path, compiler, flags):
    if not shutil.which(compiler):
        pytest.skip(f"{compiler} is not installed")
    calls = []
    for value in (1, 2):
        files = {"f.c": CALLS_RANDOM, "r.c": f"long random(void) {{ return {value}; }}"}
        files |= dict.fromkeys(("test.c", "speed.c"), "int main(void) { return 0; }")
        calls.append(caller(write(tmp_path / str(value), files, cflags=flags, compiler=compiler)))
    assert list(map(stored, calls)) == [1, 2]


@pytest.mark.parametrize(
    ("command", "keys"),
    [
        ("{cc} f.c r.c -Wl,-soname,libf.so -o libf.so", {"library": "libf.so"}),
        (
            "{cc} r.c -o libr.so && {cc} f.c -L. -lr '-Wl,-rpath,$ORIGIN' -o libf.so",
            {"library": "libf.so"},
        ),
        ("{cc} r.c -o libr.so", {"sources": ["f.c"], "ldflags": "-L . -lr"}),
    ],
    ids=["library", "its dependency", "a dependency of sources"],
)
def test_libraries_of_one_name_stay_apart(tmp_path, command, keys):
    calls = []
    for value in (1, 2):
        files = {"f.c": CALLS_RANDOM, "r.c": f"long random(void) {{ return {value}; }}"}
        manifest = write(tmp_path / f"side {value}", files, **keys)
        shell(tmp_path / f"side {value}", command.format(cc="cc -shared -fPIC"))
        calls.append(caller(manifest))
    assert list(map(stored, calls)) == [1, 2]
    assert (finest_layout(built(manifest)) == FIXED_LAYOUT) == ("library" in keys)


def test_a_library_gets_its_own_versions_and_the_one_c_library(tmp_path):
    """A second C library, as dlmopen loads, would have a stream of its own for rand."""
    calls = []
    for value in (1, 2):
        folder = tmp_path / str(value)
        files = {
            "r.c": f"int deep(void) {{ return {value}; }}",
            "r.map": f"V{value} {{ global: deep; }};",
            "m.c": "int deep(void); int middle(void) { return deep(); }",
            "f.c": "#include <stdlib.h>\nint middle(void);"
            + storing("middle()")
            + storing("(srand(7), rand())", "seed")
            + storing("rand()", "next"),
        }
        functions = {name: name for name in ("f", "seed", "next")}
        manifest = write(folder, files, library="libf.so", functions=functions)
        cc = "cc -shared -fPIC -L. '-Wl,-rpath,$ORIGIN'"
        shell(folder, f"{cc} r.c -Wl,-soname,libv.so,--version-script=r.map -o libv.so")
        shell(folder, f"{cc} m.c -lv -o libmiddle.so && {cc} f.c -lmiddle -o libf.so")
        calls.append(caller(manifest))
    assert list(map(stored, calls)) == [1, 2]
    first, second = ([stored(calls[0], "seed"), stored(call, "next")] for call in calls)
    assert first == second


def test_a_library_that_does_not_load_says_why_and_who_is_at_fault(tmp_path):
    files = {
        "f.c": "char room[1L << 33];" + storing("room[0]"),
        "g.c": "int gone(); " + storing("gone()"),
    }
    write(tmp_path, files)
    shell(tmp_path, "cc -shared -fPIC f.c -o large.so && cc -shared -fPIC g.c -o broken.so")
    program = """\
import pathlib, resource, sys
from pqbench.builds.target import Target
from pqbench.timing.library import Library
resource.setrlimit(resource.RLIMIT_AS, (1 << 32, 1 << 32))
for name in sys.argv[1:]:
    try:
        Library(Target("v", "custom", pathlib.Path(name), {}))
    except Exception as error:
        print(repr(error))
"""
    command = [sys.executable, "-c", program, tmp_path / "broken.so", tmp_path / "large.so"]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    broken, large = subprocess.check_output(command, env=environment, text=True).splitlines()
    assert broken.startswith("VariantError")
    assert "undefined symbol: gone" in broken
    assert large.startswith("MachineError")


OBJECT = "cc -fPIC -DVALUE={value} -c g.c -o '{folder}/g.o'"


@pytest.mark.parametrize(
    ("command", "keys"),
    [
        (OBJECT + " && rm -f t.a && ar csrDT t.a g.o", {"sources": ["f.c", "t.a"]}),
        (OBJECT + " && ar csrD in.a g.o && ar csrDT libt.a in.a", {"ldflags": ["-L.", "-lt"]}),
        (OBJECT + " && echo 'INPUT(\"{folder}/g.o\")' > t.a", {"sources": ["f.c", "t.a"]}),
        (OBJECT + " && ar csrD libt.a g.o", {"ldflags": ["-Wl,-L,{folder}", "-lt"]}),
        (OBJECT + " && echo g.o > flags", {"ldflags": ["@flags"]}),
        (OBJECT + " && echo \"'{folder}/g.o'\" > flags", {"ldflags": ["-Wl,@{folder}/flags"]}),
        ("echo 'g = g{value};' > s.ld", {"ldflags": ["-Xlinker", "{folder}/s.ld"]}),
        (
            "echo @inner > outer && echo -DVALUE={value} > inner",
            {"sources": ["f.c", "g.c"], "cflags": ["@outer"]},
        ),
    ],
    ids=[
        "thin archive",
        "nested archive",
        "script named as an archive",
        "archive that the linker finds",
        "response file",
        "linker's response file",
        "linker script",
        "nested response file",
    ],
)
def test_any_linked_or_named_file_rebuilds(tmp_path, command, keys):
    folder = tmp_path / "a folder"
    files = {
        "f.c": "int g(void); int g1(void) { return 1; } int g2(void) { return 2; }"
        "int (*volatile kept[])(void) = {g1, g2};" + storing("(kept[0](), g())"),
        "g.c": "int g(void) { return VALUE; }",
    }
    keys = {key: [word.format(folder=folder) for word in words] for key, words in keys.items()}
    manifest = write(folder, files, **{"sources": ["f.c"], **keys})
    for value in (1, 2):
        shell(folder, command.format(value=value, folder=folder))
        assert stored(caller(manifest)) == value
    assert built(manifest).folder == built(manifest).folder


def test_an_archive_is_cut_to_what_is_reached_and_shuffled(tmp_path):
    files = {f"g{i}.c": f"int g{i}(void) {{ return {i}; }}" for i in range(6)}
    files["f.c"] = "int g0(), g1(), g2(), g3(), g4();" + storing("g0() + g1() + g2() + g3() + g4()")
    manifest = write(tmp_path, files, sources=["libg.a", "f.o"])
    shell(tmp_path, "cc -O1 -fPIC -c *.c && ar rc libg.a g*.o")
    result, orders = built(manifest), set()
    assert "g5" not in defined_symbols([result.library])
    for seed in range(3):
        library = link_layout(result, SHUFFLED_FUNCTIONS, seed, tmp_path / f"{seed}.so")
        shell(tmp_path, f"nm -n {seed}.so | grep -o ' g[0-9]$' > order")
        orders.add((tmp_path / "order").read_text())
        assert Library(result.target(library)).functions["f"]
    assert len(orders) > 1
    assert stored(caller(manifest)) == 10


@pytest.mark.parametrize(
    ("source", "symbol", "message"),
    [
        ("void f(void *p) { oops }", "f", r"(?s)a.c:1.*oops.*The command was: .* -c a.c"),
        ('#include "gone.h"', "f", r"(?s)gone.h.*The command was"),
        (storing(1, "ns_my_chain"), "chain", "no symbol chain. Near matches: ns_my_chain"),
        (storing(1), "rand", "no symbol rand"),
        ("static " + storing(1), "f", "f is static"),
        ("int f = 1;", "f", "f is data"),
        ("int gone(void);" + storing("gone()"), "f", "undefined reference to .gone"),
    ],
)
def test_what_does_not_build_says_why(tmp_path, source, symbol, message):
    with pytest.raises(VariantError, match=message):
        built(write(tmp_path, {"a.c": source}, functions={"f": symbol}))


def test_a_library_must_be_one_and_export_its_symbols(tmp_path):
    manifest = write(tmp_path, {"a.c": storing(1), "a.so": "text"}, library="a.so")
    with pytest.raises(VariantError, match="no shared library"):
        built(manifest)
    shell(tmp_path, "cc -shared -fPIC -fvisibility=hidden a.c -o a.so")
    with pytest.raises(VariantError, match="f is static or hidden"):
        built(manifest)


def test_instruction_sets_are_those_that_the_function_reaches(tmp_path):
    code = """\
.globl f, unused
f:  jmp 1f
    .byte 0x06, 0xc4, 0xe2, 0x7b, 0xf6, 0xc0
1:  vpternlogq $0x96, %ymm0, %ymm1, %ymm2
    jz 2f
    call *pointer(%rip)
2:  ret
unused: aesenc %xmm0, %xmm1
    ret
pointed_at: vpaddw %ymm0, %ymm1, %ymm2
    ret
.data
pointer: .quad pointed_at
"""
    assert built(write(tmp_path, {"a.S": code})).instruction_sets == ["AVX2", "AVX-512"]


def test_the_record_holds_no_path_of_this_machine(tmp_path):
    outside = tmp_path / "else where"
    write(outside, {"g.c": "int g(void) { return 1; }"})
    manifest = write(
        tmp_path / "mine",
        {"f.c": "int g(void);" + storing("g()")},
        sources=[str(tmp_path / "mine/f.c"), str(outside / "g.c")],
        include=[str(outside)],
        cflags=["-march=native", f"-I{outside}"],
        ldflags=["-Llib", "-lm"],
        version="1.0",
    )
    (record,) = Toolchain().verify(manifest, ["custom"]).builds
    assert (record.variant, record.origin, record.version) == ("mine", "manifest", "1.0")
    assert (record.native, record.layout, record.unchecked) == (True, SHUFFLED_FUNCTIONS, ("f",))
    assert tmp_path.name not in record.model_dump_json()
    assert not [word for command in record.commands for word in command if word.startswith("/")]
