"""The sandbox as one job's program meets it."""

from collections.abc import Callable
from dataclasses import dataclass

from gamehall_clients.programs.launchers.launcher import Launcher
from gamehall_clients.programs.launchers.run import Run
from gamehall_clients.programs.log import Log
from gamehall_clients.programs.program import Program
from gamehall_clients.programs.sandbox import Limits, Sandbox


@dataclass
class JobLauncher(Launcher):
    """Every run has the arena's limits and the program's own core, even one that asks for no core."""

    sandbox: Sandbox
    limits: Limits
    core: int

    async def build(self, program: Program, log: Log, core: int | None = None) -> Program:
        assert program.copy, "a job is given built programs"
        return program

    async def start(
        self, program: Program, log: Log, on_output: Callable[[bytes], None] | None = None, core: int | None = None
    ) -> Run:
        return await self.sandbox.start(program, log, on_output, self.core, self.limits)

    def check_interference(self) -> None:
        self.sandbox.check_interference()
