"""ML-DSA as a Python object, for research. The C is not audited for protecting data."""

import numpy as np

from pqbench.errors import InputError
from pqbench.schemes.api import LoadedScheme, as_bytes, pointer_to
from pqbench.schemes.calls import Argument, Calls, Out
from pqbench.schemes.mldsa import LONGEST_CONTEXT, PARAMETERS
from pqbench.schemes.mldsa.model import Model

_DETERMINISTIC = bytes(32)
Arguments = tuple[Argument, ...]


class Dsa:
    """FIPS 204's functions, which here take their randomness as arguments.

    `pqbench.dsa` makes one from a loaded library; `scheme` and `variant` name that library.
    Each method also raises InputError if an argument is not bytes, or if a manifest lacks the
    function or names one that makes its own randomness.
    """

    def __init__(self, library: LoadedScheme) -> None:
        self.scheme, self.variant = library.scheme, library.variant
        self._library, self._p = library, PARAMETERS[library.scheme]

    def __repr__(self) -> str:
        return f"pqbench.dsa({self.scheme!r}, variant={self.variant!r})"

    def keygen(self, seed: bytes) -> tuple[bytes, bytes]:
        """Makes a key pair from `seed`. Returns the public key and the private key.

        Raises InputError unless the seed is 32 bytes long.
        """
        xi = pointer_to(self._library.sized("seed", seed, 32))
        pk, sk = self._make("keygen", (Out(self._p.pk_bytes), Out(self._p.sk_bytes), xi))
        return pk, sk

    def sign(
        self, sk: bytes, message: bytes, ctx: bytes = b"", rnd: bytes = _DETERMINISTIC
    ) -> bytes:
        """Signs `message` in the context `ctx` with the private key `sk`.

        Returns the deterministic signature; or with 32 random bytes as `rnd`, a hedged one.
        Raises InputError if `sk` or `rnd` has a wrong length, if s1 or s2 in `sk` is out of
        range, or if `ctx` is over 255 bytes.
        """
        if (length := len(as_bytes("ctx", ctx))) > LONGEST_CONTEXT:
            raise InputError(f"ctx must be at most {LONGEST_CONTEXT} bytes, not {length}.")
        signature_length = Out(1, np.uint64)
        between = (signature_length, *_string("message", message), *_string("ctx", ctx))
        return self._sign("sign", between, sk, rnd)

    def verify(self, pk: bytes, message: bytes, sig: bytes, ctx: bytes = b"") -> bool:
        """Returns whether `sig` signs `message` in the context `ctx` under the public key `pk`.

        A key, signature or context of a wrong length gives False, and raises nothing.
        """
        between = _string("message", message) + _string("ctx", ctx)
        fits = len(as_bytes("ctx", ctx)) <= LONGEST_CONTEXT
        return fits and self._verify("verify", sig, between, pk)

    def sign_internal(self, sk: bytes, message: bytes, rnd: bytes = _DETERMINISTIC) -> bytes:
        """Algorithm 7, which NIST's test vectors call: as `sign`, where `message` is M'.

        Returns the signature. Raises InputError as `sign` does, and for any variant but ours.
        """
        return self._sign("sign_internal", _string("message", message), sk, rnd)

    def verify_internal(self, pk: bytes, message: bytes, sig: bytes) -> bool:
        """Algorithm 8, which NIST's test vectors call: as `verify`, where `message` is M'.

        Returns whether the signature is valid. Raises InputError for any variant but ours.
        """
        return self._verify("verify_internal", sig, _string("message", message), pk)

    def _sign(self, operation: str, between: Arguments, sk: bytes, rnd: bytes) -> bytes:
        sk = self._library.sized("sk", sk, self._p.sk_bytes)
        # skDecode (Algorithm 25) trusts its input, and so does the C that is timed.
        if np.abs(Model(self._p).secrets_of(sk)).max() > self._p.eta:
            raise InputError(
                f"sk is no private key of {self.scheme}: s1 or s2 has a coefficient beyond "
                f"±{self._p.eta}. Use a key that keygen made."
            )
        key = pointer_to(sk)
        coins = pointer_to(self._library.sized("rnd", rnd, 32))
        return self._make(operation, (Out(self._p.signature_bytes), *between, key, coins))[0]

    def _make(self, operation: str, arguments: Arguments) -> list[bytes]:
        name = self._library.first_of(operation)
        statuses, outputs = self._library.call.attempt(name, Calls(arguments, may_draw=True))
        if statuses[0]:
            raise InputError(f"{operation} failed. Use a key that keygen made.")
        return [output.tobytes() for output in outputs]

    def _verify(self, operation: str, sig: bytes, between: Arguments, pk: bytes) -> bool:
        pk, sig = as_bytes("pk", pk), as_bytes("sig", sig)
        if (len(pk), len(sig)) != (self._p.pk_bytes, self._p.signature_bytes):
            return False
        calls = Calls((*_string("sig", sig), *between, pointer_to(pk)))
        statuses, _ = self._library.call.attempt(self._library.first_of(operation), calls)
        return statuses[0] == 0


def _string(name: str, value: bytes) -> Arguments:
    """A pointer and a length."""
    data = as_bytes(name, value)
    return pointer_to(data), len(data)
