"""The handshake experiment."""
