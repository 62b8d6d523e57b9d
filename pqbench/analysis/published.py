"""The figures of the study that pqbench reproduces.

"Where Does SIMD Help Post-Quantum Cryptography? A Micro-Architectural Study of ML-KEM on x86 AVX2",
2026, https://levineuwirth.org/essays/where-does-simd-help-post-quantum-cryptography/. It timed
pq-crystals/kyber, built by GCC 13.3, on a Xeon Platinum 8268. Its `refo0`, `refnv`, `ref` and
`avx2` are our `o0`, `o3-novec`, `o3` and `avx2`.
"""

SCHEMES = ("ML-KEM-512", "ML-KEM-768", "ML-KEM-1024")

# `ref` over `avx2`, for each of SCHEMES, under our names for the operations.
SPEEDUPS = {
    "invntt": (56.3, 52.2, 50.5),
    "basemul": (52.0, 47.6, 41.6),
    "frommsg": (45.6, 49.2, 55.4),
    "ntt": (35.5, 39.4, 34.6),
    "indcpa_dec": (35.1, 35.0, 31.1),
    "indcpa_enc": (10.0, 9.4, 9.4),
    "indcpa_keygen": (8.3, 7.6, 8.1),
    "gen_a": (4.7, 3.8, 4.8),
    "noise": (1.4, 1.4, 1.2),
    "keygen": (5.35, 5.52, 5.93),
    "encaps": (5.98, 6.16, 6.37),
    "decaps": (7.13, 7.08, 6.92),
}
WHOLE_CALLS = ("keygen", "encaps", "decaps")
# The rows of its table of speedups, to which its δ, p and intervals refer.
TABLE = tuple(operation for operation in SPEEDUPS if operation not in WHOLE_CALLS)
# What the study calls arithmetic.
ARITHMETIC = ("ntt", "invntt", "basemul", "frommsg")

OPTIMISER = (2.7, 4.1)
AUTO_VECTORISATION = (0.89, 1.15)
LOWEST_DELTA = 0.999
LOG10_P = -300
# How far a per-polynomial speedup strays, either way, between parameter sets.
PARAMETER_VARIATION = 0.10
NTT_SPREAD = max(SPEEDUPS["ntt"]) / min(SPEEDUPS["ntt"]) - 1


def speedup_range(*operations: str) -> tuple[float, float]:
    figures = [figure for operation in operations for figure in SPEEDUPS[operation]]
    return min(figures), max(figures)
