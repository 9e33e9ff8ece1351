"""What the hall and a runner say to each other.

A runner asks for work again and again. Each answer lists every job that it holds, so a lost answer costs nothing. A
job that is no longer listed has been taken back. Nothing of a job counts until the runner has reported on it.
"""

from typing import Annotated, Literal, TypeAlias

from pydantic import BaseModel, ConfigDict, Field

from gamehall_proto.arena.spec import MAX_CHECKS, MAX_LOG_CHARACTERS, ProgramLimits
from gamehall_proto.match.terms import SearchLimits
from gamehall_proto.runs import MAX_MESSAGE_CHARACTERS, RunReport
from gamehall_proto.seats import MAX_SEATS

Message: TypeAlias = Annotated[str, Field(max_length=MAX_MESSAGE_CHARACTERS)]


class JobProgram(BaseModel):
    """One version of an entrant's program."""

    model_config = ConfigDict(frozen=True)

    name: str
    version: int
    """Its id, which is unique in its arena. In a match, the player's place in the roster, from 1."""
    digest: str


class JobSeat(BaseModel):
    name: str
    program: JobProgram | None = None
    """`None` for a house player, which the hall seats."""
    token: str = Field("", repr=False)
    """Logs in for this seat of this job, and for nothing else."""
    options: dict[str, str] = {}
    """In a match, the engine's own."""
    search: SearchLimits | None = None
    """In a match."""


class CheckedGame(BaseModel):
    game: int
    seat: int


class _Job(BaseModel):
    id: int = 0
    """Given when it is handed out. Work that is handed out again has a new one."""
    arena: int = 0
    match: int = 0
    """The tournament's number, instead of an arena's."""
    game: str
    limits: ProgramLimits


class BuildJob(_Job):
    kind: Literal["build"] = "build"
    program: JobProgram


class GameJob(_Job):
    """The game starts when every program's seat has logged in and offered to play."""

    kind: Literal["game"] = "game"
    seats: list[JobSeat]


class ChecksJob(_Job):
    kind: Literal["checks"] = "checks"
    program: JobProgram
    checks: list[CheckedGame]


Job: TypeAlias = Annotated[BuildJob | GameJob | ChecksJob, Field(discriminator="kind")]


class Progress(BaseModel):
    """What the hall knows of a job."""

    job: int
    game: int = 0
    """Its game's number, once that has begun."""
    awaited: list[int] = []
    """Until then, the seats whose programs have not offered to play. It changes without a new revision."""
    is_over: bool = False
    """Its game is."""
    reason: str = ""
    """Why the game has its result. Empty if it has none."""
    forfeits: dict[int, str] = {}
    """By seat, as the code of an ending."""


class Assignment(BaseModel):
    revision: int
    """It changes whenever the rest does."""
    progress: list[Progress]
    """Of every job that the runner holds."""
    new: list[Job]
    """Those of them that it did not say that it has."""


class CheckResult(BaseModel):
    model_config = ConfigDict(extra="forbid")

    game: int
    outcome: Literal["survives", "fails", "unknown"]
    why: Message = ""
    """A sentence, unless it survives."""


class _Outcome(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Built(_Outcome):
    kind: Literal["built"] = "built"
    problem: Message = ""
    """Why the program cannot play, if it cannot. It completes "the program ..."."""
    log: str = Field("", max_length=MAX_LOG_CHARACTERS)


class Played(_Outcome):
    """The runner vouches that the game was fair."""

    kind: Literal["played"] = "played"
    runs: list[RunReport] = Field(max_length=MAX_SEATS)
    """One for each program, in the order of their seats, with logs of at most `MAX_LOG_CHARACTERS`."""
    absent: list[int] = Field([], max_length=MAX_SEATS)
    """The seats whose programs never came, by their own fault. Then there was no game."""


class Checked(_Outcome):
    kind: Literal["checked"] = "checked"
    results: list[CheckResult] = Field(max_length=MAX_CHECKS)


class GivenBack(_Outcome):
    """Nothing counts, and no entrant is to blame."""

    kind: Literal["given_back"] = "given_back"
    why: Message
    public_why: Message = ""
    """As much of that as anybody may read: nothing from a program, and no path or address."""
    cannot_run: list[int] = Field([], max_length=MAX_SEATS)
    """The ids of the versions that this runner's machine cannot build or start, such as for lack of a compiler."""


Outcome: TypeAlias = Annotated[Built | Played | Checked | GivenBack, Field(discriminator="kind")]
