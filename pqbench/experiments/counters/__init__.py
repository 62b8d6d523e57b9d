"""The counters experiment."""
