"""Any other signature scheme with PQClean's detached API. It must agree with itself."""

from dataclasses import asdict, dataclass

import numpy as np

from pqbench.errors import VariantError
from pqbench.schemes.calls import Array, Caller, Calls, In, LocalCaller, Out, require_success
from pqbench.schemes.guarded import GuardedBuffer, wrong_size
from pqbench.schemes.workload import DRAWN_RANDOMNESS, OWN_RANDOMNESS, Finding

OPERATIONS = ("keygen", "sign", "verify")
# A signature may take seconds to make.
_KEYS, _KEYS_FOR_A_LAYOUT = 4, 2
_MESSAGE_BYTES, _MOST_MESSAGES, _POOL_BYTES = 32, 256, 1 << 23


@dataclass(frozen=True)
class SignatureSizes:
    """The lengths of a signature scheme's strings, in bytes. A signature may be shorter."""

    public_key: int
    secret_key: int
    signature: int


class OtherSignatureWorkload:
    """The workload of one library, whose own keys and signatures are its inputs.

    A `thorough` check makes more keys, and also finds a key's size that is too large.
    """

    def __init__(
        self,
        sizes: SignatureSizes,
        call: LocalCaller,
        seed: int,
        message_size: int | None,
        *,
        thorough: bool,
    ) -> None:
        self._sizes, self._call, self._thorough = asdict(sizes), call, thorough
        self._rng = np.random.default_rng(seed)
        size = _MESSAGE_BYTES if message_size is None else message_size
        count = min(_MOST_MESSAGES, _POOL_BYTES // max(size, 1))
        self._messages = self._rng.integers(0, 256, (count, size), np.uint8)
        # Key pair i has signed message i.
        self._public_keys: list[Array] = []
        self._secret_keys: list[Array] = []
        self._signatures: list[Array] = []
        self._notes: dict[str, str] = {}
        call.seed_stream(int(self._rng.integers(1 << 63)))

    def calls(self, operation: str) -> Calls:
        self.verify(operation, self._call)
        if operation == "keygen":
            outputs = Out(self._sizes["public_key"]), Out(self._sizes["secret_key"])
            return Calls(outputs, returns_status=True, private=True)
        size = self._messages.shape[1]
        if operation == "sign":
            outputs = Out(self._sizes["signature"]), Out(1, np.uint64)
            given = In(self._messages), size, In(np.stack(self._secret_keys))
            # Its work varies, by a count that only the library knows.
            return Calls((*outputs, *given), returns_status=True, private=True, stratum=lambda _: 0)
        # All calls of a pool pass the same length.
        length = self._signatures[0].size
        alike = [i for i, signature in enumerate(self._signatures) if signature.size == length]
        signatures, keys = (np.stack([rows[i] for i in alike]) for rows in self._signed)
        arguments = In(signatures), length, In(self._messages[alike]), size, In(keys)
        return Calls(arguments, returns_status=True, private=True)

    @property
    def _signed(self) -> tuple[list[Array], list[Array]]:
        return self._signatures, self._public_keys

    def verify(self, operation: str, call: Caller) -> Finding:
        """None of the three can be trusted before verification has agreed with the others."""
        if not self._notes:
            keygen = self._make_keys(call)
            self._notes = {"keygen": keygen, "sign": self._make_signatures(call), "verify": ""}
            self._check_verdicts()
        return Finding(note=self._notes[operation])

    def _make_keys(self, call: Caller) -> str:
        """Returns a note on where the randomness came from."""
        drawn, names = self._call.drawn, ("public_key", "secret_key")
        pairs = []
        for _ in range(_KEYS if self._thorough else _KEYS_FOR_A_LAYOUT):
            call.report_progress()
            pair = {name: GuardedBuffer(self._sizes[name], self._rng) for name in names}
            require_success("keygen", [self._attempt("keygen", pair, {}, *pair.values())])
            pairs.append(pair)
        for name in names:
            # In few calls, a last byte could equal what was there before by chance.
            written = max(pair[name].written for pair in pairs)
            if self._thorough and written < self._sizes[name]:
                raise wrong_size("keygen", name, f"only {written}", self._sizes[name])
        self._public_keys, self._secret_keys = ([p[n].data.copy() for p in pairs] for n in names)
        if len(set(map(bytes, self._public_keys))) < len(pairs):
            raise VariantError("keygen gives the same public key twice")
        return DRAWN_RANDOMNESS if self._call.drawn > drawn else OWN_RANDOMNESS

    def _make_signatures(self, call: Caller) -> str:
        """Returns a note on where the randomness came from, which is empty if there is none."""
        drawn = self._call.drawn
        for message, key in zip(self._messages, self._secret_keys, strict=False):
            call.report_progress()
            self._signatures.append(self._sign(message, key))
        if self._call.drawn > drawn:
            return DRAWN_RANDOMNESS
        again = self._sign(self._messages[0], self._secret_keys[0])
        return "" if np.array_equal(again, self._signatures[0]) else OWN_RANDOMNESS

    def _sign(self, message: Array, key: Array) -> Array:
        room, length = self._sizes["signature"], np.zeros(1, np.uint64)
        signature, given = GuardedBuffer(room, self._rng), self._held(message=message, key=key)
        arguments = signature, length.ctypes.data, given["message"], message.size, given["key"]
        require_success(
            "sign", [self._attempt("sign", {"signature": signature}, given, *arguments)]
        )
        if not 0 < length[0] <= room:
            raise wrong_size("sign", "signature", f"a length of {length[0]}", room)
        return signature.data[: int(length[0])].copy()

    def _check_verdicts(self) -> None:
        for index, (signature, key) in enumerate(zip(*self._signed, strict=True)):
            message = self._messages[index]
            if not self._accepts(signature, message, key):
                raise VariantError("verify refuses a signature that sign made")
            longer = np.append(message, np.uint8(0))
            forgeries = [
                ("a signature under another key", signature, message, self._public_keys[index - 1]),
                ("a signature of a longer message", signature, longer, key),
                ("half a signature", signature[: signature.size // 2], message, key),
                *(("a damaged signature", each, message, key) for each in _damaged(signature)),
                *(("a signature of another message", signature, m, key) for m in _damaged(message)),
            ]
            for what, *arguments in forgeries:
                if self._accepts(*arguments):
                    raise VariantError(f"verify accepts {what}")

    def _accepts(self, signature: Array, message: Array, key: Array) -> bool:
        given = self._held(signature=signature, message=message, key=key)
        arguments = given["signature"], signature.size, given["message"], message.size, given["key"]
        return self._attempt("verify", {}, given, *arguments) == 0

    def _held(self, **strings: Array) -> dict[str, GuardedBuffer]:
        buffers = {name: GuardedBuffer(data.size, self._rng) for name, data in strings.items()}
        for name, buffer in buffers.items():
            buffer.hold(strings[name])
        return buffers

    def _attempt(
        self,
        operation: str,
        outputs: dict[str, GuardedBuffer],
        inputs: dict[str, GuardedBuffer],
        *arguments: GuardedBuffer | int,
    ) -> int:
        """Makes one call, which must keep to its outputs. Returns its status."""
        words = [each if isinstance(each, int) else each.address for each in arguments]
        status = self._call.call_at(operation, words)
        for name, buffer in outputs.items():
            if buffer.written > buffer.data.size:
                raise wrong_size(operation, name, f"at least {buffer.written}", buffer.data.size)
        for name, buffer in inputs.items():
            if buffer.written:
                raise VariantError(f"{operation} changes its input, the {name}")
        return status


def _damaged(string: Array) -> list[Array]:
    """Copies with one byte inverted: the first, one in the middle, or the last."""
    places = {0, string.size // 2, string.size - 1} if string.size else set()
    return [np.where(np.arange(string.size) == at, ~string, string) for at in sorted(places)]
