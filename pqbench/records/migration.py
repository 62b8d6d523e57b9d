"""Names and limits that the stored experiments on migration share. See docs/migration.md."""

# Supplements: what the checks found, Callgrind's estimates, and (numbered) a process's threads.
SURVEY, ESTIMATES, TRIALS = "survey", "estimates", "trials"

# The variant of all that OpenSSL alone computes.
OPENSSL = "openssl"
HYBRID = "X25519MLKEM768"
KEM_CALLS = ("keygen", "encaps", "decaps")
MESSAGE_BYTES = 1024
# The messages of `signatures`, by what they add to the name of an operation.
SIGNED_BYTES = {"": 32, "_1mib": 1 << 20}
# For code with prepared keys: verifying with a key that is seen once, as by a TLS client.
VERIFY_FROM_BYTES = "verify_from_bytes"

# A call that takes longer gets a budget of time in each process; RSA's keygen a larger one.
SLOW_SECONDS, SLOW_BUDGET_SECONDS, ERRATIC_BUDGET_SECONDS = 1e-3, 0.1, 0.6

CLIENT_STEPS, SERVER_STEPS = ("client_hello", "client_finish"), ("server_respond", "server_accept")
CORE = "public_key_core"

MIXED = "mixed"
CORES, SIBLINGS, OVERSUBSCRIBED, UNPINNED = "cores", "siblings", "oversubscribed", "unpinned"
# A workload with a longer unit is not run on threads.
LONGEST_UNIT_SECONDS = 0.025
