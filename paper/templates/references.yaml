# Listed in the order of first citation; an entry that a run's paper does not cite is left out.
study:
  authors: L. Neuwirth
  title: >-
    Where Does SIMD Help Post-Quantum Cryptography? A Micro-Architectural Study of ML-KEM on x86
    AVX2
  source: Published on the author’s website, 2026
  url: https://levineuwirth.org/essays/where-does-simd-help-post-quantum-cryptography/
fips203:
  authors: National Institute of Standards and Technology
  title: Module-Lattice-Based Key-Encapsulation Mechanism Standard
  source: FIPS 203, 2024
  url: https://doi.org/10.6028/NIST.FIPS.203
fips204:
  authors: National Institute of Standards and Technology
  title: Module-Lattice-Based Digital Signature Standard
  source: FIPS 204, 2024
  url: https://doi.org/10.6028/NIST.FIPS.204
fips202:
  authors: National Institute of Standards and Technology
  title: "SHA-3 Standard: Permutation-Based Hash and Extendable-Output Functions"
  source: FIPS 202, 2015
kyber-specification:
  authors: >-
    R. Avanzi, J. Bos, L. Ducas, E. Kiltz, T. Lepoint, V. Lyubashevsky, J. M. Schanck, P. Schwabe,
    G. Seiler and D. Stehlé
  title: "CRYSTALS-Kyber: Algorithm Specifications and Supporting Documentation"
  source: Version 3.01, 2021
dilithium-specification:
  authors: S. Bai, L. Ducas, E. Kiltz, T. Lepoint, V. Lyubashevsky, P. Schwabe, G. Seiler and D. Stehlé
  title: "CRYSTALS-Dilithium: Algorithm Specifications and Supporting Documentation"
  source: Round 3 of NIST’s post-quantum standardisation
hybrid-keccak:
  authors: H. Becker and M. J. Kannwischer
  title: Hybrid scalar/vector implementations of Keccak and SPHINCS+ on AArch64
  source: Cryptology ePrint Archive, 2022/1243
lei:
  authors: D. Lei, D. He, C. Peng, M. Luo, Z. Liu and X. Huang
  title: Faster Implementation of Ideal Lattice-Based Cryptography Using AVX512
  source: ACM Transactions on Embedded Computing Systems 22(5), 2023
supercop:
  authors: D. J. Bernstein and T. Lange (editors)
  title: "eBACS: ECRYPT Benchmarking of Cryptographic Systems"
  url: https://bench.cr.yp.to
holm:
  authors: S. Holm
  title: A Simple Sequentially Rejective Multiple Test Procedure
  source: Scandinavian Journal of Statistics 6(2), 1979
cliff:
  authors: N. Cliff
  title: "Dominance Statistics: Ordinal Analyses to Answer Ordinal Questions"
  source: Psychological Bulletin 114(3), 1993
kyber:
  authors: The pq-crystals project
  title: "Kyber: reference and AVX2 implementations"
  url: https://github.com/pq-crystals/kyber
pqclean:
  authors: The PQClean project
  title: PQClean
  url: https://github.com/PQClean/PQClean
mlkem-native:
  authors: The PQ Code Package project
  title: mlkem-native
  url: https://github.com/pq-code-package/mlkem-native
seiler:
  authors: G. Seiler
  title: Faster AVX2 optimized NTT multiplication for Ring-LWE lattice cryptography
  source: Cryptology ePrint Archive, 2018
longa-naehrig:
  authors: P. Longa and M. Naehrig
  title: Speeding up the Number Theoretic Transform for Faster Ideal Lattice-Based Cryptography
  source: CANS 2016, LNCS 10052
  url: https://doi.org/10.1007/978-3-319-48965-0_8
pqmagic:
  authors: Y. He, X. Hao, J. Li and Y. Yu
  title: "PQMagic: Towards Secure and Efficient Post Quantum Cryptography Implementations"
kyber-rsa-ecc:
  authors: N. Rodriguez Alvarez and F. Rodriguez Merino
  title: >-
    Performance and Storage Analysis of CRYSTALS-Kyber (ML-KEM) as a Post-Quantum Replacement for
    RSA and ECC
mytkowicz:
  authors: T. Mytkowicz, A. Diwan, M. Hauswirth and P. F. Sweeney
  title: Producing Wrong Data Without Doing Anything Obviously Wrong!
  source: ASPLOS 2009
  url: https://doi.org/10.1145/1508244.1508275
stabilizer:
  authors: C. Curtsinger and E. D. Berger
  title: "Stabilizer: Statistically Sound Performance Evaluation"
  source: ASPLOS 2013
kalibera-jones:
  authors: T. Kalibera and R. E. Jones
  title: Rigorous Benchmarking in Reasonable Time
  source: ISMM 2013
  url: https://doi.org/10.1145/2464157.2464160
