"""Reads a match's `PLAYER[,KEY=VALUE...]`."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Final

from gamehall.options.match_values import read_depth, read_movetime, read_nodes, read_time_control
from gamehall_proto.errors import HallError
from gamehall_proto.match.terms import SearchLimits
from gamehall_proto.names import check_name

_MAX_CHARACTERS: Final = 1 << 16
_OPTION: Final = "option."
_LIMITS: Final[Mapping[str, tuple[str, Callable[[str], Any]]]] = {
    "tc": ("time_control", read_time_control),
    "movetime": ("movetime_s", read_movetime),
    "nodes": ("nodes", read_nodes),
    "depth": ("depth", read_depth),
}
_KEYS: Final = ("name", "protocol", *_LIMITS, f"{_OPTION}NAME")
_NEXT_KEY: Final = r",\s*(?P<key>(?i:option)\.[^,=]*|[A-Za-z][\w -]*)="
_IN_COMMAND: Final = re.compile(rf"""\\.|'[^']*'|"(?:\\.|[^"\\])*"|{_NEXT_KEY}""", re.DOTALL)
_IN_VALUE: Final = re.compile(rf"\\,|{_NEXT_KEY}")
"""Quotes mean nothing in a value, since no shell's rules apply to it."""


@dataclass
class WrittenPlayer:
    source: str
    """A command, a folder or a house player's name."""
    name: str = ""
    protocol: str = ""
    limits: dict[str, Any] = field(default_factory=dict)
    """The fields of `SearchLimits` that it has for itself."""
    options: dict[str, str] = field(default_factory=dict)

    def limits_within(self, common: SearchLimits) -> SearchLimits:
        """A time of its own replaces both kinds of time, or else odds would be capped by the other."""
        has_own_time = self.limits.keys() & {"time_control", "movetime_s"}
        return common.model_copy(update=({"time_control": None, "movetime_s": 0} if has_own_time else {}) | self.limits)


def read_player(text: str) -> WrittenPlayer:
    """Raises `ValueError`. Whatever looks like `,KEY=` is taken for a key, so that a misspelt one is never ignored."""
    if len(text) > _MAX_CHARACTERS:
        raise ValueError(f"a player has at most {_MAX_CHARACTERS:,} characters")
    found = _next_key(_IN_COMMAND, text, 0)
    player = WrittenPlayer(text[: found.start() if found else None].strip())
    if not player.source:
        raise ValueError("begin with a command, a folder or a house player's name")
    while found:
        key, start = found["key"].strip(), found.end()
        found = _next_key(_IN_VALUE, text, start)
        _assign(player, key, text[start : found.start() if found else None].replace("\\,", ",").strip())
    return player


def _next_key(pattern: re.Pattern[str], text: str, start: int) -> re.Match[str] | None:
    return next((found for found in pattern.finditer(text, start) if found["key"]), None)


def _assign(player: WrittenPlayer, key: str, value: str) -> None:
    try:
        match key.lower():
            case "name":
                player.name = check_name(value)
            case "protocol":
                player.protocol = value
            case limit if limit in _LIMITS:
                name, read = _LIMITS[limit]
                player.limits[name] = read(value)
            case option if option.startswith(_OPTION) and option != _OPTION:
                player.options[key[len(_OPTION) :].strip()] = value
            case _:
                raise ValueError(f"the keys are {', '.join(_KEYS)}; for a comma that starts no key, write \\,")
    except (ValueError, HallError) as error:
        raise ValueError(f"{key[:40]}={value[:40]}: {error}") from None
