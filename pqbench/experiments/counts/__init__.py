"""A supplement: exact instruction counts, and simulated cache misses."""
