"""Finds out whether the machine, and not a program, has decided how a job went."""
