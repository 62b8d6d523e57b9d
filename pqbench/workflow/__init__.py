"""What Snakemake runs: the study's stages, on this machine or through Slurm."""
