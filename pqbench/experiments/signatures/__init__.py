"""The time and the bytes of ML-DSA, beside classical and other post-quantum signature schemes."""

TITLE = "Signatures"
