"""Prints the digests of the models' answers to the sweep, and fails unless they are as stored.

After a change to the sweep's inputs, copy them into each family's sweep.py. It is several times
faster with OPENBLAS_NUM_THREADS=1.
"""

import sys

from pqbench.schemes.mldsa import sweep as mldsa
from pqbench.schemes.mlkem import sweep as mlkem


def main() -> int:
    found = {scheme: mlkem.MlKemSweep(scheme).model_digests() for scheme in mlkem.DIGESTS}
    found |= {scheme: mldsa.MlDsaSweep(scheme).model_digests() for scheme in mldsa.DIGESTS}
    for scheme, digests in found.items():
        print(f"{scheme!r}: {digests},")
    return int(found != mlkem.DIGESTS | mldsa.DIGESTS)


if __name__ == "__main__":
    sys.exit(main())
