"""A KEM of which only the sizes are known. With no known answers, it must agree with itself."""

from collections.abc import Sequence
from dataclasses import asdict

import numpy as np

from pqbench.errors import VariantError
from pqbench.schemes.other_kem import KemSizes
from pqbench.schemes.other_kem.guarded import Guarded
from pqbench.timing.calls import Array, Caller, Calls, In, Out
from pqbench.timing.job import DRAWN_RANDOMNESS, OWN_RANDOMNESS, Finding

# A key may take megabytes, and a second to make.
_KEYS, _KEYS_FOR_A_LAYOUT = 4, 2
_EXCHANGES_A_KEY = 4
MALLEABLE = "a ciphertext with one bit changed can give the same secret"
# The arguments, in NIST's order; and how many of them are outputs.
_SIGNATURES = {
    "keygen": (("public_key", "secret_key"), 2),
    "encaps": (("ciphertext", "shared_secret", "public_key"), 2),
    "decaps": (("shared_secret", "ciphertext", "secret_key"), 1),
}


class OtherKemGate:
    """For one library, whose own keys are its inputs."""

    def __init__(self, sizes: KemSizes, call: Caller, seed: int, *, whole: bool) -> None:
        self._sizes, self._call, self._whole = asdict(sizes), call, whole
        self._rng = np.random.default_rng(seed)
        self._findings: dict[str, Finding] = {}
        # A row for each key pair, or for each exchange; exchange i uses key i modulo their number.
        self._pool: dict[str, Array] = {}
        call.library.seed_stream(int(self._rng.integers(1 << 63)))

    def calls(self, operation: str) -> Calls:
        self.examine(operation, self._call)
        names, outputs = _SIGNATURES[operation]
        written = (Out(self._sizes[name]) for name in names[:outputs])
        read = (In(self._pool[name]) for name in names[outputs:])
        return Calls((*written, *read), returns_status=True, private=True)

    def examine(self, operation: str, call: Caller) -> Finding:
        """None of the three can be trusted before decapsulation has agreed with the others."""
        steps = {"keygen": self._make_keys, "encaps": self._encapsulate, "decaps": self._agree}
        for name, step in steps.items():
            if name not in self._findings:
                drawn, note = call.library.drawn, step()
                if name != "decaps":
                    note = DRAWN_RANDOMNESS if call.library.drawn > drawn else OWN_RANDOMNESS
                self._findings[name] = Finding(note=note)
        return self._findings[operation]

    def _make_keys(self) -> str:
        self._pool |= self._outputs("keygen", [()] * (_KEYS if self._whole else _KEYS_FOR_A_LAYOUT))
        if _repeats(self._pool["public_key"]):
            raise VariantError("keygen gives the same public key twice")
        return ""

    def _encapsulate(self) -> str:
        inputs = [(key,) for key in self._pool["public_key"]] * _EXCHANGES_A_KEY
        self._pool |= self._outputs("encaps", inputs)
        if _repeats(self._pool["shared_secret"]):
            raise VariantError("encaps gives the same secret twice")
        return ""

    def _agree(self) -> str:
        keys, secrets = self._pool["secret_key"], self._pool["shared_secret"]
        ciphertexts = self._pool["ciphertext"]
        inputs = [(c, keys[index % len(keys)]) for index, c in enumerate(ciphertexts)]
        if not np.array_equal(self._outputs("decaps", inputs)["shared_secret"], secrets):
            raise VariantError("decaps does not give the secret that encaps gave")
        note = ""
        for index, key in enumerate(keys):
            ciphertext, secret = ciphertexts[index], secrets[index]
            if self._gives(secret, ciphertext, keys[index - 1]):
                raise VariantError("decaps gives the same secret with another key")
            changes = self._rng.integers(1, 256, ciphertext.size, np.uint8)
            if self._gives(secret, ciphertext ^ changes, key):
                raise VariantError("decaps gives the same secret for a changed ciphertext")
            # A KEM for ephemeral keys alone may correct a small change, and is still a KEM.
            nudged = ciphertext.copy()
            nudged[index * (nudged.size - 1) // (len(keys) - 1)] ^= 1
            note = MALLEABLE if self._gives(secret, nudged, key) else note
        return note

    def _gives(self, secret: Array, ciphertext: Array, key: Array) -> bool:
        """An error is a refusal, as good as another secret."""
        status, buffers = self._attempt("decaps", (ciphertext, key))
        return status == 0 and np.array_equal(buffers["shared_secret"].data, secret)

    def _outputs(self, operation: str, inputs: Sequence[tuple[Array, ...]]) -> dict[str, Array]:
        """By name, a row for each call. All must succeed."""
        names, count = _SIGNATURES[operation]
        outputs: dict[str, list[Guarded]] = {name: [] for name in names[:count]}
        for given in inputs:
            status, buffers = self._attempt(operation, given)
            if status:
                raise VariantError(f"{operation} returns the error {status} on valid input, not 0")
            for name, rows in outputs.items():
                rows.append(buffers[name])
        # In few calls, a last byte could equal what was there before by chance.
        for name, rows in outputs.items() if self._whole else ():
            if (written := max(row.written for row in rows)) < self._sizes[name]:
                raise self._wrong_size(operation, name, f"only {written}")
        return {name: np.stack([row.data for row in rows]) for name, rows in outputs.items()}

    def _attempt(self, operation: str, inputs: tuple[Array, ...]) -> tuple[int, dict[str, Guarded]]:
        names, count = _SIGNATURES[operation]
        buffers = {name: Guarded(self._sizes[name], self._rng) for name in names}
        for name, data in zip(names[count:], inputs, strict=True):
            buffers[name].hold(data)
        addresses = np.array([buffer.address for buffer in buffers.values()], np.uint64)
        library = self._call.library
        with library.fed(np.empty(0, np.uint8)):
            status = self._call.harness.call(library.functions[operation], addresses)
        for name, buffer in buffers.items():
            if buffer.written > self._sizes[name]:
                raise self._wrong_size(operation, name, f"at least {buffer.written}")
            if name in names[count:] and buffer.written:
                raise VariantError(f"{operation} changes its input, the {name.replace('_', ' ')}")
        return status, buffers

    def _wrong_size(self, operation: str, name: str, written: str) -> VariantError:
        return VariantError(
            f"{operation} writes {written} bytes of {name}, but `sizes` says {self._sizes[name]}. "
            "Correct the size, or check the order of the function's arguments"
        )


def _repeats(rows: Array) -> bool:
    return len(set(map(bytes, rows))) < len(rows)
