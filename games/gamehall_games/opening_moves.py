"""The option `moves` of chess and Go: an opening that is on the board before the first turn."""

from typing import Final

from pydantic import Field

MAX_OPENING_PLIES: Final = 250
MAX_OPENING_CHARACTERS: Final = 6 * MAX_OPENING_PLIES


def opening_moves_field() -> str:
    """A game without an opening leaves it out of its options. So list it in `traits`, where a client can limit it."""
    return Field(
        "",
        max_length=MAX_OPENING_CHARACTERS,
        exclude_if=lambda moves: not moves,
        description="Moves that are played before the first turn, joined by spaces",
    )


def split_opening(text: str) -> list[str]:
    """Raises `ValueError` if there are too many."""
    if len(moves := text.split()) > MAX_OPENING_PLIES:
        raise ValueError(f"an opening has at most {MAX_OPENING_PLIES} plies")
    return moves
