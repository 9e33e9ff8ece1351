"""Requests about the kinds of game, the live games and the seats in them."""

from typing import Annotated, Any

from pydantic import Field

from gamehall_proto.queries.base import MatchmakerRequest, Number, Paged, Word


class ListKinds(MatchmakerRequest, topic="kinds", access="public"):
    """List the kinds of game, with their options and their house players."""


class GetRenderer(MatchmakerRequest, topic="renderer", access="public"):
    """Get the script with which an installed game draws itself."""

    kind: Word


class GetEmblem(MatchmakerRequest, topic="emblem", access="public"):
    """Get the picture that stands for an installed game."""

    kind: Word


class CheckOptions(MatchmakerRequest, topic="terms", access="internal"):
    """Check that a game has these options and that a player can play with them, and fill in the rest."""

    kind: str
    options: dict[str, Any]
    name: str
    limits: str
    """From `encode_limits`."""


class ListLobbyGames(Paged, topic="games", access="public"):
    """List the live games, the oldest first."""


class ListLiveGames(Paged, topic="live", access="public"):
    """List the live games with their tournaments, the newest first."""

    kind: Word | None = None
    player: Annotated[Word | None, Field(description="A match's games are among them only with `tournament`")] = None
    tournament: Number | None = None
    game: Annotated[Number | None, Field(description="Only this one, if it is live. The others are ignored")] = None


class GetLiveGame(MatchmakerRequest, topic="live.game", access="public"):
    """Get a live game, and whether it will be rated."""

    game: Number


class LocateGame(MatchmakerRequest, topic="locate", access="internal"):
    """Find the referee of a game that is to be watched, or its ending if it has just ended."""

    game: int


class ResumeSeat(MatchmakerRequest, topic="resume", access="internal"):
    """Move a seat to this ticket."""

    game: int
    seat: int
    key: str
    ticket: int
    login: int
    """With 0, the connection also gets the seat's name, if it is to be had."""
    omitted: int = 0
    """As in `Seat`."""


class FindOwnSeat(MatchmakerRequest, topic="own_seat", access="internal"):
    """Find the latest seat, in a live game of one of these kinds, that a registered name took with this token."""

    name: str
    mark: str
    kinds: list[str]


class HoldsJournal(MatchmakerRequest, topic="holds", access="internal"):
    """Find out whether a hand-over of this game would ask this gateway for its journal."""

    game: int
