"""Writing small implementations and their manifests."""

import subprocess

import yaml

from pqbench.builds.build import build
from pqbench.schemes.calls import Calls, Out
from pqbench.timing.library import Library
from pqbench.timing.placement import LibraryCaller
from pqbench.timing.toolchain import Toolchain

SCHEME = "ML-KEM-768"


def write(folder, files, **keys):
    """Returns the manifest's path. By default it has all the files, and the function f."""
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    defaults = {} if "library" in keys else {"sources": ["*.c", "*.S"], "cflags": ["-O1"]}
    defaults |= {} if "schemes" in keys else {"functions": {"f": "f"}}
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "m.yaml").write_text(yaml.safe_dump({"name": "mine", **defaults, **keys}))
    return str(folder / "m.yaml")


def storing(expression, name="f"):
    return f"void {name}(void *p) {{ *(unsigned char *)p = {expression}; }}\n"


def caller(manifest, scheme="custom"):
    toolchain = Toolchain()
    return LibraryCaller(
        toolchain.harness, Library(build(toolchain.recipe(manifest, scheme)).target())
    )


def stored(call, function="f"):
    """The byte that the function stores."""
    return int(call(function, Calls((Out(1),)))[0][0, 0])


def shell(folder, command):
    subprocess.run(command, shell=True, cwd=folder, check=True, capture_output=True)
