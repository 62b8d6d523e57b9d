"""The errors that users see. Each message names the cause, and what to do."""

import difflib
import re
from collections.abc import Iterable

# The starts of names of schemes that no variant of ours has, and the experiment that times them.
_MEASURED_ELSEWHERE = {
    "ed25519|ecdsa|rsa|slh|sphincs|falcon": "signatures",
    "x25519|ecdh|p-?256|p-?384": "classical",
}


class PqbenchError(Exception):
    """Shown as a message, with no traceback."""

    exit_status = 1


class InputError(PqbenchError, ValueError):
    """A name, option or file that the user gave cannot be used."""

    exit_status = 2


class DataError(InputError):
    """A stored run is missing, damaged or of a newer format."""


class MachineError(PqbenchError):
    """This machine lacks something: a compiler, disk space, memory.

    It stops a run, which resumes once the machine is mended. It is never stored as a result.
    """

    exit_status = 2


class Unsupported(MachineError):
    """This machine cannot do one kind of measurement at all, so a study goes on without it."""


class VariantError(PqbenchError):
    """One variant cannot be built, run or trusted; the others go on."""


class Unavailable(Exception):
    """Something cannot be measured or shown. It is reported as missing, and the rest goes on.

    `reason` is a clause. `hint` is a sentence on how to enable it, or empty if none is known.
    """

    def __init__(self, reason: str, hint: str = "") -> None:
        super().__init__(reason)
        self.reason, self.hint = reason, hint


def unknown_name(kind: str, name: str, valid: Iterable[str]) -> InputError:
    """The error for a misspelt name, with the nearest valid one."""
    for pattern, target in _MEASURED_ELSEWHERE.items() if kind == "scheme" else ():
        if re.match(pattern, name, re.IGNORECASE):
            return InputError(
                f"Unknown scheme '{name}'. `pqbench run {target}` times such schemes beside ours. "
                f"Valid here: {', '.join(valid)}."
            )
    by_folded = {choice.casefold(): choice for choice in valid}
    nearest = difflib.get_close_matches(name.casefold(), by_folded, n=1, cutoff=0.0)
    hint = f" Did you mean '{by_folded[nearest[0]]}'?" if nearest else ""
    return InputError(f"Unknown {kind} '{name}'.{hint} Valid: {', '.join(by_folded.values())}.")
