"""The built-in players, in a module for each game. Each is also a house player."""
