"""A supplement: the energy of whole calls, from RAPL."""
