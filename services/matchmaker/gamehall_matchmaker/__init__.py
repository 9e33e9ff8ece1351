"""The matchmaker: the roster, pairing, and the directory of games."""
