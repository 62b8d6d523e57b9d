"""What others' ML-KEM and Kyber call their functions and parameter sets, for `pqbench init`."""

from pqbench.schemes.family import Naming
from pqbench.schemes.mlkem import PARAMETERS

_SIZES = (512, 768, 1024)
_KS = tuple(p.k for p in PARAMETERS.values())
_KEYGEN, _ENCAPS = "(keypair|keygen)", "(enc|encaps|encapsulate)"
_DERANDOMISED = "_(derand|internal)"

NAMING = Naming(
    words="kem|kyber",
    folders=("ml-?_?kem", "kyber"),
    usual_folder="768",
    front_end=("kem", "kem_dec(aps)?"),
    schemes={f"ML-KEM-{size}": f"(kem|kyber)[-_]?{size}" for size in _SIZES},
    selectors={"MLK_CONFIG_PARAMETER_SET": _SIZES, "KYBER_K": _KS, "MLKEM_K": _KS},
    endings={
        "ntt": ["poly_ntt"],
        "invntt": ["poly_invntt(_tomont)?"],
        "basemul": ["polyvec_(basemul|pointwise)_acc(_montgomery)?"],
        "frommsg": ["poly_frommsg"],
        "tomsg": ["poly_tomsg"],
        "gen_a": ["gen_matrix"],
        "noise": ["poly_getnoise_eta1"],
        "noise_eta2": ["poly_getnoise_eta2"],
        "keccak": ["keccakf1600_(state)?permute"],
        "indcpa_keygen": [f"indcpa_{_KEYGEN}{_DERANDOMISED}", f"indcpa_{_KEYGEN}"],
        "keygen": [_KEYGEN + _DERANDOMISED, _KEYGEN],
        "encaps": [_ENCAPS + _DERANDOMISED, _ENCAPS],
        "decaps": ["(dec|decaps|decapsulate)"],
    },
    lookalikes={
        "ntt": "vec|inv|sample",
        "invntt": "vec",
        **dict.fromkeys(("keygen", "encaps", "decaps"), "indcpa|pke|aes|sign"),
    },
    prefixes=dict.fromkeys(("basemul", "noise", "keccak"), "kem_"),
    own_names="kyber|ml.?kem",
    if_unnamed={
        "decaps": "The sources name neither ML-KEM nor Kyber. If they are another KEM, rename the "
        "scheme and add `sizes: {public_key: N, secret_key: N, ciphertext: N, shared_secret: N}` "
        "to it."
    },
)
