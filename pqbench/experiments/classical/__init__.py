"""The classical experiment."""
