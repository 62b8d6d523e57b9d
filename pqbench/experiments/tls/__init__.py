"""The CPU time and the bytes of real TLS 1.3 handshakes, by the libssl of the user's OpenSSL."""

TITLE = "In real TLS handshakes"
