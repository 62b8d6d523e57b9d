"""Recognises a signature scheme that pqbench does not know, by the api.h of PQClean's layout."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from pqbench.builds.drafting.naming import NAMINGS

API_FILE = "api.h"
_SIZES = {"public_key": "PUBLICKEYBYTES", "secret_key": "SECRETKEYBYTES", "signature": "BYTES"}
_ENDINGS = {"keygen": "keypair", "sign": "signature", "verify": "verify"}


class Api(NamedTuple):
    """What an api.h says of its scheme."""

    name: str
    sizes: dict[str, int]

    def part(self, functions: Sequence[str]) -> dict[str, Any] | None:
        """The scheme's part of a manifest, if all three of its functions are among these."""
        symbols = {
            operation: next((f for f in functions if f.endswith(f"crypto_sign_{ending}")), "")
            for operation, ending in _ENDINGS.items()
        }
        return {"sizes": self.sizes, "symbols": symbols} if all(symbols.values()) else None


def read_api(text: str) -> Api | None:
    """Returns None for a KEM, for a family of ours, and where a size is no plain number."""
    named = re.search(r'#\s*define\s+(\w*CRYPTO_)ALGNAME\s+"([^"\n]+)"', text)
    if not named or "crypto_sign_signature" not in text:
        return None
    prefix, name = named.groups()
    if any(re.search(naming.words, name.lower()) for naming in NAMINGS.values()):
        return None
    sizes = {
        size: int(found[1])
        for size, macro in _SIZES.items()
        if (found := re.search(rf"#\s*define\s+{prefix}{macro}\s+(\d+)\s*$", text, re.MULTILINE))
    }
    return Api(name, sizes) if sizes.keys() == _SIZES.keys() else None
