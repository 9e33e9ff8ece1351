"""What can be wrong with a book."""

from typing import Final

from gamehall_proto.errors import ExplainedError

_MAX_QUOTED_CHARACTERS: Final = 40


class BookError(ExplainedError):
    """The book cannot be used. The message names the file, and the line if one is to blame."""


class BadOpening(Exception):
    """One opening cannot be played."""

    def __init__(self, cause: str, lines_down: int = 0) -> None:
        super().__init__(cause)
        self.lines_down = lines_down
        """From the opening's first line to the one at fault."""


def quoted(text: str) -> str:
    """A piece of a book, as it is safe to print."""
    return repr(text[:_MAX_QUOTED_CHARACTERS]) + ("..." if len(text) > _MAX_QUOTED_CHARACTERS else "")
