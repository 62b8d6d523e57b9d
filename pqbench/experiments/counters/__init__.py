"""A supplement: the CPU's performance counters for each operation."""
