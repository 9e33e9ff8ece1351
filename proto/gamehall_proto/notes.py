"""What a player thought of its move. It goes on record, and no other player is told."""

import struct
from typing import Final, NamedTuple, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

_PACKED: Final = struct.Struct("!ihh")
"""Score, mate and depth. The record keeps it, so this is also a storage format."""
_NO_SCORE: Final = -(2**31)
_NO_MATE: Final = -(2**15)
_NO_DEPTH: Final = -1


class MoveNote(BaseModel):
    """Scores are from the mover's side."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, defer_build=True)

    score: int | None = Field(None, gt=_NO_SCORE, lt=2**31)
    """In hundredths of a pawn, or of the game's own unit."""
    mate: int | None = Field(None, gt=_NO_MATE, lt=2**15)
    """Instead of a score: it wins in so many of its own moves, or loses if that is not above 0."""
    depth: int | None = Field(None, ge=0, lt=2**15)

    @model_validator(mode="after")
    def _has_one_score(self) -> Self:
        if self.score is not None and self.mate is not None:
            raise ValueError("give a score or a mate, not both")
        return self


class PlayedMove(NamedTuple):
    """What the record has of an accepted move, beside its action."""

    elapsed_ms: int
    note: MoveNote | None


def pack_note(note: MoveNote) -> bytes:
    """As the journal keeps it. Empty if it says nothing."""
    score, mate, depth = note.score, note.mate, note.depth
    if score is None and mate is None and depth is None:
        return b""
    return _PACKED.pack(
        _NO_SCORE if score is None else score,
        _NO_MATE if mate is None else mate,
        _NO_DEPTH if depth is None else depth,
    )


def unpack_note(packed: bytes) -> dict[str, int]:
    """The fields that were given, by their names in `MoveNote`."""
    if not packed:
        return {}
    score, mate, depth = _PACKED.unpack(packed)
    fields = {"score": score} if score != _NO_SCORE else {"mate": mate} if mate != _NO_MATE else {}
    if depth != _NO_DEPTH:
        fields["depth"] = depth
    return fields
