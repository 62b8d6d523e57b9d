"""ML-DSA (FIPS 204): its parameter sets, its measured operations, and others' names for them."""

from dataclasses import dataclass

from pqbench.schemes.family import (
    KECCAK,
    KECCAK_BATCH,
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

Q = 8380417
LONGEST_CONTEXT = 255


@dataclass(frozen=True)
class Parameters:
    """FIPS 204, table 1. `ell` is its l."""

    k: int
    ell: int
    eta: int
    tau: int
    gamma1: int
    gamma2: int
    omega: int
    c_tilde_bytes: int

    @property
    def beta(self) -> int:
        return self.tau * self.eta

    @property
    def high_values(self) -> int:
        """How many values the high bits of w can take."""
        return (Q - 1) // (2 * self.gamma2)

    @property
    def eta_bits(self) -> int:
        return (2 * self.eta).bit_length()

    @property
    def z_bits(self) -> int:
        return self.gamma1.bit_length()

    @property
    def w1_bits(self) -> int:
        return (self.high_values - 1).bit_length()

    @property
    def pk_bytes(self) -> int:
        return 32 + 320 * self.k

    @property
    def sk_bytes(self) -> int:
        return 128 + 32 * ((self.k + self.ell) * self.eta_bits + 13 * self.k)

    @property
    def signature_bytes(self) -> int:
        return self.c_tilde_bytes + 32 * self.ell * self.z_bits + self.omega + self.k

    @property
    def tr_blocks(self) -> int:
        """The permutations of H(pk)."""
        return self.pk_bytes // SHAKE256_RATE + 1

    @property
    def commitment_blocks(self) -> int:
        """The permutations of H(mu || w1)."""
        return (64 + 32 * self.k * self.w1_bits) // SHAKE256_RATE + 1


PARAMETERS = {
    "ML-DSA-44": Parameters(4, 4, 2, 39, 2**17, (Q - 1) // 88, 80, 32),
    "ML-DSA-65": Parameters(6, 5, 4, 49, 2**19, (Q - 1) // 32, 55, 48),
    "ML-DSA-87": Parameters(8, 7, 2, 60, 2**19, (Q - 1) // 32, 75, 64),
}

_OPERATIONS = (
    Operation("ntt", "arithmetic", "number-theoretic transform", parameter_free=True),
    Operation("invntt", "arithmetic", "inverse transform", parameter_free=True),
    Operation("pointwise", "arithmetic", "l products in the NTT domain, accumulated"),
    Operation("power2round", "coding", "split t into t1 and t0", parameter_free=True),
    Operation("decompose", "coding", "split w into high and low bits"),
    Operation("make_hint", "coding", "the hints of one polynomial"),
    Operation("use_hint", "coding", "high bits, corrected by hints"),
    Operation("pack_z", "coding", "pack one polynomial of z"),
    Operation("unpack_z", "coding", "unpack one polynomial of z"),
    Operation("pack_w1", "coding", "pack one polynomial of w1"),
    Operation("expand_a", "sampling", "expand the matrix from its seed"),
    Operation("expand_s", "sampling", "expand the secrets s1 and s2"),
    Operation("expand_mask", "sampling", "expand the mask of one attempt"),
    Operation("challenge", "sampling", "expand the challenge from its hash"),
    KECCAK,
    KECCAK_BATCH,
    Operation("keygen", "whole", "key generation"),
    Operation("sign", "whole", "signing", centre="mean", stratum="attempts", takes_message=True),
    Operation("verify", "whole", "verification", takes_message=True),
    # Its samples get no stratum: the model is slow, and `sign` shows what an attempt costs.
    Operation(
        "sign_prepared",
        "prepared",
        "signing, with a prepared key",
        centre="mean",
        preparation=Preparation("sign", argument=6),
        takes_message=True,
    ),
    Operation(
        "verify_prepared",
        "prepared",
        "verification, with a prepared key",
        preparation=Preparation("verify", argument=6),
        takes_message=True,
    ),
)


def _parts(p: Parameters) -> dict[str, dict[str, int]]:
    """How often each whole call does each part. For signing, that depends on the message."""
    rows = {"expand_a": 1, "pointwise": p.k, "invntt": p.k}
    return {
        "keygen": rows
        | {"expand_s": 1, "ntt": p.ell, "power2round": p.k, "keccak": 1 + p.tr_blocks},
        "verify": rows
        | {"unpack_z": p.ell, "challenge": 1, "ntt": p.ell + 1 + p.k, "use_hint": p.k}
        | {"pack_w1": p.k, "keccak": p.tr_blocks + 1 + p.commitment_blocks},
    }


def _hashing(p: Parameters) -> dict[str, Hashing]:
    """The permutations, with five blocks a matrix entry, two a secret, and a short message."""
    entry = 5
    matrix, verify = entry * p.k * p.ell, p.tr_blocks + 1 + p.commitment_blocks
    return {
        "keygen": Hashing(1 + entry + p.tr_blocks, 1 + matrix + 2 * (p.k + p.ell) + p.tr_blocks),
        "verify": Hashing(verify, verify + 1 + matrix),
    }


def _scheme(name: str, p: Parameters) -> Scheme:
    operations = {operation.name: operation for operation in _OPERATIONS}
    return Scheme(name, "mldsa", {"MLDSA_K": p.k}, operations, _parts(p), _hashing(p))


# What others' ML-DSA and Dilithium call their functions and parameter sets, for `pqbench init`.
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
_NAMING = Naming(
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

FAMILY = Family(
    name="mldsa",
    title="ML-DSA",
    schemes=tuple(_scheme(name, p) for name, p in PARAMETERS.items()),
    backends=("portable", "avx2", "avx512", "neon"),
    workload=Lazy(f"{__name__}.checks:MlDsaWorkload"),
    secrets=Lazy(f"{__name__}.secrets:secret_calls"),
    digest=Lazy(f"{__name__}.checks:digest_answers"),
    naming=_NAMING,
    ntt_domain=NttDomain(
        Q, "ntt", readers=("invntt", "pointwise"), writers=("ntt", "pointwise", "expand_a")
    ),
    untimed=("sign_internal", "verify_internal"),
)
