"""Go, with area scoring and simple ko."""

from gamehall_games.go.game import Go

__all__ = ["Go"]
