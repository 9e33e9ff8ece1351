"""Names: who is logged in, who is registered, and what has happened to their connections."""
