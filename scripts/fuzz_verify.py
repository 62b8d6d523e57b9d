"""Fuzzes ML-DSA verification with libFuzzer, under ASan, UBSan and the range assertions."""

import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from pqbench.builds.recipe import Recipe
from pqbench.schemes.mldsa import PARAMETERS
from pqbench.terminal import clear_errors
from pqbench.timing.toolchain import Toolchain

TARGET = Path(__file__).resolve().parents[1] / "tests" / "fuzz" / "verify.c"
# One for each back end.
VARIANTS = ("o3", "avx2", "avx512")
CHECKS = ("-fsanitize=fuzzer,address,undefined", "-fno-sanitize-recover=all", "-DPQB_CHECK_BOUNDS")


def fuzz(recipe: Recipe, seconds: int) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        program = str(Path(folder, "fuzz"))
        flags = [*recipe.common_flags, *recipe.flags, "-O1", "-g", *CHECKS]
        recipe.compiler.run([*flags, *recipe.sources, str(TARGET), "-o", program], recipe.root)
        options = [f"-max_total_time={seconds}", "-max_len=256", "-seed=1", "-detect_leaks=0"]
        done = subprocess.run([program, *options], capture_output=True, text=True, check=False)
    tally = re.search(r"Done \d+ runs.*", done.stderr)
    outcome = tally[0] if tally and done.returncode == 0 else f"FAILED\n{done.stderr[-4000:]}"
    print(f"{recipe.variant} {recipe.scheme}: {outcome}", flush=True)
    return done.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=600, help="shared among all builds")
    parser.add_argument("--compiler", default="clang", help="a Clang that has libFuzzer")
    options = parser.parse_args()
    toolchain = Toolchain(options.compiler)
    variants = [variant for variant in VARIANTS if not toolchain.cannot_run(variant)]
    recipes = [toolchain.recipe(variant, scheme) for variant in variants for scheme in PARAMETERS]
    passed = [fuzz(recipe, -(-options.seconds // len(recipes))) for recipe in recipes]
    return int(not all(passed))


if __name__ == "__main__":
    with clear_errors():
        sys.exit(main())
