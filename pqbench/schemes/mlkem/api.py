"""ML-KEM as a Python object, for experiments. The C is not audited for protecting data."""

from collections.abc import Callable

from pqbench.errors import InputError
from pqbench.schemes.mlkem import PARAMETERS
from pqbench.schemes.mlkem.model import Q, decode, hash_h
from pqbench.timing.calls import Calls, In, Out
from pqbench.timing.loaded import Loaded, pointer_to


class Kem(Loaded):
    """FIPS 203's internal functions, which take their randomness as arguments."""

    def __init__(self, scheme: str, variant: str) -> None:
        super().__init__("kem", PARAMETERS, scheme, variant)
        self._p = PARAMETERS[self.scheme]

    def keygen(self, d: bytes, z: bytes) -> tuple[bytes, bytes]:
        """The encapsulation key and the decapsulation key, from two seeds of 32 bytes."""
        seeds = pointer_to(self._sized("d", d, 32) + self._sized("z", z, 32))
        ek, dk = self._run("keygen", Out(self._p.ek_bytes), Out(self._p.dk_bytes), seeds)
        return ek, dk

    def encaps(self, ek: bytes, m: bytes) -> tuple[bytes, bytes]:
        """The shared secret and its ciphertext, from a key and 32 random bytes."""
        key, message = self._sized("ek", ek, self._p.ek_bytes), self._sized("m", m, 32)
        ciphertext, secret = self._run(
            "encaps",
            *(Out(self._p.ciphertext_bytes), Out(32), pointer_to(key), pointer_to(message)),
            refusal="ek is no encapsulation key: a coefficient is not below q",
            is_valid=lambda: bool(decode(key[:-32], 12).max() < Q),
        )
        return secret, ciphertext

    def decaps(self, dk: bytes, ct: bytes) -> bytes:
        """The shared secret. A wrong ciphertext gives the rejection key, not an error."""
        key = self._sized("dk", dk, self._p.dk_bytes)
        ciphertext = self._sized("ct", ct, self._p.ciphertext_bytes)
        return self._run(
            "decaps",
            *(Out(32), pointer_to(ciphertext), pointer_to(key)),
            refusal="dk is no decapsulation key: the hash in it is not that of its ek",
            is_valid=lambda: hash_h(key[384 * self._p.k : -64]) == key[-64:-32],
        )[0]

    def _run(
        self,
        operation: str,
        *arguments: In | Out,
        refusal: str = "",
        is_valid: Callable[[], bool] = lambda: True,
    ) -> list[bytes]:
        """`is_valid` makes the key check for a library that has no call with it."""
        name = self._first_of(f"{operation}_checked", operation)
        if name != operation or is_valid():
            calls = Calls(arguments, may_draw=operation != "decaps")
            statuses, outputs = self._call.attempt(name, calls)
            if not statuses[0]:
                return [output.tobytes() for output in outputs]
        raise InputError(f"{refusal or operation + ' failed'}. Use a key that keygen made.")
