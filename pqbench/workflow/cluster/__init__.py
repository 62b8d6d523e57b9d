"""`pqbench cluster`: the study on each kind of node of a Slurm cluster."""
