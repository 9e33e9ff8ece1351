"""The library with which a bot plays in a hall. `gamehall_clients` exports its public names."""
