"""Makes sure that each new process of a player is the program with which the match began."""

import asyncio
from collections.abc import Callable, Collection
from pathlib import Path
from weakref import WeakSet

from gamehall_clients.programs.launchers.run import Run
from gamehall_clients.sdk.dial import ClientError


class ProgramChanged(ClientError):
    """The match cannot go on."""


class SameProgram:
    """Each check raises `ProgramChanged`. It comes after a process has read its files, so no edit slips in between."""

    def __init__(self, name: str, changed_file: Callable[[], Path | None] | None) -> None:
        """`changed_file` may block. A program that plays from a copy has none."""
        self._name, self._changed_file = name, changed_file
        self._checked: WeakSet[Run] = WeakSet()

    async def check(self) -> None:
        if self._changed_file and (file := await asyncio.to_thread(self._changed_file)):
            error = ProgramChanged(
                f"{file} has changed, so the match stops. No game of the changed {self._name} counts"
            )
            error.add_note("The same command starts a new match, or goes on with this one if you put the file back.")
            error.add_note("If the program writes that file itself, end its name in .log or .tmp.")
            raise error

    async def check_new(self, runs: Collection[Run]) -> None:
        """An engine that was checked plays on, whatever becomes of its files. One that is gone may have been new."""
        if not runs or not all(run in self._checked for run in runs):
            await self.check()
            self._checked.update(runs)
