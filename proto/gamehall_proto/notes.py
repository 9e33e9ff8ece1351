"""What a player thought of its move. It goes on record, and no other player is told."""

from pydantic import BaseModel, ConfigDict, Field


class MoveNote(BaseModel):
    """Scores are from the mover's side."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, defer_build=True)

    score: int | None = Field(None, gt=-(2**31), lt=2**31)
    """In hundredths of a pawn, or of the game's own unit."""
    mate: int | None = Field(None, gt=-(2**15), lt=2**15)
    """Instead of a score: it wins in so many of its own moves, or loses if that is not above 0."""
    depth: int | None = Field(None, ge=0, lt=2**15)
