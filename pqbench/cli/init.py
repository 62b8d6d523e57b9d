"""`pqbench init`."""

import shlex
from pathlib import Path

from pqbench.builds.drafting import draft
from pqbench.builds.manifests.schema import MANIFEST_FILE, read_manifest
from pqbench.errors import InputError
from pqbench.files import write_atomically
from pqbench.locks import share_machine
from pqbench.terminal import say


def init(folder: Path) -> int:
    path = folder / MANIFEST_FILE
    if not folder.is_dir():
        raise InputError(f"{folder} is no folder. Name the folder that holds the sources.")
    if path.exists() or path.is_symlink():
        raise InputError(f"{path} exists, and is never overwritten. Move it to draft a new one.")
    with share_machine():
        text, remarks = draft(folder)
    write_atomically(path, text, replace=False)
    for remark in remarks:
        say(remark)
    print(f"Wrote {path}")
    for scheme, operations in read_manifest(path).operations.items():
        print(f"  {scheme}: {', '.join(operations)}")
    print(f"Next: pqbench check {shlex.quote(str(path))}")
    return 0
