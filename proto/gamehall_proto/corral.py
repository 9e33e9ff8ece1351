"""The bytes of the Corral protocol, for both ends.

A message is a tag and then unsigned big-endian fields. Squares are passed around as `x, y, x, y, ...` in a
`bytes`, whatever their width on the wire.
"""

from enum import Enum
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

MIN_SIZE = 3
MAX_SIZE = 30
MAX_KNIGHTS = 255
MAX_ERROR_CHARACTERS = 4096

Width = Literal[1, 2, 4]


class Kind(Enum):
    ERROR = "error"
    GAME = "game"
    LOSE = "lose"
    MOVE = "move"
    PLAY = "play"
    QUIT = "quit"
    WIN = "win"


class CorralError(Exception):
    """The peer's bytes are not a Corral message."""


class Dialect(BaseModel):
    """The tag values and field widths, which differ between clients built on different headers."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    error_tag: int = Field(0, ge=0, le=255, description="Tag of the error message")
    game_tag: int = Field(1, ge=0, le=255, description="Tag of the game message")
    lose_tag: int = Field(2, ge=0, le=255, description="Tag of the lose message")
    move_tag: int = Field(3, ge=0, le=255, description="Tag of the move message")
    play_tag: int = Field(4, ge=0, le=255, description="Tag of the play message")
    quit_tag: int = Field(5, ge=0, le=255, description="Tag of the quit message")
    win_tag: int = Field(6, ge=0, le=255, description="Tag of the win message")
    length_width: Width = Field(1, description="Bytes in an error's length")
    size_width: Width = Field(1, description="Bytes in the board size")
    count_width: Width = Field(1, description="Bytes in the number of knights")
    coordinate_width: Width = Field(1, description="Bytes in a coordinate")

    def tag(self, kind: Kind) -> int:
        tag: int = getattr(self, f"{kind.value}_tag")
        return tag

    @field_validator("length_width", "size_width", "count_width", "coordinate_width", mode="before")
    @classmethod
    def _width_may_be_text(cls, width: object) -> object:
        return int(width) if isinstance(width, str) and width.isdecimal() else width

    @model_validator(mode="after")
    def _tags_differ(self) -> Self:
        owners: dict[int, Kind] = {}
        for kind in Kind:
            owner = owners.setdefault(self.tag(kind), kind)
            if owner is not kind:
                raise ValueError(f"{owner.value}_tag and {kind.value}_tag are both {self.tag(kind)}")
        return self


class Codec:
    """Encodes and decodes one dialect. It holds no state, so connections share it."""

    def __init__(self, dialect: Dialect) -> None:
        self._dialect = dialect
        self._kinds = {dialect.tag(kind): kind for kind in Kind}
        self._coordinate_width = dialect.coordinate_width
        self._move_heads = [
            bytes([dialect.move_tag]) + count.to_bytes(dialect.count_width) for count in range(MAX_KNIGHTS + 1)
        ]
        self._move_head_bytes = 1 + dialect.count_width
        narrow = self._move_heads if dialect.coordinate_width == 1 else []
        self._heads_by_length = {len(head) + 2 * count: head for count, head in enumerate(narrow)}
        self.lose, self.play, self.quit, self.win = (
            bytes([dialect.tag(kind)]) for kind in (Kind.LOSE, Kind.PLAY, Kind.QUIT, Kind.WIN)
        )

    def error(self, text: str) -> bytes:
        """An error message. Characters that the protocol forbids become `?`, and a long text is cut."""
        printable = bytes(ord(c) if " " <= c <= "~" else ord("?") for c in text[:255])
        return bytes([self._dialect.error_tag]) + len(printable).to_bytes(self._dialect.length_width) + printable

    def game(self, size: int) -> bytes:
        return bytes([self._dialect.game_tag]) + size.to_bytes(self._dialect.size_width)

    def move(self, squares: bytes) -> bytes:
        head = self._move_heads[len(squares) >> 1]
        if self._coordinate_width == 1:
            return head + squares
        return head + b"".join(value.to_bytes(self._coordinate_width) for value in squares)

    def whole_move(self, data: bytes) -> bytes:
        """The squares, if `data` is exactly one move with one-byte coordinates, as most reads are. Else empty."""
        head_bytes = self._move_head_bytes
        return data[head_bytes:] if self._heads_by_length.get(len(data)) == data[:head_bytes] else b""

    def decode(self, data: bytes, start: int = 0) -> tuple[Kind, bytes, int] | None:
        """The message at `start` as (kind, body, end), or `None` while it is incomplete.

        The body is an error's text, a game's size in one byte, or a move's squares.
        """
        if start >= len(data):
            return None
        kind = self._kinds.get(data[start])
        if kind is None:
            raise CorralError(f"unknown tag {data[start]}")
        if kind is Kind.MOVE:
            return self._decode_move(data, start + 1)
        if kind is Kind.ERROR:
            return self._decode_error(data, start + 1)
        if kind is Kind.GAME:
            return self._decode_game(data, start + 1)
        return kind, b"", start + 1

    def _decode_move(self, data: bytes, start: int) -> tuple[Kind, bytes, int] | None:
        body, width = start + self._dialect.count_width, self._coordinate_width
        if len(data) < body:
            return None
        count = int.from_bytes(data[start:body])
        if count > MAX_KNIGHTS:
            raise CorralError(f"a move of {count} knights: the most is {MAX_KNIGHTS}")
        end = body + 2 * count * width
        if len(data) < end:
            return None
        if width == 1:
            return Kind.MOVE, data[body:end], end
        values = [int.from_bytes(data[at : at + width]) for at in range(body, end, width)]
        if max(values, default=0) > 255:
            raise CorralError(f"coordinate {max(values)} is off the board")
        return Kind.MOVE, bytes(values), end

    def _decode_error(self, data: bytes, start: int) -> tuple[Kind, bytes, int] | None:
        """A faulty error is still an error, and must not be answered: a long one is cut, and the rest unread."""
        body = start + self._dialect.length_width
        end = body + min(int.from_bytes(data[start:body]), MAX_ERROR_CHARACTERS)
        if len(data) < end:
            return None
        return Kind.ERROR, bytes(c if 32 <= c <= 126 else ord("?") for c in data[body:end]), end

    def _decode_game(self, data: bytes, start: int) -> tuple[Kind, bytes, int] | None:
        end = start + self._dialect.size_width
        if len(data) < end:
            return None
        size = int.from_bytes(data[start:end])
        if not MIN_SIZE <= size <= MAX_SIZE:
            raise CorralError(f"board size {size} is not from {MIN_SIZE} to {MAX_SIZE}")
        return Kind.GAME, bytes([size]), end
