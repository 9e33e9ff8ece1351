"""A tournament as it is created, stored and shown: the same JSON in the database and over HTTP."""

from typing import Annotated, Any, Final, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from gamehall_proto.errors import HallError
from gamehall_proto.names import check_name, is_plain, key_of

MAX_ENTRANTS: Final = 256
MAX_GAMES: Final = 50_000

Status = Literal["open", "running", "paused", "finished", "cancelled"]
Seconds = Annotated[float, Field(ge=0, le=7 * 24 * 3600)]


class Spec(BaseModel):
    """What an organiser asks for."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    title: str = Field("", max_length=100)
    game: str = Field(max_length=100)
    format: Literal["league", "cup", "swiss"] = "league"
    rules: Literal["usual", "strict"] = "usual"
    """`usual`: half points, byes, tie-breaks. `strict`: a coin for draws, default players, cheaters to the bottom."""
    roster: list[str] = Field([], max_length=MAX_ENTRANTS)
    size: int | None = Field(None, ge=0, le=MAX_ENTRANTS)
    """Instead of a roster: the next so many to arrive. It starts by itself when they have."""
    rounds: int | None = Field(None, ge=1, le=MAX_ENTRANTS)
    """For a Swiss. By default, enough to find a winner."""
    games_per_pairing: int = Field(1, ge=1, le=100)
    options: dict[str, Any] = {}
    """The game's options, time control included."""
    absent_wait_s: Seconds = 60
    """An entrant who has not been logged in for this long forfeits each game that falls due."""
    busy_wait_s: Seconds = 600
    """How long a game waits for an entrant who is logged in but not free."""
    default_player: str = Field("", max_length=32)
    """The house player that plays for default players. By default, the game's random one."""
    extra_defaults: int = Field(0, ge=0, le=MAX_ENTRANTS)
    """Under the strict rules, default players that join the field before it is filled up to a power of two."""
    seed: int | None = Field(None, ge=0, lt=2**53)
    """For the coin."""

    @model_validator(mode="after")
    def _is_coherent(self) -> Self:
        if bool(self.roster) == (self.size is not None):
            raise ValueError("give either a roster or a size")
        if self.rounds and self.format != "swiss":
            raise ValueError("only a Swiss takes a number of rounds")
        if self.extra_defaults and self.rules != "strict":
            raise ValueError("only the strict rules have default players")
        if self.extra_defaults + (self.size or len(self.roster)) > MAX_ENTRANTS:
            raise ValueError(f"a field has at most {MAX_ENTRANTS} players")
        if not is_plain(self.title):
            raise ValueError("a title has no control characters")
        seen = set()
        for name in self.roster:
            try:
                key = key_of(check_name(name))
            except HallError as error:
                raise ValueError(f"{name[:40]!r}: {error}") from None
            if key in seen:
                raise ValueError(f"{name} is on the roster twice")
            seen.add(key)
        return self


class Entrant(BaseModel):
    name: str
    slot: int
    """Its place in the schedule. A default player takes over the slot of the cheater that it replaces."""
    label: str = ""
    """The name as the player sent it, if it had to be changed."""
    house: str = ""
    """For a default player, the house player that plays for it."""
    cheated: str = ""
    """What it did, under the strict rules."""


class Bout(BaseModel):
    """One game of a pairing."""

    entrants: tuple[int, int] | None = None
    """By seat. Known once the game is about to start."""
    game: int = 0
    """The only game that counts for it. 0 if none was played."""
    points: tuple[float, float] | None = None
    """By seat, once it is decided."""
    reason: str = ""
    faults: int = 0
    """How often the game's own code has failed."""


class Match(BaseModel):
    """A pairing. The first slot has the first seat in the first game, and then they alternate."""

    round: int
    board: int
    slots: tuple[int, int | None]
    """With `None`, it is a bye."""
    bouts: list[Bout]

    def points(self) -> tuple[float, float]:
        """What each of the two slots has scored so far."""
        decided = [bout.points[::-1] if i % 2 else bout.points for i, bout in enumerate(self.bouts) if bout.points]
        return sum(points[0] for points in decided), sum(points[1] for points in decided)


class Head(BaseModel):
    """All of a tournament but its pairings."""

    id: int
    spec: Spec
    seed: int
    nonce: str = ""
    """Names the request that created it, so that a repeat of that request creates no other."""
    status: Status = "open"
    entrants: list[Entrant] = []
    round: int = 0
    rounds: int = 0


class Standing(BaseModel):
    rank: int = 0
    entrant: int
    name: str
    points: float = 0
    wins: int = 0
    draws: int = 0
    losses: int = 0
    tie_breaks: dict[str, float] = {}
    cheated: str = ""


class Report(BaseModel):
    """A tournament as it is shown."""

    head: Head
    matches: list[Match]
    standings: list[Standing]
    present: list[int] = []
    """The entrants who are logged in."""
