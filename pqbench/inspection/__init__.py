"""What a library executes: counts, constant time, vectorised loops, and Arm's code under qemu."""
