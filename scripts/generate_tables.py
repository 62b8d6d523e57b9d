"""Writes the generated files under csrc/ from their definitions. It takes no arguments."""

from pathlib import Path

from tables import mldsa, neon
from tables.avx2 import avx2_twiddles
from tables.avx512 import avx512_tables
from tables.compaction import compaction_table
from tables.keccak import keccak_constants
from tables.keccak_arm_hybrid import hybrid_macros
from tables.keccak_arm_scalar import scalar_macros
from tables.keccak_arm_vector import vector_macros
from tables.keccak_rounds import avx2_round, avx512_round
from tables.mlkem import portable_zetas

CSRC = Path(__file__).resolve().parent.parent / "csrc"
BANNER = "/* Written by scripts/generate_tables.py; edit that instead. */\n/* clang-format off */\n"


def tables() -> dict[Path, str]:
    """The text of each generated file."""
    texts = {
        "fips202/round_constants.c": keccak_constants(),
        "backend/portable/mlkem/zetas.h": portable_zetas(),
        "backend/avx2/fips202/round.inc": avx2_round(),
        "backend/avx2/mlkem/twiddles.c": avx2_twiddles(),
        "backend/compaction_table.h": compaction_table(),
        "backend/avx512/fips202/round.inc": avx512_round(),
        "backend/avx512/mlkem/tables.c": avx512_tables(),
        "backend/portable/mldsa/zetas.h": mldsa.portable_zetas(),
        "backend/avx2/mldsa/tables.c": mldsa.avx2_tables(),
        "backend/avx512/mldsa/tables.c": mldsa.avx512_tables(),
        "backend/neon/fips202/round_scalar.inc": scalar_macros(),
        "backend/neon/fips202/round_vector.inc": vector_macros(),
        "backend/neon/fips202/round_hybrid.inc": hybrid_macros(),
        "backend/neon/mlkem/twiddles.c": neon.mlkem_twiddles(),
        "backend/neon/mldsa/twiddles.c": neon.mldsa_twiddles(),
    }
    return {CSRC / name: BANNER + text for name, text in texts.items()}


if __name__ == "__main__":
    for path, text in tables().items():
        path.write_text(text, encoding="utf-8")
