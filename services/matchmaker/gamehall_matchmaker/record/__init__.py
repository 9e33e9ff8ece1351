"""The database. `store` and `librarian` run in the matchmaker's process; the rest in its recorder or its reader."""
