"""ML-DSA as a Python object, for experiments. The C is not audited for protecting data."""

from dataclasses import replace

import numpy as np

from pqbench.errors import InputError
from pqbench.schemes.mldsa import PARAMETERS
from pqbench.timing.calls import Argument, Caller, Calls, Out
from pqbench.timing.library import Library
from pqbench.timing.loaded import Loaded, as_bytes, pointer_to

_LONGEST_CONTEXT = 255
_DETERMINISTIC = bytes(32)


class Dsa(Loaded):
    """FIPS 204's functions, which here take their randomness as arguments."""

    def __init__(self, scheme: str, variant: str) -> None:
        super().__init__("dsa", PARAMETERS, scheme, variant)
        self._p = PARAMETERS[self.scheme]
        if self._is_own:
            untimed = {name: f"pqb_mldsa_{name}" for name in ("sign_internal", "verify_internal")}
            target = replace(self._target, symbols={**self._target.symbols, **untimed})
            self._call = Caller(self._call.harness, Library(target))

    def keygen(self, seed: bytes) -> tuple[bytes, bytes]:
        """The public key and the private key, from 32 random bytes."""
        xi = pointer_to(self._sized("seed", seed, 32))
        pk, sk = self._make("keygen", Out(self._p.pk_bytes), Out(self._p.sk_bytes), xi)
        return pk, sk

    def sign(
        self, sk: bytes, message: bytes, ctx: bytes = b"", rnd: bytes = _DETERMINISTIC
    ) -> bytes:
        """The deterministic signature; or with 32 random bytes as `rnd`, a hedged one."""
        if (length := len(as_bytes("ctx", ctx))) > _LONGEST_CONTEXT:
            raise InputError(f"ctx must be at most {_LONGEST_CONTEXT} bytes, not {length}.")
        strings = (*_string("message", message), *_string("ctx", ctx))
        return self._sign("sign", sk, rnd, Out(1, np.uint64), *strings)

    def verify(self, pk: bytes, message: bytes, sig: bytes, ctx: bytes = b"") -> bool:
        """False also for a key, signature or context of a wrong length."""
        strings = (*_string("message", message), *_string("ctx", ctx))
        fits = len(as_bytes("ctx", ctx)) <= _LONGEST_CONTEXT
        return fits and self._verify("verify", pk, sig, *strings)

    def sign_internal(self, sk: bytes, message: bytes, rnd: bytes = _DETERMINISTIC) -> bytes:
        """Algorithm 7, which NIST's test vectors call. Only our own variants have it."""
        return self._sign("sign_internal", sk, rnd, *_string("message", message))

    def verify_internal(self, pk: bytes, message: bytes, sig: bytes) -> bool:
        """Algorithm 8, likewise."""
        return self._verify("verify_internal", pk, sig, *_string("message", message))

    def _sign(self, operation: str, sk: bytes, rnd: bytes, *between: Argument) -> bytes:
        key, coins = self._sized("sk", sk, self._p.sk_bytes), self._sized("rnd", rnd, 32)
        arguments = (Out(self._p.signature_bytes), *between, pointer_to(key), pointer_to(coins))
        return self._make(operation, *arguments)[0]

    def _make(self, operation: str, *arguments: Argument) -> list[bytes]:
        calls = Calls(arguments, may_draw=True)
        statuses, outputs = self._call.attempt(self._first_of(operation), calls)
        if statuses[0]:
            raise InputError(f"{operation} failed. Use a key that keygen made.")
        return [output.tobytes() for output in outputs]

    def _verify(self, operation: str, pk: bytes, sig: bytes, *between: Argument) -> bool:
        key, signature = as_bytes("pk", pk), as_bytes("sig", sig)
        if (len(key), len(signature)) != (self._p.pk_bytes, self._p.signature_bytes):
            return False
        calls = Calls((*_string("sig", signature), *between, pointer_to(key)))
        return not self._call.attempt(self._first_of(operation), calls)[0][0]


def _string(name: str, value: bytes) -> tuple[Argument, int]:
    data = as_bytes(name, value)
    return pointer_to(data), len(data)
