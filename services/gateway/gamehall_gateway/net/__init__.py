"""Sockets, TLS and the limits on them. Nothing here knows of games."""
