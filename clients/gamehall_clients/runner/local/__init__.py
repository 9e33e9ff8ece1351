"""Plays a match whose programs are at hand, in the process of the command that runs it."""
