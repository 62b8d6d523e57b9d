"""ML-KEM as a Python object, for research. The C is not audited for protecting data."""

from pqbench.errors import InputError
from pqbench.schemes.api import LoadedScheme, pointer_to
from pqbench.schemes.calls import Argument, Calls, Out
from pqbench.schemes.mlkem import PARAMETERS, Q
from pqbench.schemes.mlkem.model import decode, hash_h

_FAULTS = {
    "keygen": "keygen failed",
    "encaps": "ek is no encapsulation key: a coefficient is not below q",
    "decaps": "dk is no decapsulation key: the hash in it is not that of its ek",
}


class Kem:
    """FIPS 203's internal functions, which take their randomness as arguments.

    `pqbench.kem` makes one from a loaded library; `scheme` and `variant` name that library.
    Each method also raises InputError if an argument is not bytes of the right length, or if a
    manifest lacks the function or names one that makes its own randomness.
    """

    def __init__(self, library: LoadedScheme) -> None:
        self.scheme, self.variant = library.scheme, library.variant
        self._library, self._p = library, PARAMETERS[library.scheme]

    def __repr__(self) -> str:
        return f"pqbench.kem({self.scheme!r}, variant={self.variant!r})"

    def keygen(self, d: bytes, z: bytes) -> tuple[bytes, bytes]:
        """Makes a key pair from the seeds `d` and `z`, of 32 bytes each.

        Returns the encapsulation key and the decapsulation key.
        Raises InputError if the library reports a failure.
        """
        seeds = self._library.sized("d", d, 32) + self._library.sized("z", z, 32)
        arguments = (Out(self._p.ek_bytes), Out(self._p.dk_bytes), pointer_to(seeds))
        ek, dk = self._run("keygen", arguments)
        return ek, dk

    def encaps(self, ek: bytes, m: bytes) -> tuple[bytes, bytes]:
        """Encapsulates to the key `ek`, with the 32 random bytes `m`.

        Returns the shared secret and its ciphertext.
        Raises InputError if `ek` fails FIPS 203's check of the modulus.
        """
        ek, m = self._library.sized("ek", ek, self._p.ek_bytes), self._library.sized("m", m, 32)
        arguments = (Out(self._p.ciphertext_bytes), Out(32), pointer_to(ek), pointer_to(m))
        is_valid = bool(decode(ek[:-32], 12).max() < Q)
        ciphertext, secret = self._run("encaps", arguments, key_is_valid=is_valid)
        return secret, ciphertext

    def decaps(self, dk: bytes, ct: bytes) -> bytes:
        """Decapsulates the ciphertext `ct` with the key `dk`.

        Returns the shared secret; for a wrong ciphertext, the rejection key.
        Raises InputError if `dk` fails FIPS 203's check of the hash.
        """
        dk = self._library.sized("dk", dk, self._p.dk_bytes)
        ct = self._library.sized("ct", ct, self._p.ciphertext_bytes)
        arguments = (Out(32), pointer_to(ct), pointer_to(dk))
        is_valid = hash_h(dk[384 * self._p.k : -64]) == dk[-64:-32]
        return self._run("decaps", arguments, key_is_valid=is_valid)[0]

    def _run(
        self, operation: str, arguments: tuple[Argument, ...], *, key_is_valid: bool = True
    ) -> list[bytes]:
        """`key_is_valid` counts only for a library that has no call with the key check."""
        name = self._library.first_of(f"{operation}_checked", operation)
        if name != operation or key_is_valid:
            calls = Calls(arguments, may_draw=operation != "decaps")
            statuses, outputs = self._library.call.attempt(name, calls)
            if not statuses[0]:
                return [output.tobytes() for output in outputs]
        raise InputError(f"{_FAULTS[operation]}. Use a key that keygen made.")
