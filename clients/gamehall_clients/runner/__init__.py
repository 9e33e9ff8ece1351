"""Builds and plays the programs of a hall's arenas. See docs/operating/runners.md."""
