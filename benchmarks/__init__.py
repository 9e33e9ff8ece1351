"""Benchmarks of a real hall. They need Linux and a C compiler; docs/performance.md has the method."""
