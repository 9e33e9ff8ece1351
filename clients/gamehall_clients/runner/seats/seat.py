"""What a game needs from a program's seat, whatever its protocol."""

from abc import ABC, abstractmethod
from typing import Self

from gamehall_clients.programs.launchers.launcher import Launcher
from gamehall_clients.programs.launchers.run import Usage
from gamehall_clients.programs.log import Log
from gamehall_clients.programs.program import Program
from gamehall_clients.runner.fairness.spent import Spent, TimedCore
from gamehall_clients.runner.hall import JsonPort
from gamehall_clients.runner.held_job import HeldJob
from gamehall_proto.arena.jobs import GameJob
from gamehall_proto.arena.spec import MAX_LOG_CHARACTERS
from gamehall_proto.runs import Failure, RunReport


class Seat(ABC):
    """An async context manager. Leaving it ends the program. A fault of the runner's raises `ClientError`."""

    def __init__(self, held: HeldJob, number: int, program: Program, launcher: Launcher, core: TimedCore) -> None:
        assert isinstance(held.job, GameJob)
        self.number, self.core = number, core
        self.is_absent = False
        """By its own fault, which its report has."""
        self.report: RunReport = Usage().report(program.name)
        self.overdue: list[Spent] = []
        """If it has run out of time, the stretches in which it did."""
        self._held, self._job, self._program, self._launcher = held, held.job, program, launcher
        self._log = Log(max_characters=MAX_LOG_CHARACTERS)

    async def __aenter__(self) -> Self:
        return self

    @abstractmethod
    async def __aexit__(self, *_: object) -> None: ...

    @abstractmethod
    async def get_ready(self, port: JsonPort, *, shares_core: bool) -> None:
        """Until its start-up is over, or it is absent."""

    @abstractmethod
    async def play(self, port: JsonPort) -> None:
        """Until its game is over, or it is absent."""

    def _mark_absent(self, fault: str, usage: Usage, *, is_limit: bool = False, is_late: bool = False) -> None:
        self.is_absent = True
        self._log.note(f"the program {fault}")
        limit, fault = (fault, "") if is_limit else ("", fault)
        kind: Failure = "timeout" if is_late else "crash"
        log = self._log.take()
        self.report = usage.report(self._program.name, broken_limit=limit, fault=fault, fault_kind=kind, log=log)
