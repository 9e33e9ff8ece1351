"""Actions that a game should refuse."""

from collections.abc import Sequence
from typing import Final

from gamehall_games.game import Json

_SCALARS: Final = (None, True, False, -1, 0, 1, 1.5, 10**30, "", "?", "0", "\0\N{SNOWMAN}", "x" * 5000)
_PARTS: Final[tuple[Json, ...]] = (*_SCALARS, [], {})
JUNK: Final[tuple[Json, ...]] = (
    *_SCALARS,
    *([scalar] for scalar in _SCALARS),
    *([scalar, scalar] for scalar in _SCALARS),
    *([[scalar, scalar]] for scalar in _SCALARS),
    *([], [[]], [{}], {}, {"": None}, {"?": [{}]}),
)


def spoilt(action: Json) -> Sequence[Json]:
    """Copies of an action, each with one part missing or wrong."""
    if isinstance(action, dict):
        lacking = [{other: value for other, value in action.items() if other != key} for key in action]
        return lacking + [{**action, key: junk} for key in action for junk in _PARTS]
    if isinstance(action, list):
        return [action[1:], *([junk, *action[1:]] for junk in _PARTS)]
    return [action[:-1], action + "?"] if isinstance(action, str) else []
