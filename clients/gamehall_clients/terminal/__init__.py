"""The terminal client, for people and for scripts. It speaks the text protocol."""
