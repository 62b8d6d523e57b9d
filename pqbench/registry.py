"""The names of all families and experiments. Each is a folder: see docs/development.md."""

# Folders of schemes/.
FAMILIES = (
    "mlkem",
    "mldsa",
)

# The rest are folders of experiments/. This one is the main study, whose run is data/<run>/.
STUDY = "study"
# Each of these adds a table to the study's run, after its samples and in this order.
SUPPLEMENTS = (
    "conditions",
    "counters",
    "energy",
    "counts",
    "vectoriser",
    "timeline",
)
# Each of these is a target of the workflow, with a run of its own in data/<run>/<name>/.
STANDALONE = (
    "classical",
    "handshake",
    "threads",
    "tls",
    "signatures",
)
# Of those, the ones that no profile includes.
ON_REQUEST = ("tls", "signatures")
