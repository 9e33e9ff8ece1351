"""How whoever runs the entrants' programs tells a tournament which games may start. See docs/reference/http-api.md."""

from typing import Annotated, TypeAlias

from pydantic import BaseModel, ConfigDict, Field

from gamehall_proto.runs import MAX_MESSAGE_CHARACTERS
from gamehall_proto.seats import MAX_SEATS

Place: TypeAlias = tuple[int, int, int]
"""A game's round, its pairing's board, and its leg within that pairing. Each is counted from 1."""


class Call(BaseModel):
    """The programs for this game are ready."""

    model_config = ConfigDict(extra="forbid")

    place: Place
    players: list[str] = Field(max_length=MAX_SEATS)
    """As they were due. If a repair has given the game to others, the call is over."""
    game: int = Field(0, ge=0)
    """Its number, once the caller knows that it has begun. Such a call lets no other game start."""
    absent: list[str] = Field([], max_length=MAX_SEATS)
    """The players whose programs are not coming, and who need not be waited for."""
    broken_limits: dict[str, Annotated[str, Field(max_length=MAX_MESSAGE_CHARACTERS)]] = Field({}, max_length=MAX_SEATS)
    """By player, as a `RunReport` has it. The tournament gives it as the cause of that player's forfeit."""
    starts_afresh: bool = False
    """Each program is in a sandbox, and has been started for this game alone. So the game may share its seed."""
    was_unfair: bool = False
    """The caller has held a program up, so if the game's result is one that waits, it is played again."""


class ScheduledGame(BaseModel):
    place: Place
    players: list[str]
    """By seat."""
    withdrawn: list[str] = []
    """Those of them whose programs are not needed."""
    default_players: list[str] = []
    """Those of them for which a house player plays."""
    game: int = 0
    """Its number, if it has begun."""
    is_over: bool = False
    """Nothing more comes of its call. If it has no result, it is due again."""
    reason: str = ""
    """Why it has its result."""
    forfeits: dict[str, str] = {}
    """Why each player who gave it up did so, as the code of an ending."""
    absent: list[str] = []
    """The players who forfeited it by not showing up. At a table, it may have been played without them."""


class Schedule(BaseModel):
    due: list[ScheduledGame]
    """The games that can be called now."""
    called: list[ScheduledGame]
    """One for each call."""
    is_over: bool
