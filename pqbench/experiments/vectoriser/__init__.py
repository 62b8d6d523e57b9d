"""The vectoriser experiment."""
