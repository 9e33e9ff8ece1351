"""Tournaments: `tournament`, `formats` and `standings` are pure bookkeeping, and `director` gets the games played."""
