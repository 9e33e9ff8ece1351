"""The check that every game must pass. In a game's own tests, call `check_game(MyGame)`."""

from gamehall_games.conformance.check import check_game

__all__ = ["check_game"]
