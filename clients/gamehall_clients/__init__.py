"""Programs that play in a hall."""
