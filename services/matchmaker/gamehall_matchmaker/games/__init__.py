"""The kinds of game that the hall hosts, and the games that are being played."""
