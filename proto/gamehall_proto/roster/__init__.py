"""An organiser's list of people. The command line and the web port both read it with this code."""
