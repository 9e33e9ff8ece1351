"""One session class per client protocol."""
