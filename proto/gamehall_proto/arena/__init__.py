"""What the hall, its runners and its clients must agree on about arenas."""
