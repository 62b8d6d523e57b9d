"""Reading saved timings: ours, tables, and other tools' files. docs/compare.md is the manual.

A new format of labelled lines is an entry in lines.py. Any other is a module here, and an entry in
formats.py.
"""
