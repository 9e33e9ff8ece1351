"""Benchmarks of a real hall. They need Linux and a C compiler; docs/internals/performance.md has the method."""
