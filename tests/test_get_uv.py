"""Installing uv without pip, from an index that serves only the simple API."""

import hashlib
import os
import platform
import zipfile

import get_uv
import pytest


@pytest.fixture
def wheel(tmp_path, monkeypatch):
    system = "macosx_11_0" if platform.system() == "Darwin" else "manylinux_2_17"
    path = tmp_path / f"uv-{get_uv.VERSION}-py3-none-{system}_{platform.machine()}.whl"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(f"uv-{get_uv.VERSION}.data/scripts/uv", "the program")
    links = [
        f"../../{path.name.replace(get_uv.VERSION, '0.1')}",
        f"../../{path.name}#sha256={hashlib.sha256(path.read_bytes()).hexdigest()}",
    ]
    page = tmp_path / "simple/uv/index.html"
    page.parent.mkdir(parents=True)
    page.write_text("".join(f'<a href="{link}">uv</a>' for link in links))
    monkeypatch.setenv("UV_DEFAULT_INDEX", (tmp_path / "simple").as_uri())
    opened = get_uv.urllib.request.urlopen
    monkeypatch.setattr(
        get_uv.urllib.request,
        "urlopen",
        lambda url, timeout: opened(url + "index.html" * url.endswith("/")),
    )
    return path


def test_the_pinned_wheel_is_unpacked(wheel, tmp_path):
    get_uv.from_wheel(tmp_path / "tools")
    assert (tmp_path / "tools/bin/uv").read_text() == "the program"
    assert os.access(tmp_path / "tools/bin/uv", os.X_OK)


def test_a_damaged_download_is_refused(wheel, tmp_path):
    wheel.write_bytes(wheel.read_bytes() + b"!")
    with pytest.raises(OSError, match="damaged"):
        get_uv.from_wheel(tmp_path / "tools")
