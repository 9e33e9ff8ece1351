"""What is stored of an arena: a head, a page for each entrant and each version, and one of half-played sets.

Every later release must read these, so a new field needs a default, and no field may change its meaning. The record's
reader parses the head's `spec.title` and `spec.game`, and an entrant's `name` and `kind`.
"""

from datetime import datetime
from typing import ClassVar, Final, Literal, TypeAlias

from pydantic import BaseModel

from gamehall_proto.arena.spec import ArenaSpec, EntrantKind
from gamehall_proto.runs import Failure

DISQUALIFIED: Final = "was disqualified before it was accepted"
"""The `problem` of a version that is tried after all if that is undone."""


class Head(BaseModel):
    page_kind: ClassVar[str] = "head"

    id: int
    spec: ArenaSpec
    """With the seats and every option filled in."""
    nonce: str = ""
    invitation: str | None = None
    is_paused: bool = False


class Standing(BaseModel):
    """From this time on, that version stood."""

    since: datetime
    version: int | None


class FailedGame(BaseModel):
    game: int
    seat: int
    version: int
    failure: Failure


class Challenge(BaseModel):
    nonce: str
    asked_at: datetime
    versions: list[int]
    """The ids of the challenger's and of its opponent's."""
    seeds: list[int]
    """One for each set."""
    unplayed: list[int]
    """Its games are counted from 0, set after set."""


class Entrant(BaseModel):
    page_kind: ClassVar[str] = "entrant"

    id: int
    name: str
    kind: EntrantKind
    withdrawn: bool = False
    extension: datetime | None = None
    history: list[Standing] = []
    """Oldest first."""
    checks: list[FailedGame] = []
    """Oldest first."""
    challenges: list[Challenge] = []
    """Those that count against its allowance, or that have games to play."""


class Version(BaseModel):
    page_kind: ClassVar[str] = "version"

    id: int
    entrant: int
    number: int
    """The entrant's own, from 1."""
    submitted_at: datetime
    preference: int = 0
    """Submitting or choosing a version gives it its entrant's highest. Of those that can stand, the highest does."""
    status: Literal["waiting", "built", "accepted", "failed"] = "waiting"
    upload: str = ""
    """The nonce that it came with."""
    repeated_upload: str = ""
    """That of the latest upload of its files."""
    digest: str = ""
    size_bytes: int = 0
    has_source: bool = False
    has_build_log: bool = False
    problem: str = ""
    lacks_runner: bool = False
    """It failed only because no runner could run it."""
    trial_game: int | None = None
    replaced: int | None = None
    """The id of the version that stood when this one was accepted."""
    checks: dict[int, tuple[Literal["survives", "fails", "unknown"], str]] | None = None
    """By game, the outcome and why. `None` until they have been run."""
    disqualified: bool = False
    note: str = ""

    @property
    def is_waiting(self) -> bool:
        return self.status in ("waiting", "built")


class LadderSet(BaseModel):
    table: tuple[int, ...]
    """The ids of its versions, by seat in its first game."""
    seed: int
    unplayed: list[int]
    """Its games go by how far their seats are rotated."""
    deadline: int = 0
    """As `pack_result` takes it."""


class BegunSets(BaseModel):
    page_kind: ClassVar[str] = "sets"

    sets: list[LadderSet]


Page: TypeAlias = Head | Entrant | Version
