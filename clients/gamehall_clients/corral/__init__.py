"""Corral from the player's side: strategies, the client's half of the protocol, and the `clnt` program."""
