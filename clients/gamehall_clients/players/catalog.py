"""Finds a built-in player by its game and its strategy."""

from collections.abc import Mapping
from pkgutil import resolve_name
from typing import Any, Final

from gamehall_clients.players.chance import rng
from gamehall_clients.sdk.bots import Bot, Turn
from gamehall_clients.sdk.dial import ClientError
from gamehall_proto.names import random_player

BUILT_IN: Final[Mapping[str, Mapping[str, str]]] = {
    "battle": {"bot": "battle:play_to_win", "random": "battle:play_randomly"},
    "chess": {
        "blue": "chess:blue",
        "blue-aggressive": "chess:aggressive",
        "blue-balanced": "chess:balanced",
        "blue-defensive": "chess:defensive",
        "random": "chess:play_randomly",
    },
    "corral": {"random": "corral:play_randomly", "perfect": "corral:play_perfectly"},
    "go": {"random": "go:play_randomly"},
    "tictactoe": {"random": "tictactoe:play_randomly", "perfect": "tictactoe:play_perfectly"},
}
"""By game and strategy, as `module:bot` in this package. A `random` one is a plain function of the view alone."""


def built_in(game: str, strategy: str = "random") -> Bot:
    """A player, imported only now. Every game has a random one."""
    players = BUILT_IN.get(game, {})
    if strategy in players:
        bot: Bot = resolve_name(f"{__package__}.{players[strategy]}")
        return bot
    if strategy == "random":
        return _play_any_legal_action
    raise ClientError(f"{game} has no {strategy} player, only {', '.join(players) or 'random'}")


def needs_legal(game: str, strategy: str) -> bool:
    """Whether that player chooses among the turn's `legal`. The others read only the view."""
    return game not in BUILT_IN or (strategy == "random" and game in ("chess", "go"))


def strategies_of(game: str) -> list[str]:
    return list(BUILT_IN.get(game, ["random"]))


def house_name(game: str, strategy: str) -> str:
    """GAME-STRATEGY, except that Blue has a name of its own."""
    if strategy == "random":
        return random_player(game)
    return strategy if strategy.startswith("blue") else f"{game}-{strategy}"


def _play_any_legal_action(turn: Turn) -> Any:
    if not turn.legal:
        raise ClientError(f"{turn.kind} does not list its legal actions, so it needs a bot of its own")
    action = rng.choice(turn.legal)
    return [action] if turn.real_time else action
