"""ML-KEM (FIPS 203): its parameter sets, its measured operations, and others' names for them."""

from dataclasses import dataclass

from pqbench.schemes.family import (
    KECCAK,
    KECCAK_BATCH,
    SHA3_256_RATE,
    SHAKE256_RATE,
    Family,
    Hashing,
    Lazy,
    Naming,
    NttDomain,
    Operation,
    Preparation,
    Scheme,
)

Q = 3329


@dataclass(frozen=True)
class Parameters:
    """FIPS 203, tables 2 and 3."""

    k: int
    eta1: int
    du: int
    dv: int
    eta2: int = 2

    @property
    def ek_bytes(self) -> int:
        return 384 * self.k + 32

    @property
    def dk_bytes(self) -> int:
        return 768 * self.k + 96

    @property
    def ciphertext_bytes(self) -> int:
        return 32 * (self.du * self.k + self.dv)

    @property
    def h_blocks(self) -> int:
        """The permutations of H(ek)."""
        return self.ek_bytes // SHA3_256_RATE + 1

    @property
    def j_blocks(self) -> int:
        """The permutations of J(z || c)."""
        return (32 + self.ciphertext_bytes) // SHAKE256_RATE + 1


PARAMETERS = {
    "ML-KEM-512": Parameters(k=2, eta1=3, du=10, dv=4),
    "ML-KEM-768": Parameters(k=3, eta1=2, du=10, dv=4),
    "ML-KEM-1024": Parameters(k=4, eta1=2, du=11, dv=5),
}

_OPERATIONS = (
    Operation("ntt", "arithmetic", "number-theoretic transform", parameter_free=True),
    Operation("invntt", "arithmetic", "inverse transform", parameter_free=True),
    Operation("basemul", "arithmetic", "k products in the NTT domain, accumulated"),
    Operation("frommsg", "coding", "message to polynomial", parameter_free=True),
    Operation("tomsg", "coding", "polynomial to message", parameter_free=True),
    Operation("poly_compress", "coding", "compress and pack one polynomial"),
    Operation("poly_decompress", "coding", "unpack and decompress one polynomial"),
    Operation("polyvec_compress", "coding", "compress and pack k polynomials"),
    Operation("polyvec_decompress", "coding", "unpack and decompress k polynomials"),
    Operation("gen_a", "sampling", "expand the matrix from its seed"),
    Operation("noise", "sampling", "one noise polynomial, with eta1"),
    Operation("noise_eta2", "sampling", "one noise polynomial, with eta2", parameter_free=True),
    Operation("noise_batch", "sampling", "all the noise of one encryption"),
    Operation("noise_keygen", "sampling", "all the noise of one key generation"),
    KECCAK,
    KECCAK_BATCH,
    Operation("indcpa_keygen", "inner", "K-PKE key generation"),
    Operation("indcpa_enc", "inner", "K-PKE encryption"),
    Operation("indcpa_dec", "inner", "K-PKE decryption"),
    Operation("keygen", "whole", "key generation"),
    Operation("encaps", "whole", "encapsulation"),
    Operation("decaps", "whole", "decapsulation"),
    Operation(
        "encaps_checked", "whole", "encapsulation, with the key check", checked_form_of="encaps"
    ),
    Operation(
        "decaps_checked", "whole", "decapsulation, with the key check", checked_form_of="decaps"
    ),
    Operation(
        "encaps_prepared",
        "prepared",
        "encapsulation, with a prepared key",
        preparation=Preparation("encaps", argument=2),
    ),
    Operation(
        "decaps_prepared",
        "prepared",
        "decapsulation, with a prepared key",
        preparation=Preparation("decaps", argument=2),
    ),
)


def _parts(p: Parameters) -> dict[str, dict[str, int]]:
    """How often each whole call does each part. `keccak` counts G, H and J, not the samplers."""
    encrypt = {
        "gen_a": 1,
        "noise_batch": 1,
        "ntt": p.k,
        "basemul": p.k + 1,
        "invntt": p.k + 1,
        "frommsg": 1,
        "polyvec_compress": 1,
        "poly_compress": 1,
    }
    decrypt = {
        "polyvec_decompress": 1,
        "poly_decompress": 1,
        "ntt": p.k,
        "basemul": 1,
        "invntt": 1,
        "tomsg": 1,
    }
    both = {name: encrypt.get(name, 0) + decrypt.get(name, 0) for name in encrypt | decrypt}
    key_pair = {"gen_a": 1, "noise_keygen": 1, "ntt": 2 * p.k, "basemul": p.k}
    return {
        "keygen": key_pair | {"keccak": 1 + p.h_blocks},
        "encaps": encrypt | {"keccak": 1 + p.h_blocks},
        "decaps": both | {"keccak": 1 + p.j_blocks},
    }


def _hashing(p: Parameters) -> dict[str, Hashing]:
    """The chain of keygen is G, the first row of the matrix, H; that of encaps is H, G, noise."""
    entry, noise = 3, 64 * p.eta1 // SHAKE256_RATE + 1
    g_and_matrix = 1 + entry * p.k * p.k
    encrypt = g_and_matrix + noise * p.k + p.k + 1
    encaps = Hashing(p.h_blocks + 1 + noise, encrypt + p.h_blocks)
    return {
        "keygen": Hashing(1 + entry + p.h_blocks, g_and_matrix + noise * 2 * p.k + p.h_blocks),
        "encaps": encaps,
        "decaps": Hashing(p.j_blocks, encrypt + p.j_blocks),
        "encaps_checked": encaps,
        "decaps_checked": Hashing(max(p.j_blocks, p.h_blocks), encrypt + p.j_blocks + p.h_blocks),
    }


def _scheme(name: str, p: Parameters) -> Scheme:
    operations = {operation.name: operation for operation in _OPERATIONS}
    return Scheme(name, "mlkem", {"MLKEM_K": p.k}, operations, _parts(p), _hashing(p))


# What others' ML-KEM and Kyber call their functions and parameter sets, for `pqbench init`.
_SIZES = (512, 768, 1024)
_KS = tuple(p.k for p in PARAMETERS.values())
_KEYGEN, _ENCAPS = "(keypair|keygen)", "(enc|encaps|encapsulate)"
_DERANDOMISED = "_(derand|internal)"
_NAMING = Naming(
    words="kem|kyber",
    folders=("ml-?_?kem", "kyber"),
    usual_folder="768",
    front_end=("kem", "kem_dec(aps)?"),
    schemes={f"ML-KEM-{size}": f"(kem|kyber)[-_]?{size}" for size in _SIZES},
    selectors={"MLK_CONFIG_PARAMETER_SET": _SIZES, "KYBER_K": _KS, "MLKEM_K": _KS},
    avx2_switches=("MLK_CONFIG_USE_NATIVE_BACKEND_ARITH", "MLK_CONFIG_USE_NATIVE_BACKEND_FIPS202"),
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

FAMILY = Family(
    name="mlkem",
    title="ML-KEM",
    schemes=tuple(_scheme(name, p) for name, p in PARAMETERS.items()),
    backends=("portable", "avx2", "avx512", "neon"),
    workload=Lazy(f"{__name__}.checks:MlKemWorkload"),
    secrets=Lazy(f"{__name__}.secrets:secret_calls"),
    digest=Lazy(f"{__name__}.checks:digest_answers"),
    naming=_NAMING,
    ntt_domain=NttDomain(
        Q, "ntt", readers=("invntt", "basemul"), writers=("ntt", "basemul", "gen_a")
    ),
)
