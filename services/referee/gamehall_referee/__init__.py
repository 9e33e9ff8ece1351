"""The referee: live games, their legality and their clocks."""
