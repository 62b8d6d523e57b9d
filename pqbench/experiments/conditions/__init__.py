"""A supplement: the same operations with cold caches, or with inputs that vary."""
