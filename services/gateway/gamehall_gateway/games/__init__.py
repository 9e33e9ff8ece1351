"""The games that this gateway's clients play or watch."""
