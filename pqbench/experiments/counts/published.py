"""The reductions in counts that PQMagic's authors published for their AVX-512 code.

Y. He, X. Hao, J. Li and Y. Yu, "PQMagic: Towards Secure and Efficient Post Quantum Cryptography
Implementations", section 5.2. They built each baseline with -O3 -march=native.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Reductions:
    scheme: str
    baseline: str
    # In percent, for each of the scheme's CALLS.
    instructions: tuple[float, float, float]
    memory_operands: tuple[float, float, float]


CALLS = {"ML-KEM-1024": ("keygen", "encaps", "decaps"), "ML-DSA-87": ("keygen", "sign", "verify")}
# The peers that stand in for each baseline, the closest first. PQClean adapts pq-crystals' code.
STAND_INS = {
    "pq-crystals AVX2": ("pqclean-avx2-native", "pqclean-avx2"),
    "liboqs": ("liboqs-native", "liboqs"),
    "pq-crystals portable": ("pqclean-clean-native", "pqclean-clean"),
}
REDUCTIONS = (
    Reductions("ML-KEM-1024", "pq-crystals AVX2", (45.1, 41.5, 15.9), (44.5, 40.7, 9.8)),
    Reductions("ML-KEM-1024", "liboqs", (47.1, 43.6, 24.6), (60.1, 56.9, 32.3)),
    Reductions("ML-KEM-1024", "pq-crystals portable", (91.2, 91.4, 88.1), (94.6, 94.7, 92.2)),
    Reductions("ML-DSA-87", "pq-crystals AVX2", (44.2, 42.6, 40.2), (61.6, 51.2, 64.5)),
    Reductions("ML-DSA-87", "liboqs", (44.4, 41.3, 36.5), (50.8, 38.2, 50.9)),
    Reductions("ML-DSA-87", "pq-crystals portable", (88.5, 91.9, 87.9), (90.0, 92.7, 91.3)),
)
