"""What is asked of a match, beyond what is asked of any tournament."""

from typing import Annotated, Final, Literal, Self, TypeAlias

from pydantic import BaseModel, ConfigDict, Field, model_validator

from gamehall_proto.arena.spec import ProgramLimits

MAX_PLAYERS: Final = 32
MAX_MATCH_GAMES: Final = 10_000_000
MAX_CONCURRENCY: Final = 1024
MAX_ENGINE_OPTIONS: Final = 500
"""Of one player. An engine that is being tuned has hundreds."""
MAX_OPTION_CHARACTERS: Final = 1000

_WEEK_S: Final = 7 * 24 * 3600
_Text: TypeAlias = Annotated[str, Field(max_length=MAX_OPTION_CHARACTERS)]


class _Terms(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


class TimeControl(_Terms):
    """`MOVES/SECONDS+INCREMENT`."""

    moves: int = Field(0, ge=0, le=1000)
    """After so many of a player's moves, `base_s` is added again. With 0 it is for the whole game."""
    base_s: float = Field(gt=0, le=_WEEK_S)
    increment_s: float = Field(0, ge=0, le=3600)


class SearchLimits(_Terms):
    """How long one player may think. The referee keeps the times, and the engine is trusted with the rest."""

    time_control: TimeControl | None = None
    movetime_s: float = Field(0, ge=0, le=_WEEK_S)
    nodes: int = Field(0, ge=0, lt=2**53)
    depth: int = Field(0, ge=0, le=1000)


class Player(_Terms):
    """It has the name and the place of the same index in the tournament's roster."""

    house: str = Field("", max_length=32)
    """The house player that plays. Without one it is a program."""
    digest: str = Field("", pattern="^([0-9a-f]{64})?$")
    """Of the program's files."""
    options: dict[_Text, _Text] = Field({}, max_length=MAX_ENGINE_OPTIONS)
    """The engine's own."""
    limits: SearchLimits = SearchLimits()


class Adjudication(_Terms):
    """When the referee ends a game early. A rule whose number of moves is 0 is off, and a move is one by each side."""

    loss_cp: int = Field(0, ge=0, le=1_000_000)
    loss_moves: int = Field(0, ge=0, le=1000)
    """A player loses once it has seen at least `loss_cp` against it for so many moves in a row."""
    draw_after_move: int = Field(0, ge=0, le=100_000)
    draw_cp: int = Field(0, ge=0, le=1_000_000)
    draw_moves: int = Field(0, ge=0, le=1000)
    """Drawn once, after `draw_after_move`, both have seen at most `draw_cp` either way for so many moves in a row."""
    max_moves: int = Field(0, ge=0, le=100_000)
    """Drawn after so many moves."""


class Sprt(_Terms):
    """A sequential test of whether the first player is `elo1` better than the second, or only `elo0`."""

    elo0: float = Field(ge=-1000, le=1000)
    elo1: float = Field(ge=-1000, le=1000)
    alpha: float = Field(0.05, gt=0, lt=0.5)
    beta: float = Field(0.05, gt=0, lt=0.5)
    model: Literal["normalized", "logistic"] = "normalized"

    @model_validator(mode="after")
    def _is_ordered(self) -> Self:
        if self.elo0 >= self.elo1:
            raise ValueError("the first Elo of a test must be below the second")
        return self


class MatchTerms(_Terms):
    players: tuple[Player, ...] = Field(min_length=2, max_length=MAX_PLAYERS)
    games: int = Field(ge=2, le=MAX_MATCH_GAMES, multiple_of=2)
    """The most that any two players who meet play."""
    sprt: Sprt | None = None
    """Only for two players."""
    adjudication: Adjudication = Adjudication()
    program_limits: ProgramLimits = ProgramLimits()
    """Where programs run in a sandbox."""
    is_local: bool = False
    """Its programs are not sent to the hall, so only a runner that asks for this match by number can play it."""

    @model_validator(mode="after")
    def _is_coherent(self) -> Self:
        if self.sprt and len(self.players) > 2:
            raise ValueError("a sequential test is between two players")
        return self
