"""Puts what one side of a conversation sends into words. A decoder judges nothing, and takes any bytes."""

import json
import re
from collections.abc import Iterator
from typing import Final

from gamehall_proto.corral import Codec, CorralError, Dialect, Kind

MAX_KEPT_BYTES: Final = 1 << 14
"""Of one message. The rest of a longer one passes, but is not shown."""
_MAX_HEX_BYTES: Final = 32
_COLOURS: Final = {"0": "White", "1": "Black"}
_JSON_STRING: Final = re.compile(rb'"(?:[^"\\]|\\.)*+"', re.DOTALL)


class Decoder:
    """Lines, as they are."""

    def __init__(self) -> None:
        self._unread = b""

    def feed(self, data: bytes) -> Iterator[str]:
        """The messages that are now whole."""
        *lines, rest = (self._unread + data).split(b"\n")
        self._unread = rest[:MAX_KEPT_BYTES]
        for line in lines:
            if (message := self._read(_text(line[:MAX_KEPT_BYTES].removesuffix(b"\r")))) is not None:
                yield message

    def unfinished(self) -> str:
        """The part of a message that has come, if any."""
        return f"(no line end yet) {_text(self._unread)}" if self._unread else ""

    def closing(self) -> str:
        return "(closes)"

    def _read(self, line: str) -> str | None:
        return line or "(empty line)"


class _TextFromHall(Decoder):
    """A message is the lines up to an empty one."""

    def __init__(self) -> None:
        super().__init__()
        self._message = ""

    def _read(self, line: str) -> str | None:
        if line:
            self._message = (f"{self._message} | {line}" if self._message else line)[:MAX_KEPT_BYTES]
            return None
        message, self._message = self._message, ""
        return message


class _ChessFromHall(Decoder):
    """A number means what its place says, except that the last one turns out to be the result."""

    def __init__(self) -> None:
        super().__init__()
        self._colour = ""
        self._turn = ""
        """Whose move is awaited; empty when the turn is due next."""
        self._last = ""

    def closing(self) -> str:
        results = {"2": "a draw", **{number: f"{colour} wins" for number, colour in _COLOURS.items()}}
        if self._last not in results:
            return super().closing()
        return f"(closes, so that last {self._last} was the result: {results[self._last]})"

    def _read(self, line: str) -> str:
        self._last = line
        return f"{line}  ({self._meaning(line)})"

    def _meaning(self, line: str) -> str:
        turn, self._turn = self._turn, ""
        if line not in _COLOURS:
            return {"-1": "no result", "2": "a draw"}.get(line, "the opponent's move")
        if not self._colour:
            self._colour = line
            return f"you are {_COLOURS[line]}"
        if not turn:
            self._turn = line
            return f"{_COLOURS[line]} to move"
        if turn != self._colour:
            return f"{_COLOURS[line]} wins"
        return "move played" if line == "0" else "illegal move"


class _GoFromHall(Decoder):
    def _read(self, line: str) -> str:
        try:
            request, boards = json.loads(line)
            newest = "/".join("".join(row).replace(" ", ".") for row in boards[0])
        except (ValueError, TypeError, LookupError, RecursionError):
            return line
        return f'["make-a-move", ...]  newest board of {len(boards)}: {newest}' if request == "make-a-move" else line


class _GoFromClient(Decoder):
    """JSON strings, with nothing between them."""

    def __init__(self) -> None:
        super().__init__()
        self._has_fault = False

    def feed(self, data: bytes) -> Iterator[str]:
        if self._has_fault:
            return  # What follows a fault may be the rest of a token.
        unread = (self._unread + data).lstrip()
        while string := _JSON_STRING.match(unread):
            yield _text(string[0])
            unread = unread[string.end() :].lstrip()
        if unread and not unread.startswith(b'"'):
            yield f"(not a JSON string) {_text(unread[:MAX_KEPT_BYTES])}"
            self._has_fault, unread = True, b""
        self._unread = unread[:MAX_KEPT_BYTES]

    def unfinished(self) -> str:
        return f"(no closing quote yet) {_text(self._unread)}" if self._unread else ""


class _BattleFromHall(Decoder):
    """A board is shown by its heading, without its cells."""

    def __init__(self) -> None:
        super().__init__()
        self._board = ""

    def _read(self, line: str) -> str | None:
        board, self._board = self._board, ""
        match board, line.split():
            case _, ["new-board" | "update-board"]:
                self._board = line
            case "new-board", [width, height, tick, cells]:
                return f"new-board {width} x {height}, tick {tick}, {cells} cells"
            case "update-board", [tick, cells]:
                return f"update-board tick {tick}, {cells} cells"
            case _, [slot] if slot.isdigit():
                return f"{slot}  (your slot)"
            case _ if not line[:1].isdigit():
                return line
        return None


class _Corral(Decoder):
    def __init__(self, codec: Codec) -> None:
        super().__init__()
        self._codec = codec

    def feed(self, data: bytes) -> Iterator[str]:
        data, start = self._unread + data, 0
        try:
            while message := self._codec.decode(data, start):
                kind, body, end = message
                yield f"{_describe_corral(kind, body)}  [{_hex(data[start:end])}]"
                start = end
        except CorralError as error:
            yield f"({error})  [{_hex(data[start:])}]"
            start = len(data)
        self._unread = data[start:]

    def unfinished(self) -> str:
        return f"(part of a message)  [{_hex(self._unread)}]" if self._unread else ""


def decoders(protocol: str, dialect: Dialect) -> tuple[Decoder, Decoder]:
    """For what the client sends, and for what the hall sends."""
    if protocol == "corral":
        codec = Codec(dialect)
        return _Corral(codec), _Corral(codec)
    from_hall = {"text": _TextFromHall, "chess": _ChessFromHall, "go": _GoFromHall, "battle": _BattleFromHall}
    return _GoFromClient() if protocol == "go" else Decoder(), from_hall.get(protocol, Decoder)()


def _describe_corral(kind: Kind, body: bytes) -> str:
    match kind:
        case Kind.MOVE:
            squares = " ".join(f"({x},{y})" for x, y in zip(body[::2], body[1::2], strict=True))
            return f"move {squares}" if squares else "move, empty: asks for more time"
        case Kind.GAME:
            return f"game on {body[0]} x {body[0]}"
        case Kind.ERROR:
            return f"error: {_text(body)}"
    return kind.name.lower()


def _text(data: bytes) -> str:
    return data.decode(errors="backslashreplace")


def _hex(data: bytes) -> str:
    return data[:_MAX_HEX_BYTES].hex(" ") + (" ..." if len(data) > _MAX_HEX_BYTES else "")
