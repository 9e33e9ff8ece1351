"""Arenas: their entrants and versions, and the work that their ladders and finals give the runners."""
