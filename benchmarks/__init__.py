"""Timings beside their peers. Run `python -m benchmarks [NAME…]`; docs/performance.md has the method."""
