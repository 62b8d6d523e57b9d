"""How ML-KEM's throughput grows with the number of threads."""

TITLE = "On many threads"
