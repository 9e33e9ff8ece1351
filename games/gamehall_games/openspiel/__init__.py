"""OpenSpiel's games, as a family: `openspiel.hearts` is `game_named("hearts")`."""

from importlib.metadata import PackageNotFoundError, version
from typing import Final

from gamehall_games.contract import GameFault
from gamehall_games.game import Game

RELEASE: Final = "2.0.2"
"""Another may play differently, so that games would not replay, and `games.toml` was not checked against it."""
_ADVICE: Final = "pip install 'gamehall[openspiel]'"


def game_named(name: str) -> type[Game]:
    """Raises `GameFault` with the reason if there is no such game, or if it cannot be hosted."""
    try:
        installed = version("open-spiel")
    except PackageNotFoundError:
        raise GameFault(f"OpenSpiel is not installed; run {_ADVICE}") from None
    if installed != RELEASE:
        raise GameFault(f"it needs OpenSpiel {RELEASE}, and {installed} is installed; run {_ADVICE}")
    from gamehall_games.openspiel.rules import rules_of

    return rules_of(name)
