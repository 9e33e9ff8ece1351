"""What every launcher does."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Final

from gamehall_clients.programs.launchers.run import Run
from gamehall_clients.programs.log import Log
from gamehall_clients.programs.program import Program

BUILD_S: Final = 120


class BuildFailed(Exception):
    """The program cannot be played. The text completes "the program ...", and the build's own words are in its log."""


class BuildTooSlow(BuildFailed):
    """It has had its `BUILD_S`."""


class Launcher(ABC):
    finds_interference = False
    """Whether `check_interference` can ever raise."""

    @abstractmethod
    async def build(self, program: Program, log: Log, core: int | None = None) -> Program:
        """Make a program ready to start, and return the one to give to `start`. Raises `BuildFailed`."""

    @abstractmethod
    async def start(
        self, program: Program, log: Log, on_output: Callable[[bytes], None] | None = None, core: int | None = None
    ) -> Run:
        """Standard error goes to the log, and so does standard output unless `on_output` takes it.

        A command that cannot be run gives a run that ends at once, and says why in its `Exit`. Raises `ClientError`
        only if the fault is this machine's and not the program's.
        """

    @abstractmethod
    def check_interference(self) -> None:
        """Raises `ClientError` if, since the first call, one program may have made another fail.

        Call it before the first program starts, and before any result counts.
        """


async def until_built(run: Run) -> None:
    """Wait for the run of a build command. Raises `BuildFailed`."""
    run.streams.close_input()
    try:
        async with asyncio.timeout(BUILD_S):
            ending = await run.ended()
    except TimeoutError:
        raise BuildTooSlow(f"was not built within {BUILD_S} s") from None
    finally:
        run.kill()
        await run.ended()
    if ending.status or ending.broken_limit:
        raise BuildFailed(f"could not be built: its build {ending}")
