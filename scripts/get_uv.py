"""Installs uv into a folder, with pip, or without it where Python has none."""

from __future__ import annotations

import hashlib
import io
import os
import platform
import subprocess
import sys
import urllib.request
import zipfile
from fnmatch import fnmatch
from html.parser import HTMLParser
from http.client import HTTPException
from pathlib import Path
from urllib.parse import urldefrag, urljoin, urlsplit

VERSION = "0.13.15"
INDEX_VARIABLES = ("UV_DEFAULT_INDEX", "UV_INDEX_URL", "PIP_INDEX_URL")
TIMEOUT_SECONDS = 180


def with_pip(folder: Path) -> bool:
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--upgrade", "--target"]
    done = subprocess.run([*install, str(folder), f"uv=={VERSION}"], capture_output=True)
    return done.returncode == 0


class Links(HTMLParser):
    """The targets of the links on a page of an index."""

    def __init__(self, page: str) -> None:
        super().__init__()
        self.targets: list[str] = []
        self.feed(page)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.targets += [value for name, value in attrs if name == "href" and value]


def find_wheel() -> str:
    """The address of this machine's wheel, through the simple API, which every index serves."""
    index = next(filter(None, map(os.environ.get, INDEX_VARIABLES)), "https://pypi.org/simple")
    with urllib.request.urlopen(f"{index.rstrip('/')}/uv/", timeout=TIMEOUT_SECONDS) as reply:
        page, links = reply.url, Links(reply.read().decode()).targets
    system = {"Linux": "manylinux", "Darwin": "macosx"}.get(platform.system(), "?")
    pattern = f"uv-{VERSION}-*{system}*_{platform.machine()}.*whl"
    for link in links:
        if fnmatch(urlsplit(link).path.rpartition("/")[2], pattern):
            return str(urljoin(page, link))
    raise OSError(f"the index has no {pattern}")


def from_wheel(folder: Path) -> None:
    """Debian's python3 comes without pip or ensurepip."""
    address, checksum = urldefrag(find_wheel())
    with urllib.request.urlopen(address, timeout=TIMEOUT_SECONDS) as reply:
        content = reply.read()
    algorithm, _, digest = checksum.partition("=")
    if digest and hashlib.new(algorithm, content).hexdigest() != digest:
        raise OSError("the download is damaged")
    archive = zipfile.ZipFile(io.BytesIO(content))
    program = folder / "bin" / "uv"
    program.parent.mkdir(parents=True, exist_ok=True)
    program.write_bytes(archive.read(f"uv-{VERSION}.data/scripts/uv"))
    program.chmod(0o755)


def main(folder: Path) -> None:
    print(f"Installing uv {VERSION} into {folder}", flush=True)
    try:
        if not with_pip(folder):
            from_wheel(folder)
    except (OSError, ValueError, HTTPException, zipfile.BadZipFile) as error:
        sys.exit(f"uv could not be installed ({error}). Put uv on your PATH, and run make again.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
