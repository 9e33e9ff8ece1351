"""The versions that a runner refuses, because they may have caused a shortage in which a program failed.

Such a game is played again. A program that was let play on could have that done with every game that it is losing.
"""

import logging
from collections.abc import Iterable

from gamehall_clients.sdk.dial import ClientError
from gamehall_proto.arena.jobs import JobProgram
from gamehall_proto.escapes import escaped

log = logging.getLogger(__name__)


class CannotRun(ClientError):
    """This machine cannot build or start these versions, though another might."""

    def __init__(self, why: str, *versions: int) -> None:
        super().__init__(why)
        self.versions = list(versions)


class Suspects:
    def __init__(self) -> None:
        self._why: dict[JobProgram, str] = {}
        """Not by id, since each arena numbers its own versions."""

    def add(self, programs: Iterable[JobProgram], why: str) -> None:
        """For as long as the runner lives."""
        for program in programs:
            log.warning("refusing the program of %s until this runner is restarted: %s", escaped(program.name), why)
            self._why[program] = why

    def check(self, programs: Iterable[JobProgram]) -> None:
        """Raises `CannotRun` if any is a suspect."""
        if refused := [program for program in programs if program in self._why]:
            raise CannotRun(self._why[refused[0]], *(program.version for program in refused))
