"""What a format of books must do."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import IO, ClassVar, Final, TypeAlias

from gamehall_clients.books.errors import BookError
from gamehall_games.game import Json

Opening: TypeAlias = dict[str, Json]
"""The options that set the game up."""

MAX_OPENING_BYTES: Final = 1 << 20


@dataclass(frozen=True)
class Format(ABC):
    """It is sent to other processes, and its `repr` says on what terms a book has been checked."""

    name: ClassVar[str]
    game: ClassVar[str]
    suffixes: ClassVar[tuple[str, ...]]
    beginning: ClassVar[re.Pattern[bytes]]
    """It matches at the start of no other format's text."""
    set_by_book: ClassVar[tuple[str, ...]]
    """The game's options that the user cannot give as well."""

    options: Mapping[str, Json]
    """Those of the game's that the user gave."""
    plies: int | None
    """The most that are taken from an opening."""

    def __post_init__(self) -> None:
        for option in self.set_by_book:
            if option in self.options:
                raise BookError(f"a book sets the option {option}, so give one or the other")

    @abstractmethod
    def starts(self, file: IO[bytes]) -> Iterator[int]:
        """The offset of each opening, which runs to the next. Whatever is malformed must be part of one."""

    @abstractmethod
    def read(self, data: bytes) -> Opening:
        """Raises `BadOpening` unless the game accepts it."""

    @abstractmethod
    def position(self, data: bytes) -> bytes:
        """It is the same for openings that reach the same position, by whatever moves. Raises as `read` does."""


def lines_of(file: IO[bytes]) -> Iterator[bytes]:
    """A line that is too long for an opening comes in pieces, of which the first is still too long."""
    return iter(partial(file.readline, MAX_OPENING_BYTES + 4), b"")
