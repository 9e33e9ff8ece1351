"""What `gamehall match` needs on the machine where it runs."""
