"""Comparing two sets of timings, ours or other tools', with a regression gate."""
