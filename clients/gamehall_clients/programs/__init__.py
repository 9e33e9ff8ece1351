"""Runs other people's programs, and seats them in a hall."""
