"""How a game is set up from its opening, in this process."""

from collections.abc import Callable
from functools import lru_cache
from typing import TypeAlias

from gamehall_games.catalog import load_game
from gamehall_games.game import Game, Options
from gamehall_proto.journal_pb2 import Opening

SetUp: TypeAlias = Callable[[Opening], tuple[Game, Options]]


def set_up_here(opening: Opening) -> tuple[Game, Options]:
    rules, options = _rules(opening.kind, opening.rules_version, opening.options)
    return rules(len(opening.seats), options, opening.seed), options


@lru_cache(maxsize=256)
def _rules(kind: str, version: int, options: str) -> tuple[type[Game], Options]:
    rules = load_game(kind)
    if rules.rules_version != version:
        raise ValueError(f"the game needs version {version} of the rules, and this hall has {rules.rules_version}")
    return rules, rules.options_type.model_validate_json(options)
