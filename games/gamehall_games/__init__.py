"""The game interface, and the rules of each built-in game. An author of a game needs only the names below."""

from gamehall_games.game import Dice, Game, IllegalAction, Json, MalformedAction, Options, Outcome, TableOptions

__all__ = ["Dice", "Game", "IllegalAction", "Json", "MalformedAction", "Options", "Outcome", "TableOptions"]
