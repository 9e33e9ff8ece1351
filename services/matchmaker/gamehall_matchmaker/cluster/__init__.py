"""The hall's nodes, and what the matchmaker remembers of them across a restart."""
