"""Corral: two players drive a herd of knights into a barn, and neither wants to bring the last one in."""

from gamehall_games.corral.game import Corral
from gamehall_games.corral.options import CorralOptions

__all__ = ["Corral", "CorralOptions"]
