"""A match: a tournament that tests programs against each other in pairs of games, which runners play."""
