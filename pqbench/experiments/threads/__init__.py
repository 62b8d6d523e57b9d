"""The threads experiment."""
