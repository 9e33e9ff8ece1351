"""Tournaments: `tournament`, `formats` and `standings` are pure bookkeeping, and `scheduler` gets the games played."""
