"""The CPU time and the bytes of a simulated TLS 1.3 handshake, with and without ML-KEM."""

TITLE = "In a model of the handshake"
