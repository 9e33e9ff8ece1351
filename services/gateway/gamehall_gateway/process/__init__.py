"""The gateway's processes, and how they accept connections."""
