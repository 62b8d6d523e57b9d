"""The counts experiment."""
