"""Requests that start games, and requests about the tables that are filling."""

from typing import Annotated, Any, TypeAlias

from pydantic import Field

from gamehall_proto.queries.base import MatchmakerRequest, Number, Paged, Word
from gamehall_proto.seats import MAX_SEATS

HouseSeats: TypeAlias = Annotated[int, Field(ge=0, lt=MAX_SEATS, description="The most house players to add")]


class Challenge(MatchmakerRequest, topic="challenge", access="internal"):
    """Start a game between this ticket and a named player."""

    ticket: int
    opponent: str
    kind: str | None = None
    """By default, the only game that the opponent plays, or else the hall's default game."""
    options: dict[str, Any] = Field(default_factory=dict)
    turns_only: bool = False
    """The challenger's protocol cannot follow a real-time game."""


class StartDemonstration(MatchmakerRequest, topic="demonstration", access="personal"):
    """Start a game among house players, or get the newest such game if no more can start."""

    kind: Word


class ListTables(Paged, topic="tables", access="public"):
    """List the tables that are filling."""


class StartTable(MatchmakerRequest, topic="table.start", access="admin"):
    """Start the game at a table that is filling."""

    table: Number
    house: HouseSeats = 0


class StartOwnTable(MatchmakerRequest, topic="table.begin", access="internal"):
    """Start the game at the table where this ticket sat down first."""

    ticket: int
    house: HouseSeats = 0
