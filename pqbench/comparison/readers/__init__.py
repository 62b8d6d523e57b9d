"""Reading saved timings: ours, tables, and other tools' files. docs/compare.md is the manual.

A new format is a module here, and an entry in formats.py.
"""
