"""What a bot is: a function from a `Turn` to an action, or something that makes such a function for each game."""

import inspect
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Final, Literal, Self

from gamehall_clients.sdk.notes import action_of
from gamehall_clients.sdk.threads import in_thread

_TIME_OPTIONS: Final = {"clock_s": "base_ms", "increment_s": "increment_ms", "move_timeout_s": "move_ms"}


@dataclass(frozen=True)
class Table:
    """What holds for a whole game."""

    game: int
    kind: str
    seat: int
    """The bot's index in `players`."""
    players: list[str]
    options: dict[str, Any]
    """Where each seat has its own time control, as in a match, the options on time are this seat's."""
    untimed: bool = field(default=False, kw_only=True)
    """The players asked for no time limit. The one on each move only frees a house player, and is not time to spend."""

    @classmethod
    def from_event(cls, start: Mapping[str, Any]) -> Self:
        seat, options = start["seat"], start["options"]
        if controls := start.get("time_controls"):
            options = options | {option: controls[seat][key] / 1000 for option, key in _TIME_OPTIONS.items()}
        return cls(start["game"], start["kind"], seat, start["players"], options, untimed=start.get("untimed", False))

    def forfeit_in(self, event: Mapping[str, Any]) -> str:
        """The reason for which this seat has forfeited, if a `state` or `end` event says that it has."""
        return next((each["reason"] for each in event.get("forfeits", ()) if each["seat"] == self.seat), "")

    def turn(self, state: Mapping[str, Any]) -> "Turn":
        """The turn that a `state` event puts to this seat."""
        return Turn(
            self.game,
            self.kind,
            self.seat,
            self.players,
            self.options,
            untimed=self.untimed,
            view=state["view"],
            legal=state.get("legal"),
            time_ms=state.get("time_ms"),
            clocks_ms=state.get("clocks_ms"),
            changes=state.get("changes", []),
            real_time="changes" in state,
            increments_ms=state.get("increments_ms"),
            moves_to_go=state.get("moves_to_go"),
        )


@dataclass(frozen=True)
class Turn(Table):
    view: Any
    """All that the seat may know of the position."""
    legal: list[Any] | None
    """`None` in a game that does not list its actions."""
    time_ms: int | None
    """Time for this move; `None` for no limit."""
    clocks_ms: list[int | None] | None
    """What is left to each seat, in a game with clocks. In a match, one seat may have none."""
    changes: list[Any] = field(default_factory=list)
    """In a real-time game, those of each tick since the bot was last called, or since a whole view."""
    real_time: bool = False
    """The bot returns a list of actions."""
    increments_ms: list[int] | None = None
    """By seat, where each has its own time control."""
    moves_to_go: int | None = None
    """With this one, the moves until the seat's clock is topped up, if it will be."""


@dataclass(frozen=True)
class Result:
    table: Table
    result: Literal["win", "loss", "draw", "void", "unknown"]
    """`unknown` if the hall had forgotten the game by the time the bot was back."""
    reason: str
    message: str
    """The reason, for people."""
    _: KW_ONLY
    scores: list[float] | None = None
    """By seat, in a game that gives any. Higher is better."""
    places: list[int] | None = None
    """By seat, from 1, unless the result is `void` or `unknown`. Seats that are level share the better place."""
    forfeit: str = ""
    """If the bot itself has forfeited, the reason, such as `timeout`."""

    @classmethod
    def from_event(cls, table: Table, end: Mapping[str, Any]) -> Self:
        return cls(
            table,
            end["result"],
            end["reason"],
            end["message"],
            scores=end.get("scores"),
            places=end.get("places"),
            forfeit=table.forfeit_in(end),
        )

    @property
    def score(self) -> float | None:
        return self.scores[self.table.seat] if self.scores else None

    @property
    def place(self) -> int | None:
        return self.places[self.table.seat] if self.places else None


class Resign(Exception):
    """A bot raises this to give the game up. The other players are shown its text."""


class Forfeit(Resign):
    """The program that the bot plays for has failed. A strict tournament counts that as cheating."""


Decide = Callable[[Turn], Any]
"""Returns an action, as a JSON value or `Noted`, or in a real-time game a list of actions. It may be `async`."""


@dataclass(frozen=True)
class PerGame:
    sit: Callable[[Table], AbstractAsyncContextManager[Decide]]
    prepare: Callable[[], Awaitable[None]] | None = None
    """Is awaited before each game. The hall starts none until it returns, so its time is on no clock."""


Bot = Decide | PerGame


def per_game(generator: Callable[[Table], AsyncIterator[Decide]]) -> PerGame:
    """Make a bot of an async generator that sets up for one game, yields a function, and cleans up in `finally`."""
    return PerGame(asynccontextmanager(generator))


async def ask(decide: Decide, turn: Turn) -> Any:
    """The action alone, without any note."""
    return action_of(await answer_of(decide, turn))


async def answer_of(decide: Decide, turn: Turn) -> Any:
    """A plain function gets a thread of its own, which neither stops heartbeats nor keeps the program from ending."""
    if inspect.iscoroutinefunction(decide):
        return await decide(turn)
    action = await in_thread(lambda: decide(turn))
    return await action if inspect.isawaitable(action) else action
