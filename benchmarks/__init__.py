"""The benchmarks that are written in Python. `scripts/benchmark` runs them."""
