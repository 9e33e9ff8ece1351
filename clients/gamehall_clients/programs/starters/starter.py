"""The files of a starter, for whoever writes them to a folder or sends them."""

from importlib.resources import files
from typing import Final, NamedTuple

from gamehall_clients.programs.starters.languages import Language, language_named
from gamehall_clients.programs.starters.readme import readme
from gamehall_clients.programs.starters.sample import ForArena, sample_of
from gamehall_clients.programs.stdio.turns import encode_turn
from gamehall_clients.sdk.bots import Turn
from gamehall_clients.sdk.dial import ClientError
from gamehall_games.catalog import find_game
from gamehall_games.contract import GameFault

_TEMPLATES: Final = files(__package__) / "templates"
_KNOWN_UNLISTED: Final = ("battle", "corral")
"""The games that list no actions, and for which the templates work one out."""


class Starter(NamedTuple):
    game: str
    language: Language
    files: dict[str, bytes]
    """By name."""
    state: str
    """Says how well it plays as it stands, and what to change."""


def starter_for(game: str, language_name: str, arena: ForArena | None = None) -> Starter:
    """Takes the names in any letter case. Raises `ClientError`."""
    game, language = _game_named(game), language_named(language_name)
    try:
        sample = sample_of(game, arena)
    except Exception as error:
        raise ClientError(f"{game} gives no sample turn: {error!r}; try gamehall check-game {game}") from error
    state = _state(sample.turn, language.sources[0])
    contents = {name: (_TEMPLATES / language.name / name).read_bytes() for name in language.sources}
    template = (_TEMPLATES / "README.md").read_text("utf-8")
    contents["README.md"] = readme(template, language, sample, state, arena).encode()
    contents["sample-turn.json"] = encode_turn(sample.turn)
    return Starter(game, language, contents, state)


def _game_named(name: str) -> str:
    try:
        return find_game(name)
    except GameFault as fault:
        raise ClientError(str(fault)) from None


def _state(turn: Turn, source: str) -> str:
    if turn.kind in _KNOWN_UNLISTED or (turn.legal and not turn.real_time):
        return f"It plays legally, at random. To make it play well, change `choose` in `{source}`."
    if turn.real_time:
        return f"It answers every tick, but does nothing. To make it act, change `choose` in `{source}`."
    return f"It cannot play yet, because {turn.kind} lists no legal actions. Work one out in `choose` in `{source}`."
