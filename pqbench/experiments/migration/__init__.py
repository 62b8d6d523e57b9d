"""What the experiments `classical`, `handshake` and `threads` share."""
