"""What every node shares: links, keys, settings and the process runtime."""
