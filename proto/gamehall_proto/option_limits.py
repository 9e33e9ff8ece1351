"""The values of a game's options under which a connection can play, where its protocol or program cannot take all."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, Final, Literal, TypeAlias

USUAL: Final = "usual"
"""In place of a list of values: only the one in the hall's settings, which players can know without being told."""

OptionLimits: TypeAlias = Mapping[str, Mapping[str, Sequence[Any] | Literal["usual"]] | None]
"""By game and option. An option that is not named may have any value, and a game with `None` cannot be played."""

_MAX_SHOWN_CHARACTERS: Final = 200


def encode_limits(limits: OptionLimits) -> str:
    """As the bus carries them."""
    return json.dumps(limits) if limits else ""


def objection(name: str, limits: OptionLimits, kind: str, options: Mapping[str, Any], usual: Mapping[str, Any]) -> str:
    """Why the named player cannot play with these options, or nothing if it can. `usual` are the hall's own."""
    if (of_game := limits.get(kind, {})) is None:
        return f"{name} cannot play {kind}, which its protocol cannot convey"
    for option, values in of_game.items():
        if option not in options or (value := options[option]) in ([usual[option]] if values == USUAL else values):
            continue
        if values == USUAL:
            cause = f"its protocol cannot convey that, so it needs the hall's setting {kind}.{option}={usual[option]}"
        elif option not in usual:
            cause = "the game's options imply that, and its protocol cannot convey it"
        else:
            cause = f"it can take only {' or '.join(map(str, values)):.{_MAX_SHOWN_CHARACTERS}}"
        return f"{name} cannot play {kind} with {option}={value}: {cause}"
    return ""
