"""Any other KEM with NIST's API. With only its sizes known, it must agree with itself."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

import numpy as np

from pqbench.errors import VariantError
from pqbench.schemes.calls import Array, Caller, Calls, In, LocalCaller, Out, require_success
from pqbench.schemes.guarded import GuardedBuffer, wrong_size
from pqbench.schemes.workload import DRAWN_RANDOMNESS, OWN_RANDOMNESS, Finding

# By operation: its outputs and then its inputs, in NIST's order of arguments.
_ARGUMENTS = {
    "keygen": (("public_key", "secret_key"), ()),
    "encaps": (("ciphertext", "shared_secret"), ("public_key",)),
    "decaps": (("shared_secret",), ("ciphertext", "secret_key")),
}
OPERATIONS = tuple(_ARGUMENTS)
MALLEABLE = "a ciphertext with one bit changed can give the same secret"
# A key may take megabytes, and a second to make.
_KEYS, _KEYS_FOR_A_LAYOUT = 4, 2
_EXCHANGES_A_KEY = 4


@dataclass(frozen=True)
class KemSizes:
    """The lengths of a KEM's strings, in bytes."""

    public_key: int
    secret_key: int
    ciphertext: int
    shared_secret: int


class OtherKemWorkload:
    """The workload of one library, whose own keys are its inputs.

    A `thorough` check makes more keys, and also finds a size that is too large.
    """

    def __init__(self, sizes: KemSizes, call: LocalCaller, seed: int, *, thorough: bool) -> None:
        self._sizes, self._call, self._thorough = asdict(sizes), call, thorough
        self._rng = np.random.default_rng(seed)
        self._notes: dict[str, str] = {}
        # A row for each key pair, or for each exchange; exchange i uses key i modulo their number.
        self._pool: dict[str, Array] = {}
        call.seed_stream(int(self._rng.integers(1 << 63)))

    def calls(self, operation: str) -> Calls:
        self.verify(operation, self._call)
        outputs, inputs = _ARGUMENTS[operation]
        written = (Out(self._sizes[name]) for name in outputs)
        read = (In(self._pool[name]) for name in inputs)
        return Calls((*written, *read), returns_status=True, private=True)

    def verify(self, operation: str, call: Caller) -> Finding:
        """None of the three can be trusted before decapsulation has agreed with the others."""
        if not self._notes:
            keys = _KEYS if self._thorough else _KEYS_FOR_A_LAYOUT
            keygen = self._fill_pool("keygen", [()] * keys)
            if _repeats(self._pool["public_key"]):
                raise VariantError("keygen gives the same public key twice")
            recipients = [(key,) for key in self._pool["public_key"]] * _EXCHANGES_A_KEY
            encaps = self._fill_pool("encaps", recipients)
            if _repeats(self._pool["shared_secret"]):
                raise VariantError("encaps gives the same secret twice")
            self._notes = {"keygen": keygen, "encaps": encaps, "decaps": self._check_decaps()}
        return Finding(note=self._notes[operation])

    def _fill_pool(self, operation: str, inputs: Sequence[tuple[Array, ...]]) -> str:
        """Keeps the calls' outputs. Returns a note on where their randomness came from."""
        drawn = self._call.drawn
        self._pool |= self._outputs(operation, inputs)
        return DRAWN_RANDOMNESS if self._call.drawn > drawn else OWN_RANDOMNESS

    def _check_decaps(self) -> str:
        """Returns a note, which is empty unless ciphertexts are malleable."""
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
            if self._gives(secret, nudged, key):
                note = MALLEABLE
        return note

    def _gives(self, secret: Array, ciphertext: Array, key: Array) -> bool:
        """Whether decaps gives `secret`. An error is a refusal, as good as another secret."""
        status, buffers = self._attempt("decaps", (ciphertext, key))
        return status == 0 and np.array_equal(buffers["shared_secret"].data, secret)

    def _outputs(self, operation: str, inputs: Sequence[tuple[Array, ...]]) -> dict[str, Array]:
        """By name, a row for each call. All must succeed."""
        made = []
        for given in inputs:
            status, buffers = self._attempt(operation, given)
            require_success(operation, [status])
            made.append(buffers)
        outputs = {}
        for name in _ARGUMENTS[operation][0]:
            # In few calls, a last byte could equal what was there before by chance.
            written = max(buffers[name].written for buffers in made)
            if self._thorough and written < self._sizes[name]:
                raise wrong_size(operation, name, f"only {written}", self._sizes[name])
            outputs[name] = np.stack([buffers[name].data for buffers in made])
        return outputs

    def _attempt(
        self, operation: str, given: tuple[Array, ...]
    ) -> tuple[int, dict[str, GuardedBuffer]]:
        """Makes one call, which must keep to its outputs. Returns its status and arguments."""
        outputs, inputs = _ARGUMENTS[operation]
        buffers = {name: GuardedBuffer(self._sizes[name], self._rng) for name in outputs + inputs}
        for name, data in zip(inputs, given, strict=True):
            buffers[name].hold(data)
        status = self._call.call_at(operation, [buffer.address for buffer in buffers.values()])
        for name, buffer in buffers.items():
            if buffer.written > self._sizes[name]:
                raise wrong_size(operation, name, f"at least {buffer.written}", self._sizes[name])
            if name in inputs and buffer.written:
                raise VariantError(f"{operation} changes its input, the {name.replace('_', ' ')}")
        return status, buffers


def _repeats(rows: Array) -> bool:
    return len(set(map(bytes, rows))) < len(rows)
