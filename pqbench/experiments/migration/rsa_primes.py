"""Public primes for RSA keys, so that no process waits a minute for a key to decrypt with."""

import hashlib

# From each starting point to the first prime that suits the exponent 65537.
_GAPS = {2048: (522, 1502), 3072: (422, 828), 7680: (21616, 1242)}


def known_primes(bits: int) -> tuple[int, int]:
    def start(name: str) -> int:
        drawn = hashlib.shake_256(f"RSA-{bits} {name}".encode()).digest(bits // 16)
        return int.from_bytes(drawn) | 3 << (bits // 2 - 2) | 1

    return start("p") + _GAPS[bits][0], start("q") + _GAPS[bits][1]
