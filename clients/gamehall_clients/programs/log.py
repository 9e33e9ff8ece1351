"""What a program prints besides its moves, with lines of our own that say when it did so."""

import time
from collections.abc import Callable
from typing import Final

from gamehall_proto.escapes import escaped
from gamehall_proto.runs import MAX_LOG_CHARACTERS

_NOTE: Final = b"[gamehall "
_GAP_BYTES: Final = 100
_MAX_QUOTED_CHARACTERS: Final = 200


class Log:
    """Passes everything to `sink`, and keeps the start and the end of what has come since the last `take`."""

    def __init__(
        self, sink: Callable[[bytes], object] = lambda data: None, max_characters: int = MAX_LOG_CHARACTERS
    ) -> None:
        self._sink = sink
        self._head_bytes = max_characters // 4
        self._tail_bytes = max_characters - self._head_bytes - _GAP_BYTES
        self._head, self._tail = bytearray(), bytearray()
        self._left_out = 0
        self._mark = ""
        self._is_mid_line = False

    def write(self, data: bytes) -> None:
        """Add what the program printed."""
        if data:
            mark, self._mark = self._mark, ""
            if mark:
                self.note(mark)
            self._add(data)

    def note(self, text: str) -> None:
        """Add a line of our own."""
        line = f"{time.strftime('%H:%M:%S')}] {text}\n".encode(errors="replace")
        self._add(b"\n" * self._is_mid_line + _NOTE + line)

    def mark(self, text: str) -> None:
        """A note, such as the turn's number, that is added only if the program prints before the next mark."""
        self._mark = text

    def last_line(self) -> str:
        """The last that the program has printed since `take`, if any."""
        return next(reversed(self._printed_lines()), "")

    def first_error(self) -> str:
        """The same for the first line that reads like a compiler's error."""
        return next((line for line in self._printed_lines() if "error:" in line or "error[" in line), "")

    def cause(self) -> str:
        """The line that best says why a build or a start has failed, as the end of a sentence. It may be empty."""
        return f"; it printed: {escaped(line)}" if (line := self.first_error() or self.last_line()) else ""

    def take(self) -> str:
        """The text for one game's `RunReport`."""
        gap = b"\n%s...] %d bytes are left out\n" % (_NOTE, self._left_out) if self._left_out else b""
        text = (self._head + gap + self._tail).decode(errors="replace")
        self._head, self._tail, self._left_out, self._mark = bytearray(), bytearray(), 0, ""
        return text

    def _printed_lines(self) -> list[str]:
        lines = (line.strip() for line in (self._head + self._tail).split(b"\n"))
        printed = (line for line in lines if line and not line.startswith(_NOTE))
        return [line.decode(errors="replace")[:_MAX_QUOTED_CHARACTERS] for line in printed]

    def _add(self, data: bytes) -> None:
        self._sink(data)
        self._is_mid_line = not data.endswith(b"\n")
        room = self._head_bytes - len(self._head)
        self._head += data[:room]
        self._tail += data[room:]
        self._left_out += max(0, len(self._tail) - self._tail_bytes)
        del self._tail[: -self._tail_bytes]


def lines_of(text: str) -> list[str]:
    """Of a kept log, without their ends."""
    return [line.removesuffix("\r") for line in text.removesuffix("\n").split("\n")] if text else []


def note_in(line: str) -> str:
    """What a line of our own says. Empty for any other."""
    return line.partition("] ")[2] if line.startswith(_NOTE.decode()) else ""
