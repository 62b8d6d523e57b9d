"""The main study: every operation of every variant, timed in turn."""
