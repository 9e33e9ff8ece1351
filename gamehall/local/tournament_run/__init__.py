"""Runs a roster's programs through one tournament, in a hall of its own. See docs/competitions/run-a-competition.md."""
