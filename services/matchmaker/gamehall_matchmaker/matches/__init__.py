"""Matches: tournaments in which runners play pairs of games, to tell which program is stronger."""
