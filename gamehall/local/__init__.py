"""Running a hall on this machine."""
