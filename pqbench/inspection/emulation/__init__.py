"""Builds for 64-bit Arm, run under qemu and never timed. See docs/platforms.md."""
