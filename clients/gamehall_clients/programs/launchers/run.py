"""One run of a program: its first process, and all that this starts."""

import asyncio
import signal
import socket
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Final

from gamehall_clients.programs.launchers.streams import Streams
from gamehall_proto.runs import MAX_MESSAGE_CHARACTERS, Failure, RunReport

QUICK_MOVE_S: Final = 0.002
"""Too short to break a limit in, so a bridge passes such a move on without `check_limits`."""


@dataclass(frozen=True)
class Usage:
    cpu_s: float = 0
    peak_memory_bytes: int = 0

    def report(
        self, name: str, *, broken_limit: str = "", fault: str = "", fault_kind: Failure = "crash", log: str = ""
    ) -> RunReport:
        return RunReport(
            name=name,
            cpu_ms=round(1000 * self.cpu_s),
            peak_memory_bytes=self.peak_memory_bytes,
            broken_limit=broken_limit[:MAX_MESSAGE_CHARACTERS],
            fault=fault[:MAX_MESSAGE_CHARACTERS],
            fault_kind=fault_kind,
            log=log,
        )


@dataclass(frozen=True)
class Exit:
    """How a run ended. As text, it completes "the program ..."."""

    status: int
    """Negative for a signal."""
    broken_limit: str = ""
    """Such as `used more than 1,024 MB of memory`."""
    cannot_run: str = ""
    """Why the command did not start, such as `./bot: No such file or directory`."""

    def __str__(self) -> str:
        if self.broken_limit:
            return self.broken_limit
        if self.cannot_run:
            return f"cannot be started: {self.cannot_run}"
        if self.status < 0:
            return f"crashed ({signal.strsignal(-self.status) or f'signal {-self.status}'})"
        return f"exited with status {self.status}"


class Run(ABC):
    """When its first process exits, the others are killed. So are all of them if this process dies, however it does."""

    streams: Streams
    listener: socket.socket | None
    """For a client of a TCP protocol, the listening socket behind the port that it was told. The run closes it."""

    @abstractmethod
    async def ended(self) -> Exit:
        """Wait until no process is left and all output is delivered. Many may wait, and any may be cancelled."""

    @abstractmethod
    def kill(self) -> None:
        """End it at once. Does nothing to a run that has ended."""

    @abstractmethod
    def terminate(self) -> None:
        """End it, after a moment in which to save its work if it has anywhere to save it."""

    @abstractmethod
    def processes(self) -> list[Path]:
        """The folders in a `/proc` of the program's own processes. Empty on a system that has none."""

    @abstractmethod
    def take_usage(self) -> Usage:
        """What it has used since its start or the last call, each of which begins a game. Works after its end too."""

    @abstractmethod
    def check_limits(self) -> str:
        """Look now. Returns the limit that it has broken, if any, for which it is killed."""

    @abstractmethod
    def use_core(self, core: int | None) -> None:
        """Let it run at full speed on this core, or on any one core."""

    @abstractmethod
    def rest(self) -> None:
        """It is in no game, so until `use_core` it may use next to no CPU time."""

    @abstractmethod
    def pause(self) -> None:
        """Another program of its game needs its core, so until `unpause` or `rest` it may use no CPU time."""

    @abstractmethod
    def unpause(self) -> None:
        """Does nothing to a run that is not paused."""


@asynccontextmanager
async def until_limit_is_broken(run: Run) -> AsyncIterator[None]:
    """Interrupts the block with `TimeoutError`, whatever that is waiting for."""

    async def watch() -> None:
        if (await run.ended()).broken_limit:
            interruption.reschedule(0)

    async with asyncio.timeout(None) as interruption:
        watching = asyncio.create_task(watch())
        try:
            yield
        finally:
            watching.cancel()
