"""The files of a new game, and how `new-game` and `new-bot` write a folder."""
