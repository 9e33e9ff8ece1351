"""The game interface, and the rules of each built-in game."""
