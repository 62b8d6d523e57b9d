"""What the Keccak lanes do during one encapsulation, as the real schedule runs it."""
