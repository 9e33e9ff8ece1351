"""What makes a player of a program that talks on its standard streams."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from typing import Any, Self

from gamehall_clients.programs.launchers.run import Run
from gamehall_clients.sdk.bots import Bot, Decide, PerGame, Table
from gamehall_clients.sdk.dial import ClientError
from gamehall_proto.runs import RunReport


class CannotPlay(ClientError):
    """The fault is the program's. Any other `ClientError` from a bridge is the machine's, or its user's."""

    def __init__(self, message: str, *, is_late: bool = False) -> None:
        super().__init__(message)
        self.is_late = is_late


class Bridge(ABC):
    """An async context manager. Entering raises `CannotPlay` if the program cannot play at all; leaving ends it."""

    only: Mapping[str, Sequence[Any]]
    """For `Client.only`, once it has been entered."""
    on_report: Callable[[Table, RunReport], None]
    """Is called once for each game, as `sit` ends."""

    @property
    def bot(self) -> Bot:
        """A bot that gets ready before each game."""
        return PerGame(self.sit, self.get_ready)

    @property
    @abstractmethod
    def runs(self) -> list[Run]:
        """Those of the program that have been started and are not yet done with."""

    async def __aenter__(self) -> Self:
        return self

    @abstractmethod
    async def __aexit__(self, *_: object) -> None: ...

    @abstractmethod
    async def get_ready(self, core: int | None = None) -> None:
        """Have a process waiting for the next game. A program that fails at that forfeits the game."""

    @abstractmethod
    def sit(self, table: Table) -> AbstractAsyncContextManager[Decide]:
        """Play one game. A fault or a broken limit raises `Forfeit`."""

    @abstractmethod
    async def rest(self) -> None:
        """No game is coming for now, even if `get_ready` was called for one. Take no more CPU time from others."""
