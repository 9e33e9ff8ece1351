"""What `gamehall match` does between reading its flags and printing its result."""
