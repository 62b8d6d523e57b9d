"""ML-KEM timed beside the RSA and elliptic-curve key exchanges that it replaces."""

TITLE = "Beside RSA and ECC"
