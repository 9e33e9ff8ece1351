"""Builds and plays the programs of a hall's arenas and matches. See docs/operating/runners.md."""
