"""The commands that the text and JSON protocols share."""
