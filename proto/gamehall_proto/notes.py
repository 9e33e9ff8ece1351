"""What a player thought of its move. It goes on record, and no other player is told."""

from typing import NamedTuple, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from gamehall_proto.journal_pb2 import Note


class MoveNote(BaseModel):
    """Scores are from the mover's side."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, defer_build=True)

    score: int | None = Field(None, gt=-(2**31), lt=2**31)
    """In hundredths of a pawn, or of the game's own unit."""
    mate: int | None = Field(None, gt=-(2**15), lt=2**15)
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
    return Note(score=note.score, mate=note.mate, depth=note.depth).SerializeToString()


def unpack_note(packed: bytes) -> dict[str, int]:
    """The fields that were given, by their names in `MoveNote`."""
    return {field.name: value for field, value in Note.FromString(packed).ListFields()}
