"""What an arena gives the runners to do: builds, trials, checks, challenges and the ladder's games."""
