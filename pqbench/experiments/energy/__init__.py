"""The energy experiment."""
