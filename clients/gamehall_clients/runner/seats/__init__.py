"""One program in one game: made ready for it, and logged in with the job's token."""
