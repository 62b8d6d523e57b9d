"""The study experiment."""
