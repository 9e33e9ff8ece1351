"""What the bridge needs from an engine protocol."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from gamehall_clients.programs.engines.process import Process
from gamehall_clients.programs.engines.time_left import NO_LIMITS, TimeLeft
from gamehall_clients.sdk.bots import Turn


class Engine(ABC):
    """The conversation with one process: `start`, and for each game `new_game`, `move` on each turn, and `stop`.

    Any call may be cancelled, or raise `EngineFault`.
    """

    game: ClassVar[str]
    title: ClassVar[str]
    """The protocol's name, for people."""
    needs_legal: ClassVar[bool] = True
    """Whether it checks its moves against the turn's `legal`."""
    takes_depth: ClassVar[bool] = False
    takes_nodes: ClassVar[bool] = False
    least_movetime_s: ClassVar[float] = 0
    """The shortest time for a move that the protocol can state."""

    def __init__(self) -> None:
        self.process = Process()
        """Is running before `start`."""
        self.search = NO_LIMITS
        """Is set before `start`, and has only what the protocol takes."""

    @property
    def is_reusable(self) -> bool:
        """Whether it can play another game after this one."""
        return True

    @abstractmethod
    async def start(self, options: Mapping[str, str]) -> None:
        """Shake hands, and set the user's options."""

    async def limits(self) -> Mapping[str, Sequence[Any]]:
        """The game's options that it cannot take every value of, as `Client.only` has them."""
        return {}

    @abstractmethod
    async def new_game(self) -> None:
        """Have it forget any earlier game, and wait until it is ready for the next."""

    @abstractmethod
    async def move(self, turn: Turn, time: TimeLeft) -> Any:
        """A legal action, perhaps `Noted`, however long that takes. Raises `Resign` if the engine gives up."""

    @abstractmethod
    async def stop(self) -> None:
        """Wait until it has stopped thinking, if the game ended during its `move`."""
