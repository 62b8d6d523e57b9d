"""The tables: each function takes the results and returns a Table."""
