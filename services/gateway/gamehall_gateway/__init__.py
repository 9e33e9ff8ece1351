"""The gateway: client connections, an adapter per protocol, and journals."""
