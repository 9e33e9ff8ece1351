"""The database. Only `store` runs in the matchmaker's process; the rest runs in the recorder, or in a reader."""
