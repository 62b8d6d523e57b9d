"""What the experiments on migration share."""
