"""What implementations of each family call their functions and their parameter sets."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from pqbench.schemes import DEFAULT_SCHEME, mldsa, mlkem


@dataclass(frozen=True)
class Convention:
    """All patterns are for lower case."""

    # Words for the family, and the scheme to assume where nothing says which.
    words: str
    usual: str
    # Words for each scheme.
    schemes: Mapping[str, str]
    # The macros that choose a scheme, with their value for each in turn.
    selectors: Mapping[str, Sequence[int]]
    # How an operation's symbol ends, best first. The operation's own name comes last.
    endings: Mapping[str, Sequence[str]]
    # Functions that end like an operation, and do something else.
    lookalikes: Mapping[str, str]
    # For these, the bare name is also that of a helper with other arguments.
    prefixes: Mapping[str, str]
    # Where code has this function, the operation's usual one is left over and never called.
    superseded_by: Mapping[str, str] = field(default_factory=dict)
    # Older code has functions of the same name that take fewer arguments than this.
    arities: Mapping[str, int] = field(default_factory=dict)


_KEYGEN, _ENCAPS = "(keypair|keygen)", "(enc|encaps|encapsulate)"
_DERANDOMISED = "_(derand|internal)"
_SHARED_ENDINGS = {
    "ntt": ["poly_ntt"],
    "invntt": ["poly_invntt(_tomont)?"],
    "keccak": ["keccakf1600_(state)?permute"],
    "keygen": [_KEYGEN + _DERANDOMISED, _KEYGEN],
}
_SHARED_LOOKALIKES = {"ntt": "vec|inv|sample", "invntt": "vec"}
_KEM_SIZES, _DSA_SIZES, _DILITHIUM_MODES = (512, 768, 1024), (44, 65, 87), (2, 3, 5)

_MLKEM = Convention(
    words="kem|kyber",
    usual=DEFAULT_SCHEME,
    schemes={f"ML-KEM-{size}": f"(kem|kyber)[-_]?{size}" for size in _KEM_SIZES},
    selectors={
        "MLK_CONFIG_PARAMETER_SET": _KEM_SIZES,
        **dict.fromkeys(("KYBER_K", "MLKEM_K"), tuple(p.k for p in mlkem.PARAMETERS.values())),
    },
    endings={
        **_SHARED_ENDINGS,
        "basemul": ["polyvec_(basemul|pointwise)_acc(_montgomery)?"],
        "frommsg": ["poly_frommsg"],
        "tomsg": ["poly_tomsg"],
        "gen_a": ["gen_matrix"],
        "noise": ["poly_getnoise_eta1"],
        "noise_eta2": ["poly_getnoise_eta2"],
        "indcpa_keygen": [f"indcpa_{_KEYGEN}{_DERANDOMISED}", f"indcpa_{_KEYGEN}"],
        "encaps": [_ENCAPS + _DERANDOMISED, _ENCAPS],
        "decaps": ["(dec|decaps|decapsulate)"],
    },
    lookalikes={
        **_SHARED_LOOKALIKES,
        **dict.fromkeys(("keygen", "encaps", "decaps"), "indcpa|pke|aes|sign"),
    },
    prefixes=dict.fromkeys(("basemul", "noise", "keccak"), "kem_"),
)

_DSA_KERNELS = {
    "pointwise": ["polyvecl_pointwise_acc(_montgomery)?"],
    "power2round": ["poly_power2round"],
    "decompose": ["poly_decompose"],
    "make_hint": ["poly_make_hint"],
    "use_hint": ["poly_use_hint"],
    "pack_z": ["polyz_pack"],
    "unpack_z": ["polyz_unpack"],
    "pack_w1": ["polyw1_pack"],
    "expand_a": ["polyvec_matrix_expand"],
    "expand_mask": ["polyvecl_uniform_gamma1"],
    "challenge": ["poly_challenge"],
}
_MLDSA = Convention(
    words="dsa|dilithium",
    usual="ML-DSA-65",
    schemes={
        f"ML-DSA-{size}": f"dsa[-_]?{size}|dilithium[-_]?{mode}"
        for size, mode in zip(_DSA_SIZES, _DILITHIUM_MODES, strict=True)
    },
    selectors={
        "DILITHIUM_MODE": _DILITHIUM_MODES,
        **dict.fromkeys(("MLD_CONFIG_PARAMETER_SET", "ML_DSA_MODE"), _DSA_SIZES),
        "MLDSA_K": tuple(p.k for p in mldsa.PARAMETERS.values()),
    },
    endings={
        **_SHARED_ENDINGS,
        **_DSA_KERNELS,
        # Not the _internal forms: they take other arguments, in another order.
        "sign": ["signature_ctx", "sign_with_ctx_str", "signature"],
        "verify": ["verify_ctx", "verify_with_ctx_str"],
    },
    # crypto_sign appends the message to the signature.
    lookalikes={**_SHARED_LOOKALIKES, "keygen": "indcpa|pke", "sign": "crypto_sign$"},
    prefixes=dict.fromkeys((*_DSA_KERNELS, "keccak"), "dsa_"),
    superseded_by={"expand_mask": "poly_uniform_gamma1_4x"},
    arities={"sign": 7, "verify": 7},
)

CONVENTIONS = (_MLKEM, _MLDSA)
