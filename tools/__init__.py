"""Programs that generate files of the source, and the hook that compiles the wheel."""
