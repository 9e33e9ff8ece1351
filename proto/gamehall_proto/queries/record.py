"""Requests that are answered from the database."""

from datetime import datetime
from typing import Annotated, Final

from pydantic import Field

from gamehall_proto.queries.base import MatchmakerRequest, Number, Paged, Word
from gamehall_proto.queries.tournaments import AboutTournament
from gamehall_proto.runs import RunReport

MAX_RUNS: Final = 64
"""In one request. Its body has room for only two with the longest logs."""

_Details = Annotated[
    bool, Field(description="False leaves out the words of forfeits, refused and late moves, and the programs' runs")
]


class ListStoredGames(MatchmakerRequest, topic="record.games", access="public"):
    """List the finished games that match, the latest first."""

    kind: Word | None = None
    player: Word | None = None
    tournament: Number | None = None
    arena: Annotated[Number | None, Field(description="Without it, of arenas' games only finals' are listed")] = None
    reason: Word | None = None
    since: datetime | None = None
    cursor: Annotated[Number | None, Field(description="The `more` of the page before")] = None
    limit: Annotated[int, Field(ge=1, le=200)] = 50


class ReplayGame(MatchmakerRequest, topic="record.replay", access="public"):
    """Get a finished game, with one page of its positions."""

    game: Number
    start: Annotated[int, Field(ge=0, lt=2**31, description="The `more` of the page before")] = 0
    seat: Annotated[int | None, Field(ge=0, lt=256, description="Give the positions as this seat was sent them")] = None
    states: Annotated[bool, Field(description="False leaves out the positions, so that a page has more steps")] = True
    details: _Details = True


class ExportGame(MatchmakerRequest, topic="record.export", access="public"):
    """Get a finished game in one of its file formats."""

    game: Number
    format: Word | None = None
    details: _Details = True


class ReviewGame(ReplayGame, topic="record.review", access="admin"):
    """Get a finished game with one page of its positions, and with its actions even while it is sealed."""


class ExportForReview(ExportGame, topic="record.export_for_review", access="admin"):
    """Get a finished game in one of its file formats, even while it is sealed."""


class StoreRuns(MatchmakerRequest, topic="runs.store", access="admin"):
    """Record what a game's programs used, did wrong and printed."""

    game: Number
    runs: Annotated[list[RunReport], Field(max_length=MAX_RUNS)]


class ListRuns(MatchmakerRequest, topic="record.runs", access="admin"):
    """List what a finished game's programs used, did wrong and printed."""

    game: Number


class ListRatings(Paged, topic="record.ratings", access="public"):
    """List the ratings by game, the best first."""

    kind: Word | None = None
    player: Word | None = None
    search: Annotated[Word | None, Field(description="Only the names that contain this")] = None
    top: Annotated[Number | None, Field(description="Only the first so many of each game")] = None


class AboutPlayer(MatchmakerRequest, abstract=True):
    name: Word
    tournament: Annotated[Number | None, Field(description="Only its games. A match's names are its own")] = None


class GetPlayer(AboutPlayer, topic="record.player", access="public"):
    """Get what a name stands for, with its ratings, its numbers of games and its latest competitions."""


class ListPlayerGames(AboutPlayer, topic="record.player_games", access="public"):
    """List a player's finished games with what each came to, the latest first."""

    kind: Word | None = None
    opponent: Word | None = None
    cursor: Annotated[Number | None, Field(description="The `more` of the page before")] = None
    limit: Annotated[int, Field(ge=1, le=50)] = 20


class GetPlayerResults(AboutPlayer, topic="record.player_results", access="public"):
    """Add up the results of a player's latest games, in all and against each opponent."""

    cursor: Annotated[Number | None, Field(description="The `more` of the answer before, for earlier games")] = None


class GetPlayerRatings(MatchmakerRequest, topic="record.player_ratings", access="public"):
    """Get a player's rating in one game over time."""

    name: Word
    kind: Word


class ListAccounts(Paged, topic="record.accounts", access="admin"):
    """List the registered names."""


class ListProfiles(Paged, AboutTournament, topic="record.profiles", access="admin"):
    """List what rosters say about a tournament's entrants."""


class GetFullNames(AboutTournament, topic="record.full_names", access="admin"):
    """Get the full names of a tournament's entrants."""


class GetPublicNames(AboutTournament, topic="record.public_names", access="public"):
    """Get those full names of a tournament's entrants that anyone may see."""
