"""Reads a line of the text protocol as a lobby command and its arguments."""

import json
import re
from contextlib import suppress
from typing import Final, NamedTuple

from pydantic_core import from_json

from gamehall_games.game import Json
from gamehall_proto.errors import HallError
from gamehall_proto.names import is_plain


class Method(NamedTuple):
    syntax: str
    purpose: str
    command: str
    pattern: str
    """Matches what follows the method. Its groups are the command's arguments."""


_NUMBER: Final = "[0-9]{1,15}"
_NUMBERS: Final = {"who": "page", "games": "page", "legal": "page", "observe": "game", "unobserve": "game"}

METHODS: Final = {
    method.syntax.split()[0]: method
    for method in [
        Method(
            "LOGIN name [AUTO [game]]",
            "take a name; with AUTO, be paired game after game",
            "login",
            r"(?P<name>\S+)(?:\s+(?P<automatic>AUTO)(?:\s+(?P<auto>\S+))?)?",
        ),
        Method("WHO [page]", "list the players who can be challenged", "who", f"(?P<page>{_NUMBER})?"),
        Method("GAMES [page]", "list the live games", "games", f"(?P<page>{_NUMBER})?"),
        Method(
            "PLAY name [game]",
            "start a game with that player, and move first",
            "play",
            r"(?P<opponent>\S+)(?:\s+(?P<game>\S+))?",
        ),
        Method("PLACE n", "mark cell 1 to 9, counted row by row from the top left", "move", "(?P<action>[1-9])"),
        Method("MOVE action", "act in any game of turns, with a word or a JSON value", "move", "(?P<action>.+)"),
        Method("LEGAL [page]", "list the actions that may follow MOVE now", "legal", f"(?P<page>{_NUMBER})?"),
        Method("RESIGN", "give the game up", "resign", ""),
        Method("DRAW", "offer a draw, or accept the offer that stands", "draw", ""),
        Method(
            "OBSERVE id [MOVES]",
            "watch a game; with MOVES, get its move list too",
            "observe",
            rf"(?P<game>{_NUMBER})(?:\s+(?P<moves>MOVES))?",
        ),
        Method("UNOBSERVE id", "stop watching it", "unobserve", f"(?P<game>{_NUMBER})"),
        Method("COMMENT text", "say something to all who watch that game", "comment", "(?P<text>.+)"),
        Method("HELP", "list these commands", "help", ".*"),
        Method("EXIT", "leave the hall, and any game", "exit", ".*"),
    ]
}


def parse(line: str, default_game: str) -> tuple[str, dict[str, Json]]:
    word, *rest = line.split(maxsplit=1) or [""]
    method = METHODS.get(word.upper())
    if method is None:
        raise HallError("unknown_command", f"there is no command {word[:40]}; try HELP")
    match = re.fullmatch(method.pattern, "".join(rest).strip(), re.IGNORECASE | re.DOTALL)
    if match is None:
        raise HallError("bad_request", f"write {method.syntax}, to {method.purpose}")
    arguments: dict[str, Json] = {key: value for key, value in match.groupdict().items() if value is not None}
    if arguments.pop("automatic", None):
        arguments.setdefault("auto", default_game)
    if "moves" in arguments:
        arguments["moves"] = True
    if (key := _NUMBERS.get(method.command)) in arguments:
        arguments[key] = int(arguments[key])
    if "action" in arguments:
        arguments["action"] = _action(arguments["action"])
    return method.command, arguments


def spelling_of(action: Json) -> str:
    """What to write after MOVE: a bare word if that would be read as this action, and otherwise JSON."""
    if isinstance(action, str) and action and action == action.strip() and is_plain(action):
        with suppress(HallError):
            if _action(action) == action:
                return action
    spelt = json.dumps(action, separators=(",", ":"), ensure_ascii=False)
    return spelt if is_plain(spelt) else json.dumps(action, separators=(",", ":"))


def _action(text: str) -> Json:
    """`e2e4` needs no quotes, but what begins as a JSON list or object must be one."""
    try:
        return from_json(text, allow_inf_nan=False)
    except ValueError as error:
        if text[0] in "[{":
            raise HallError("malformed_action", f"not JSON: {error}") from None
        return text
