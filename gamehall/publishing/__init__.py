"""Writes a tournament that is over as static files, which any web server can host."""
