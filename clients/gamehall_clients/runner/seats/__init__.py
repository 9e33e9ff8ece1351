"""One program in one game: started for it, logged in with the job's token, and ended with it."""
