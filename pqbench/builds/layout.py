"""Linking a build again in a seeded layout: placement alone can move a kernel by 8%."""

import random
import tempfile
from collections.abc import Callable
from pathlib import Path

from pqbench.builds.binaries.image import read_image
from pqbench.builds.build import Built
from pqbench.builds.builder import link_flags_of
from pqbench.errors import VariantError
from pqbench.records.provenance import FIXED_LAYOUT

SHUFFLED_FUNCTIONS = "function order and padding"
SHUFFLED_OBJECTS = "object order only: the linker takes no GNU scripts"
ORDERED_FUNCTIONS = "function order, without padding: the linker takes an order file, not a script"
_PAGE = 4096
_LONGEST_GAP = 256
_GAP_UNIT = 16
_LINE = 64
# Where in a cache line a function starts is most of its luck. So many layouts give it every place.
BALANCED_LAYOUTS = _LINE // _GAP_UNIT


def finest_layout(built: Built) -> str:
    """How much of this build's layout the linker lets us change."""
    if not built.objects:
        return FIXED_LAYOUT
    finest = ORDERED_FUNCTIONS if built.recipe.compiler.is_for_macos else SHUFFLED_FUNCTIONS
    with tempfile.TemporaryDirectory() as folder:
        try:
            link_layout(built, finest, 0, Path(folder) / "trial.so")
        except VariantError:
            return SHUFFLED_OBJECTS
    return finest


def link_layout(built: Built, method: str, seed: int, library: Path, index: int = 0) -> Path:
    """Links layout number `index` of a seed, and returns `library`.

    It returns the build's own, if that cannot be linked again. Among the BALANCED_LAYOUTS of one
    seed, each function starts once at each place in a cache line.
    """
    if method == FIXED_LAYOUT:
        return built.library
    rng, places = random.Random(f"{seed} {index}"), random.Random(seed)
    objects = rng.sample(list(built.objects), len(built.objects))
    flags = link_flags_of(built.recipe.compiler)
    arguments = [*flags, *objects, *built.recipe.link_flags, "-o", str(library)]
    if method == SHUFFLED_FUNCTIONS:
        script = library.with_suffix(".ld")

        def place_in_line() -> int:
            return places.sample(range(0, _LINE, _GAP_UNIT), BALANCED_LAYOUTS)[index]

        kinds = (".text", ".rodata")
        script.write_text("".join(_shuffle(built, kind, rng, place_in_line) for kind in kinds))
        arguments += ["-T", str(script)]
    elif method == ORDERED_FUNCTIONS:
        names = sorted({n for o in objects for n in read_image(built.folder / o).addresses})
        order = library.with_suffix(".order")
        order.write_text("".join(f"_{name}\n" for name in rng.sample(names, len(names))))
        arguments += ["-Xlinker", "-order_file", "-Xlinker", str(order)]
    built.recipe.compiler.run(arguments, built.folder)
    return library


def _shuffle(built: Built, kind: str, rng: random.Random, place: Callable[[], int]) -> str:
    """A linker script that puts the sections of one kind in random order, with random gaps."""
    pieces = [
        f". = ALIGN({_LINE}); . += {rng.randrange(0, _LONGEST_GAP, _LINE) + place()}; "
        f"{name}({section})"
        for name, sections in built.objects.items()
        for section in sections
        if section.startswith(kind)
    ]
    if not pieces:
        return ""
    rng.shuffle(pieces)
    body = "\n".join([f". += {rng.randrange(0, _PAGE, _LINE)};", *pieces])
    return f"SECTIONS {{ .shuffled{kind} : {{\n{body}\n}} }} INSERT AFTER {kind};\n"
