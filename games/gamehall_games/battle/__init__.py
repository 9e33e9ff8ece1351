"""Battle, a real-time game for up to six on a board of hexagons."""

from gamehall_games.battle.game import Battle, BattleOptions

__all__ = ["Battle", "BattleOptions"]
