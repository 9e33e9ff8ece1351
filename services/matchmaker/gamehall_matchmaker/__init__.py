"""The matchmaker: the nodes, the players, pairing, the directory of games, tournaments and the record."""
