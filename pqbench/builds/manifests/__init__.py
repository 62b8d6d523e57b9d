"""Manifests, which describe anyone's implementation: reading them, and building what they name."""
