"""Published figures that the experiments are set beside. The paper credits their sources."""

from pqbench.variants import AARCH64, X86_64

# Rodriguez Alvarez and Rodriguez Merino, table 4: Callgrind's instructions and estimated cycles.
# Their ECDH secrets are bare multiplications, the same on both sides: our `derive`.
CALLGRIND = {
    X86_64: {
        ("ML-KEM-768", "keygen"): (5_266_214, 7_436_290),
        ("ML-KEM-768", "encaps"): (152_513, 210_768),
        ("ML-KEM-768", "decaps"): (177_064, 236_680),
        ("P-384", "keygen"): (15_975_363, 21_324_169),
        ("P-384", "derive"): (11_658_237, 15_206_832),
        ("RSA-7680", "keygen"): (121_603_553_478, 152_140_101_115),
        ("RSA-7680", "encaps"): (4_229_026, 5_189_283),
        ("RSA-7680", "decaps"): (609_884_957, 764_034_547),
    },
    AARCH64: {
        ("ML-KEM-768", "keygen"): (5_082_726, 7_259_334),
        ("ML-KEM-768", "encaps"): (229_406, 288_168),
        ("ML-KEM-768", "decaps"): (268_713, 329_873),
        ("P-384", "keygen"): (14_259_264, 19_461_559),
        ("P-384", "derive"): (10_231_635, 13_645_218),
        ("RSA-7680", "keygen"): (21_637_354_719, 24_727_404_039),
        ("RSA-7680", "encaps"): (3_124_179, 3_669_568),
        ("RSA-7680", "decaps"): (459_230_402, 529_596_044),
    },
}
# Their table 3: bytes added to a message. That of P-384 leaves out the ephemeral key.
OVERHEADS = {"ML-KEM-768": 1121, "P-384": 30, "RSA-7680": 993}

# PQMagic, section 5.5: the speed of its post-quantum handshakes over two classical ones.
HANDSHAKES = {
    "P-256 + RSA-2048": {"ML-KEM-512": 4.77, "ML-KEM-768": 3.25, "ML-KEM-1024": 2.67},
    "P-256 + ECDSA-256": {"ML-KEM-512": 1.58, "ML-KEM-768": 1.07, "ML-KEM-1024": 0.88},
}

# The note on SMT, whose source is unknown, timed round-2 candidates on 4 cores with 8 CPUs. Each
# key is the start of the name of our KEM that is nearest to theirs.
# Its table V, on a Core i7-7800X: (keygen + decaps) / encaps, and decaps / encaps.
BALANCES = {
    "ML-KEM": ("kyber512", 1.7, 1.0),
    "FrodoKEM": ("frodokem640", 1.7, 1.0),
    "BIKE": ("bike3l1", 17.94, 17.24),
    "sntrup": ("sntrup4591761", 138.6, 2.1),
}
# By threads on a CPU. Its table II: the mean and worst slowdown of decaps. Its table III: the time
# that a core takes for a whole exchange, over that of one thread.
CROWDS = {
    "ML-KEM": ("NewHope", {1: (1.38, 1.67, 1.17), 2: (1.46, 1.69, 0.97)}),
    "FrodoKEM": ("FrodoKEM", {1: (1.41, 1.59, 0.86), 2: (1.92, 2.83, 0.86)}),
    "BIKE": ("BIKE", {1: (1.59, 1.67, 0.87), 2: (1.92, 2.77, 0.87)}),
}
