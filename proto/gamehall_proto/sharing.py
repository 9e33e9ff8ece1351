"""One copy of a value that thousands of games have. Fetching a game from memory is much of what a move costs."""

from functools import lru_cache
from typing import TYPE_CHECKING, TypeVar

T = TypeVar("T")


def shared(value: T, /) -> T:
    """An equal value, which is the same object for as long as it is in frequent use."""
    return value


if not TYPE_CHECKING:  # The cache would hide the signature.
    shared = lru_cache(maxsize=1024)(shared)
