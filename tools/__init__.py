"""Programs that generate files of the source."""
