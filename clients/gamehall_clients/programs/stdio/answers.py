"""What a `stdio` program writes: lines, and the action in each."""

import json
from typing import Any, Final

from pydantic_core import from_json

from gamehall_clients.sdk.bots import Turn
from gamehall_clients.sdk.notes import Noted, action_of

MAX_UNREAD_BYTES: Final = 1 << 16
"""Of output that no turn has taken yet, and so also of one line."""
_SPACE: Final = " \t\r\n\ufeff"


class Output:
    """A program's standard output, without blank lines or the space around a line."""

    def __init__(self) -> None:
        self._unread = bytearray()
        self.is_overfull = False
        """It has gone over the limit, and the rest is dropped."""

    def add(self, data: bytes) -> None:
        if not self.is_overfull:
            self._unread += data if self._unread else data.lstrip()
            self.is_overfull = len(self._unread) > MAX_UNREAD_BYTES
            del self._unread[MAX_UNREAD_BYTES:]

    def next_line(self) -> str:
        """Take a whole line. Empty if there is none."""
        while (end := self._unread.find(b"\n")) >= 0:
            line = _text(self._unread[:end])
            self._unread = self._unread[end:].lstrip()
            if line:
                return line
        return ""

    @property
    def rest(self) -> str:
        """All that has not been taken, even half a line."""
        return _text(self._unread)

    def take_rest(self) -> str:
        rest, self._unread = self.rest, bytearray()
        return rest


def action_in(line: str, turn: Turn) -> Any:
    return action_of(answer_in(line, turn))


def answer_in(line: str, turn: Turn) -> Any:
    """A line that is a legal word, or is not JSON, stands for itself. Only the hall can say whether it is an action."""
    if not turn.real_time and turn.legal and line in turn.legal:
        return line
    try:
        value = parse_json(line)
    except ValueError:
        return line
    if not isinstance(value, dict) or value.keys() != {"action", "note"} or value in (turn.legal or ()):
        return value
    note = value["note"] if isinstance(value["note"], dict) else {}
    return Noted(value["action"], score=note.get("score"), mate=note.get("mate"), depth=note.get("depth"))


def parse_json(text: str) -> Any:
    """Raises `ValueError`, also for a value that could not be sent on, such as 1e999."""
    value = from_json(text.encode(errors="replace"), allow_inf_nan=False)
    json.dumps(value, allow_nan=False)
    return value


def _text(data: bytearray) -> str:
    return data.decode(errors="replace").strip(_SPACE)
