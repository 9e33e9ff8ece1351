"""What a runner needs from an entrant's program, whatever its protocol."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Final, Self

from gamehall_clients.programs.log import Log
from gamehall_clients.programs.program import Program
from gamehall_proto.calls import ScheduledGame
from gamehall_proto.runs import RunReport

MIN_PATIENCE_S: Final = 5
EXIT_S: Final = 0.5
"""A client's connection closes a moment before its end is known."""


@dataclass(frozen=True)
class Login:
    host: str
    port: int
    """The hall's JSON port."""
    token: str = field(repr=False)


class Entrant(ABC):
    """An async context manager. Entering raises `CannotPlay` if the program cannot play, and leaving ends it.

    After `check_in` and `rest`, each game is `get_ready`, `stay_ready` until the game has begun, `finish` and `rest`.
    """

    def __init__(self, program: Program, log: Log, login: Login, patience_s: float) -> None:
        """`patience_s` is how long it may be unconnected while a game waits for it."""
        self.program = program
        self.log = log
        self.problem = ""
        """Why it will play no game. It completes "the program ..."."""
        self.why_absent = ""
        """Why it will miss the game that it is getting ready for, in the same form."""
        self._login = login
        self._patience_s = max(patience_s, MIN_PATIENCE_S)

    async def __aenter__(self) -> Self:
        return self

    @abstractmethod
    async def __aexit__(self, *_: object) -> None: ...

    @abstractmethod
    async def check_in(self) -> None:
        """Wait until it is connected, or has a `problem`. May be cancelled."""

    @abstractmethod
    async def get_ready(self, core: int, on_news: Callable[[int], None]) -> None:
        """Wait until its game can begin, or its time for that is up.

        If it sees that game begin or end, it calls `on_news` with the game's number.
        """

    @abstractmethod
    def share_core(self) -> None:
        """It is ready. For this game it runs only while it is to move, if we can tell when that is."""

    @abstractmethod
    async def stay_ready(self) -> None:
        """The hall has just said that the game has not begun."""

    @abstractmethod
    async def finish(self, game: ScheduledGame) -> RunReport | None:
        """The call is over. Returns its report, if it has played."""

    def broken_limit(self) -> str:
        """The limit for which its program has been killed, if the hall sees no more than a lost connection."""
        return ""

    def has_sat_in(self, game: ScheduledGame) -> bool:
        return bool(game.game) and self.program.name in game.players and self.program.name not in game.absent

    @abstractmethod
    async def rest(self) -> None:
        """Its core goes to another program."""
