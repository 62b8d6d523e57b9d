"""Running Arm's code in tests, which skip without the tools."""

import functools

import pytest

from pqbench.errors import MachineError
from pqbench.inspection.emulation.emulator import Emulator


@functools.cache
def find_emulator():
    """One for all tests, so that the model answers once."""
    try:
        return Emulator()
    except MachineError as error:
        pytest.skip(str(error))


def library_of(folder, name, source, *arguments):
    """A shared library for Arm, from one file."""
    (folder / name).write_text(source)
    command = ["-shared", "-fPIC", name, *arguments, "-o", "library.so"]
    find_emulator().tools.compiler.run(command, folder)
    return folder / "library.so"
