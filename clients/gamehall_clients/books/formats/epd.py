"""EPD, and plain FEN: a position on each line."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import IO, Final

import chess

from gamehall_clients.books.errors import BadOpening, quoted
from gamehall_clients.books.formats.chess_format import ChessFormat
from gamehall_clients.books.formats.chess_positions import position_of, read_position
from gamehall_clients.books.formats.epd_screen import plain_position
from gamehall_clients.books.formats.format import lines_of

_REMARKS: Final = (b"#", b";", b"%", b"//")
_STRING: Final = re.compile(r'"[^"]*"')
_COUNTER: Final = re.compile(r"(?<![^\s;])(hmvc|fmvn)\s+([^\s;]+)")
_POSITION: Final = re.compile(r"[1-8pnbrqkPNBRQK]{1,8}(?:/[1-8pnbrqkPNBRQK]{1,8}){7}\s+[wb]\s")


class Epd(ChessFormat):
    name = "EPD"
    suffixes = (".epd", ".fen")
    beginning = re.compile(rb"\s*(?:(?:[#;%]|//).*\n\s*)*(?:\w+/){7}")

    def starts(self, file: IO[bytes]) -> Iterator[int]:
        offset = 0
        for line in lines_of(file):
            if (text := line.lstrip()) and not text.startswith(_REMARKS):
                yield offset
            offset += len(line)

    def position(self, data: bytes) -> bytes:
        text = data.decode(errors="replace")
        return plain_position(text, chess960=self.is_chess960) or position_of(self.board(text))

    def board(self, text: str) -> chess.Board:
        """Of the operations, only the counters matter to a game."""
        line = text.partition("\n")[0]
        head, _, operations = line.partition(";")
        fields = head.split()
        counters = [*takewhile(lambda field: field[0] in "-0123456789", fields[4:6])]
        if operations or len(fields) > 4 + len(counters):
            rest = _STRING.sub("", f"{' '.join(fields[4 + len(counters) :])};{operations}")
            if rest.startswith("moves ") or _POSITION.search(rest):
                raise BadOpening(f"a line has one position, and then only operations, not {quoted(rest.rstrip(';'))}")
            given = dict(zip(("hmvc", "fmvn"), counters, strict=False)) | dict(_COUNTER.findall(rest))
            counters = [given.get("hmvc", "0"), given.get("fmvn", "1")] if len(fields) >= 4 else []
        return read_position(" ".join(fields[:4] + counters), chess960=self.is_chess960)
