"""A supplement: which loops the compiler vectorised."""
