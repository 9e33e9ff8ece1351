"""What an organiser asks of an arena, and the limits that hold in every arena."""

from typing import Annotated, Any, Final, Literal, Self, TypeAlias

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, model_validator

from gamehall_proto.names import is_plain
from gamehall_proto.seats import MAX_SEATS

MAX_OPEN_ARENAS: Final = 32
"""In one hall, whose deadlines have not passed."""
MAX_ENTRANTS: Final = 2000
MAX_MARKS: Final = 10
MAX_VERSIONS: Final = 500
"""Of one entrant."""
MAX_SUBMISSIONS_PER_HOUR: Final = 20
MAX_UPLOADS_PER_HOUR: Final = 120
"""Those that are refused, or that make no new version, count too."""
MAX_CHANGES_PER_HOUR: Final = 60
"""Of which of an entrant's versions stands."""
MAX_WAITING_VERSIONS: Final = 3
"""Of one entrant, that are neither accepted nor failed."""
MAX_KEPT_SOURCE_BYTES: Final = 128 << 20
"""Of one entrant. Beyond it the oldest versions lose their files, but never the latest or the one that stands."""
MAX_RULES_CHARACTERS: Final = 20_000
MAX_CHECKS: Final = 20
MAX_CHALLENGE_GAMES: Final = 12
"""In one request."""
MAX_CHALLENGE_GAMES_PER_DAY: Final = 60
"""In any 24 hours."""
MAX_LOG_CHARACTERS: Final = 1 << 14
"""Of a build's output, and of one program's log in one game."""
KEPT_LOGS: Final = 200
"""An entrant has the logs of so many of its latest games, and those of its checks."""

Purpose: TypeAlias = Literal["trial", "ladder", "challenge", "final"]
"""Why a game was played. Only the ladder's are rated."""
EntrantKind: TypeAlias = Literal["person", "reference", "house"]
"""The last two are fixed marks: a program of the organiser's, or a house player."""
Title: TypeAlias = Annotated[str, Field(max_length=100)]
Rules: TypeAlias = Annotated[
    str, Field(max_length=MAX_RULES_CHARACTERS, description="The organiser's own words, as plain text")
]


class ProgramLimits(BaseModel):
    """What one program may use in one game."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    memory_mb: int = Field(1024, ge=16, le=1 << 20)
    processes: int = Field(128, ge=1, le=10_000)
    disk_mb: int = Field(64, ge=1, le=1 << 16)
    output_mb: int = Field(16, ge=1, le=1 << 16)
    start_up_s: float = Field(10, ge=0, le=600)


class ArenaSpec(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    title: Title = ""
    game: str = Field(max_length=100)
    seats: int | None = Field(None, ge=2, le=MAX_SEATS, description="By default, the fewest that the game allows")
    options: dict[str, Any] = Field({}, description="The game's options. They never change afterwards")
    limits: ProgramLimits = ProgramLimits()
    rules: Rules = ""
    deadline: AwareDatetime | None = None
    games: int = Field(
        100, ge=2, le=10_000, description="For each new version, and afresh after the deadline for each that stands"
    )
    games_per_mark: int = Field(20, ge=2, le=1000, description="Further closing games, against each fixed mark")
    by_invitation: bool = Field(False, description="Whoever has the arena's invitation can enter")

    @model_validator(mode="after")
    def _has_plain_title(self) -> Self:
        if not is_plain(self.title):
            raise ValueError("a title has no control characters")
        return self
