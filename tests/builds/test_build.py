import shutil
import subprocess
import sys
from dataclasses import replace

import pytest
from commands import ROOT, run

from pqbench.builds import recipe as recipes
from pqbench.builds.build import build, build_key
from pqbench.builds.builder import LIBRARY
from pqbench.builds.compilers import find_compiler
from pqbench.builds.layout import SHUFFLED_FUNCTIONS, finest_layout, link_layout
from pqbench.errors import MachineError, VariantError

SCHEME = "ML-KEM-768"


def function_addresses(library):
    lines = subprocess.check_output(["nm", "-D", "--defined-only", library], text=True).splitlines()
    return {line.split()[2]: int(line.split()[0], 16) for line in lines}


def test_the_environment_changes_no_variant(toolchain, monkeypatch, tmp_path):
    expected = build(toolchain.recipe("o0", SCHEME)).hashes[LIBRARY]
    (tmp_path / "stdint.h").write_text("#error the environment got in\n")
    monkeypatch.setenv("CFLAGS", "-O3 -march=native")
    monkeypatch.setenv("CPATH", str(tmp_path))
    monkeypatch.setenv("PQBENCH_CACHE", str(tmp_path / "cache"))
    assert build(toolchain.recipe("o0", SCHEME)).hashes[LIBRARY] == expected


def test_commands_are_recorded_without_paths_of_this_machine(toolchain):
    commands = build(toolchain.recipe("lto", SCHEME)).commands
    assert "-flto" in commands[0]
    assert not [word for command in commands for word in command if word.startswith("/")]


def test_an_edited_header_changes_the_key_whatever_its_date(toolchain, monkeypatch, tmp_path):
    copy = shutil.copytree(ROOT / "csrc", tmp_path / "csrc")
    monkeypatch.setattr(recipes, "CSRC", copy)
    before = toolchain.recipe("o3", SCHEME).key
    with (copy / "mlkem/params.h").open("a") as header:
        header.write("\n")
    shutil.copystat(ROOT / "csrc/mlkem/params.h", copy / "mlkem/params.h")
    assert toolchain.recipe("o3", SCHEME).key != before


def test_a_damaged_cache_is_built_again(toolchain, monkeypatch, tmp_path):
    monkeypatch.setenv("PQBENCH_CACHE", str(tmp_path))
    harness = recipes.harness_recipe(toolchain.compiler)
    library = build(harness).library
    whole = library.read_bytes()
    library.write_bytes(whole[:100])
    assert build(harness).library.read_bytes() == whole


def test_the_harness_builds_without_warnings(toolchain):
    harness = recipes.harness_recipe(toolchain.compiler)
    assert build(replace(harness, flags=("-O2", "-Wall", "-Wextra", "-Werror"))).library.exists()


def test_a_compile_error_shows_the_message_and_the_command(toolchain):
    with pytest.raises(VariantError, match=r"(?s)no-such-flag.*The command was: .* -c "):
        build(replace(toolchain.recipe("o0", SCHEME), flags=("-fno-such-flag",)))


def test_a_missing_compiler_gets_a_hint():
    with pytest.raises(MachineError, match="apt install gcc"):
        find_compiler("no-such-cc")


@pytest.mark.parametrize("name", ["o3", "lto"])
def test_layouts_follow_their_seed_and_reorder_functions(toolchain, name, tmp_path):
    built = build(toolchain.recipe(name, SCHEME))
    assert finest_layout(built) == SHUFFLED_FUNCTIONS
    layouts = []
    for index, seed in enumerate([1, 1, 2]):
        link_layout(built, SHUFFLED_FUNCTIONS, seed, tmp_path / f"{index}.so")
        layouts.append(function_addresses(tmp_path / f"{index}.so"))
    first, again, other = layouts
    assert first == again
    assert first.keys() == other.keys() == set(built.recipe.symbols.values())
    assert sorted(first, key=first.get) != sorted(other, key=other.get)


def test_a_twin_is_a_separate_file_with_the_same_bytes(toolchain):
    original, twin = (build(toolchain.recipe(name, SCHEME)) for name in ("o3", "o3-twin"))
    assert original.folder != twin.folder
    assert original.hashes == twin.hashes


@pytest.mark.parametrize(
    ("file", "edit", "changes"),
    [
        ("builder.py", "LIBRARY = 'other.so'", True),
        ("binaries/elf.py", "_OFFSET_AND_SIZE = 0", True),
        ("layout.py", "_PAGE = 1", True),
        ("builder.py", "# A comment.", False),
        ("diagnostics.py", "_MOST_MATCHES = 1", False),
        ("revisions.py", "WORK_TREE = ''", False),
    ],
)
def test_only_an_edit_to_how_we_build_changes_the_key(toolchain, tmp_path, file, edit, changes):
    shutil.copytree(ROOT / "pqbench", tmp_path / "pqbench")
    (tmp_path / "csrc").symlink_to(ROOT / "csrc")
    with (tmp_path / "pqbench/builds" / file).open("a") as source:
        source.write(f"{edit}\n")
    recipe = recipes.harness_recipe(toolchain.compiler)
    code = (
        "from types import SimpleNamespace; from pqbench.builds.build import build_key;"
        f"print(build_key(SimpleNamespace(key={recipe.key!r})))"
    )
    key = run([sys.executable, "-c", code], cwd=tmp_path).stdout.strip()
    assert (key != build_key(recipe)) == changes
