"""Go, with area scoring and simple ko."""

from gamehall_games.go.game import Go
from gamehall_games.go.options import GoOptions

__all__ = ["Go", "GoOptions"]
