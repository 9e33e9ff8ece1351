"""Hands a program in to an arena, and follows what becomes of it."""
