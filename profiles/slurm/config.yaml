# How `pqbench cluster` drives Snakemake's Slurm plugin. Your own settings go in cluster.yaml.
executor: slurm
jobs: 1
nolock: true
scheduler: greedy
# Without software-deployment, a node runs its own `python`: it may be of another architecture.
shared-fs-usage: [persistence, input-output, sources, source-cache, storage-local-copies]
# The default, sacct, never answers on a cluster without accounting.
slurm-status-command: squeue
slurm-init-seconds-before-status-checks: 10
# A pre-empted job goes back into the queue, and its study resumes.
slurm-requeue: true
slurm-keep-successful-logs: true
slurm-pass-command-as-script: true
