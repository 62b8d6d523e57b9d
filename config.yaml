# The study's settings; docs/configuration.md has them all. `--config KEY=VALUE` overrides one.
profile: paper
# schemes: [ML-KEM-768]
# variants: [o3, lto, avx2]
# operations: [ntt, keygen, encaps, decaps]
# experiments: none
# compiler: clang
# pgf: true
