"""What others' ML-DSA and Dilithium call their functions and parameter sets, for `pqbench init`."""

from pqbench.schemes.family import Naming
from pqbench.schemes.mldsa import PARAMETERS

_SIZES, _DILITHIUM_MODES = (44, 65, 87), (2, 3, 5)
_KERNELS = {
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
    "keccak": ["keccakf1600_(state)?permute"],
}

NAMING = Naming(
    words="dsa|dilithium",
    folders=("ml-?_?dsa", "dilithium"),
    usual_folder="65|dilithium3",
    front_end=("sign", "sign_verify(_ctx)?"),
    schemes={
        f"ML-DSA-{size}": f"dsa[-_]?{size}|dilithium[-_]?{mode}"
        for size, mode in zip(_SIZES, _DILITHIUM_MODES, strict=True)
    },
    selectors={
        "DILITHIUM_MODE": _DILITHIUM_MODES,
        "MLD_CONFIG_PARAMETER_SET": _SIZES,
        "ML_DSA_MODE": _SIZES,
        "MLDSA_K": tuple(p.k for p in PARAMETERS.values()),
    },
    endings={
        "ntt": ["poly_ntt"],
        "invntt": ["poly_invntt(_tomont)?"],
        **_KERNELS,
        "keygen": ["(keypair|keygen)_(derand|internal)", "(keypair|keygen)"],
        # Not the _internal forms: they take other arguments, in another order.
        "sign": ["signature_ctx", "sign_with_ctx_str", "signature"],
        "verify": ["verify_ctx", "verify_with_ctx_str"],
    },
    lookalikes={
        "ntt": "vec|inv|sample",
        "invntt": "vec",
        "keygen": "indcpa|pke",
        # It appends the message to the signature.
        "sign": "crypto_sign$",
    },
    prefixes=dict.fromkeys(_KERNELS, "dsa_"),
    superseded_by={"expand_mask": "poly_uniform_gamma1_4x"},
    arities={"sign": 7, "verify": 7},
    older_code="Round-3 Dilithium and the FIPS 204 draft take no context.",
)
