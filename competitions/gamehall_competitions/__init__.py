"""The logic of tournaments: formats, rules, standings and repairs. Nothing here reads a clock or knows of the hall."""
