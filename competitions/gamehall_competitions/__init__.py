"""Tournaments on paper: formats, rules, standings and repairs. Nothing here reads a clock or knows of the hall."""
