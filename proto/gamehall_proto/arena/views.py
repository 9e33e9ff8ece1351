"""The hall's answers about an arena. Ratings are in Elo, and an error is half the width of a 95% interval."""

from typing import Literal, TypeAlias

from pydantic import AwareDatetime, BaseModel

from gamehall_proto.arena.jobs import CheckResult
from gamehall_proto.arena.spec import ArenaSpec, EntrantKind
from gamehall_proto.runs import Failure

VersionStatus: TypeAlias = Literal["waiting", "building", "trial", "accepted", "failed"]
Verdict: TypeAlias = Literal["too_early", "stronger", "weaker", "no_difference"]


class ArenaSummary(BaseModel):
    id: int
    title: str
    game: str
    deadline: AwareDatetime | None
    is_closed: bool
    """Its deadline has passed. An entrant may still have an extension."""
    is_paused: bool
    is_settled: bool
    """No version waits, every version that stands has had its games, and the ratings count them all."""
    entrants: int
    """People, without the withdrawn."""
    games: int
    """Those that count for the ratings."""


class LadderRow(BaseModel):
    name: str
    kind: EntrantKind
    version: int | None
    """The one that stands."""
    rank: int | None
    """Among people. A mark has none, nor has an entrant without a rated game."""
    rating: float | None
    error: float | None
    games: int
    is_provisional: bool
    """The version has yet to have all its games, or after the deadline its closing games."""


class ArenaReport(ArenaSummary):
    spec: ArenaSpec
    now: AwareDatetime
    """By the hall's clock, which decides the deadline."""
    waiting_for: str
    """Why it cannot go on by itself just now, as a sentence."""
    games_to_play: int
    """About how many the ladder still needs."""
    ladder: list[LadderRow]
    """The best first, and then those without a rating."""
    finals: list[int]
    """The numbers of its tournaments."""


class RatingStep(BaseModel):
    """From this time on, that version stood. Its rating is today's, so all steps are on one scale."""

    since: AwareDatetime
    version: int | None
    rating: float | None
    error: float | None


class RatingLine(BaseModel):
    name: str
    kind: EntrantKind
    steps: list[RatingStep]


class RatingHistory(BaseModel):
    lines: list[RatingLine]


class Score(BaseModel):
    """Against one opponent. At a table, a win is a better place than it had."""

    opponent: str
    wins: int
    draws: int
    losses: int


class Comparison(BaseModel):
    """Of a version with the one that it replaced."""

    version: int
    verdict: Verdict
    difference: float | None
    error: float | None


class VersionReport(BaseModel):
    version: int
    submitted_at: AwareDatetime
    status: VersionStatus
    rating: float | None
    error: float | None
    games: int
    comparison: Comparison | None


class EntrantReport(BaseModel):
    """What anybody may know of an entrant."""

    row: LadderRow
    withdrawn: bool
    versions: list[VersionReport]
    """The latest first. Only those that are accepted and not disqualified are public."""
    scores: list[Score]
    """Of the version that was asked for, or else of the one that stands, in rated games."""


class OwnVersionReport(VersionReport):
    digest: str
    """The SHA-256 of its files, as `archive.py` packs them."""
    size_bytes: int
    has_source: bool
    has_build_log: bool
    problem: str
    """Why it failed. It completes "the program ..."."""
    trial_game: int | None
    checks: list[CheckResult] | None
    """`None` while they have yet to be run."""
    failed_games: list[int] = []
    """Those of the entrant's checks that it lost itself after its trial, the latest first."""
    may_have_failed_more: bool = False
    """Only the latest failures are kept, and the entrant has had that many."""
    disqualified: bool
    note: str
    """The organiser's, about a disqualification."""


class Check(BaseModel):
    """A game that the entrant lost by a failure, and that each new version is put again."""

    game: int
    seat: int
    version: int
    failure: Failure


class OwnReport(BaseModel):
    """What only an entrant and the organiser may know."""

    row: LadderRow
    withdrawn: bool
    versions: list[OwnVersionReport]
    scores: list[Score]
    deadline: AwareDatetime | None
    """Its own, with any extension."""
    why_no_submission: str
    """Empty if it may submit now."""
    waiting_for: str
    checks: list[Check]
    challenge_games_waiting: int
    challenge_games_left: int
    """Today."""


class Extension(BaseModel):
    name: str
    until: AwareDatetime


class Extensions(BaseModel):
    extensions: list[Extension]
    """Those that are still open, the first to end first."""


class Grade(BaseModel):
    row: LadderRow
    withdrawn: bool
    submitted_at: AwareDatetime | None
    """Of the version that stands."""
    last_version: int | None
    """Its latest submission, whatever became of it."""
    extension: AwareDatetime | None
    disqualified: list[int]
    marks: list[Score]
    """Of the version that stands, against each fixed mark."""


class FinalRanks(BaseModel):
    tournament: int
    is_finished: bool
    ranks: dict[str, int]
    """By name."""


class Grades(BaseModel):
    arena: ArenaSummary
    marks: list[str]
    open_extensions: list[str]
    """The entrants who may still submit."""
    grades: list[Grade]
    """For every person, in the order of the ladder."""
    finals: list[FinalRanks] = []
    """Without those that were cancelled."""
