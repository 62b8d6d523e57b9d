"""Files: decoding a user's text, writing atomically, and hashing our own source for a key."""

import ast
import hashlib
import importlib.util
import math
import os
import uuid
from pathlib import Path
from types import ModuleType

import charset_normalizer

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def decode_text(content: bytes) -> str | None:
    """The text of a user's file in UTF-8, UTF-16 or Windows-1252, or None if it is in none."""
    # Timings and flags are no prose, so the library must not judge how natural a reading looks:
    # with a sample of one byte and no threshold, the first encoding that fits wins.
    match = charset_normalizer.from_bytes(
        content,
        cp_isolation=_ENCODINGS,
        steps=1,
        chunk_size=1,
        threshold=math.inf,
        preemptive_behaviour=False,
    ).best()
    return None if match is None else str(match)


def write_atomically(path: Path, content: bytes | str, *, replace: bool = True) -> None:
    """Writes all of `content` or nothing. Without `replace`, an existing file is an error."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        with partial.open("wb") as stream:
            stream.write(content.encode() if isinstance(content, str) else content)
            stream.flush()
            os.fsync(stream.fileno())
        if not replace and path.exists():
            raise FileExistsError(f"{path} exists, and is never overwritten")
        partial.replace(path)
    except OSError as error:
        error.filename = str(path)
        raise
    finally:
        partial.unlink(missing_ok=True)


def source_files(module: ModuleType | str) -> list[Path]:
    """The file of a module, or all those of a package. A name that has moved is an error."""
    spec = importlib.util.find_spec(module) if isinstance(module, str) else module.__spec__
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(f"There is no module {module}")
    path = Path(spec.origin)
    return sorted(path.parent.rglob("*.py")) if spec.submodule_search_locations else [path]


def read_code(path: Path) -> ast.Module:
    """A Python file's syntax tree, without its docstrings."""
    tree = ast.parse(path.read_bytes())
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ast.get_docstring(
            node
        ):
            del node.body[0]
    return tree


def code_sha256(*modules: ModuleType | str) -> str:
    """A hash of the code in modules and packages. Comments, docstrings and layout play no part."""
    code = [ast.unparse(read_code(path)) for module in modules for path in source_files(module)]
    return hashlib.sha256(repr(code).encode()).hexdigest()
