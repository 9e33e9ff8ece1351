"""The Go administrator: one tournament in a hall of its own. See examples/go-tournament/README.md."""
