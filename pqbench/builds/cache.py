"""Where builds are kept, and keeping this machine's paths out of what is recorded."""

import hashlib
import os
import re
from pathlib import Path

# At the start of an argument, or after a flag's letters, an equals sign or a comma.
_ABSOLUTE_PATH = re.compile(r"""(^(?:-[A-Za-z]+|@)?|[=,]["']?)/[^,]*/""")


def cache_folder() -> Path:
    if chosen := os.environ.get("PQBENCH_CACHE"):
        return Path(chosen).expanduser().absolute()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").absolute() / "pqbench"


def file_sha256(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def mask_text(text: str, root: Path | None) -> str:
    """With names for the build's folder, the manifest's, the cache and the home folder."""
    cache = cache_folder()
    text = re.sub(re.escape(f"{cache}/builds/") + r"\w+", "$BUILD", text)
    places = {Path.home(): "~", cache: "$CACHE", cache.resolve(): "$CACHE", root: "$MANIFEST"}
    for place in sorted(filter(None, places), key=lambda path: -len(path.parts)):
        if place.name:
            text = re.sub(rf"(?<![\w.]{{2}}){re.escape(str(place))}(?![\w.-])", places[place], text)
    return text


def mask_argument(argument: str, root: Path) -> str:
    """Any other absolute path keeps only its last part."""
    return _ABSOLUTE_PATH.sub(r"\1$ELSEWHERE/", mask_text(argument, root))
