"""Asking the compiler which loops it vectorised, and why not the others."""
