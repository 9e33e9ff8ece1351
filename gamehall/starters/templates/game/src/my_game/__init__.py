"""A game for Gamehall."""
