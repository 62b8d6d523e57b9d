"""The conditions experiment."""
