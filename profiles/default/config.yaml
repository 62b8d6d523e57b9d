# Snakemake reads this by itself. The study's own settings are in ../../config.yaml.
# pqbench holds locks that end with the process, so a killed run resumes with the same command.
nolock: true
rerun-incomplete: true
scheduler: greedy
quiet: [rules, host, progress]
# In per cent. Measuring takes all of it.
resources: [machine=100]
