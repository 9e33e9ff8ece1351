"""Gets the games of tournaments played and stored. Their formats and standings are in `gamehall_competitions`."""
