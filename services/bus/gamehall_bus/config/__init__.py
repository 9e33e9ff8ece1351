"""The hall's settings, and where they are read from."""
