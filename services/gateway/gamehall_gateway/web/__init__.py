"""The web port, served by a worker of its own. No other process imports aiohttp."""
