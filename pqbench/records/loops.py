"""The table of the `vectoriser` supplement. pqbench/experiments/README.md has each outcome."""

VECTORISED, PARTLY, BLOCK = "vectorised", "partly vectorised", "block vectorised"
UNROLLED, LIBRARY_CALL = "unrolled", "library call"
MISSED, OUTER = "not vectorised", "outer loop"

COLUMNS = {
    **dict.fromkeys(("scheme", "variant", "operation", "function", "file"), "str"),
    "line": "int",
    "outcome": "str",
    # The compiler's words: the vectors that it used, or its reason.
    "detail": "str",
    # Whether the build that reported has the very machine code that was timed.
    "same_code": "bool",
}
