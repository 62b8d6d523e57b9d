"""The experiments on what a migration costs: `classical`, `handshake` and `threads`."""
