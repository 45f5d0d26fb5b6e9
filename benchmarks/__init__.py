"""Measures Clew against its targets: `python -m benchmarks --help`."""
