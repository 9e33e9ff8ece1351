"""A runner's parts with a real sandbox, and with a hall that only has files and replays."""

import asyncio
from contextlib import closing

import pytest

from gamehall_clients.programs.cores import usable_cores
from gamehall_clients.programs.sandbox import Limits, Sandbox
from gamehall_clients.runner.builds import Builds
from gamehall_clients.runner.capacity import Capacity
from gamehall_clients.runner.checks import Checks
from gamehall_clients.runner.fairness import monitor
from gamehall_proto.arena.archive import pack
from gamehall_proto.arena.files import File
from gamehall_proto.arena.jobs import BuildJob, JobProgram
from gamehall_proto.arena.spec import ProgramLimits
from tests.support.halls import require_program

TERMS = {"arena": 1, "game": "tictactoe", "limits": ProgramLimits()}


class Parts:
    def __init__(self, loop, folder):
        self.wait, self.folder = loop.run_until_complete, folder
        self.sources, self.replays, self.fetches = {}, {}, 0
        self.sandbox = Sandbox(Limits(), folder)
        self.monitor, capacity = monitor.Monitor(self.sandbox), Capacity(usable_cores(), 4096)
        self.builds = Builds(self, self.sandbox, capacity, self.monitor, folder / "versions", 1 << 30)
        self.checks = Checks(self, self.sandbox, self.builds, capacity, self.monitor)
        self._watching = loop.create_task(self.monitor.run())

    async def source(self, job, program):
        self.fetches += 1
        return self.sources[program.version]

    def replay(self, game, seat, start):
        return self.replays[game](seat=seat, start=start)

    def version(self, files):
        archive = pack({path: File(text.encode(), text.startswith("#!")) for path, text in files.items()})
        self.sources[number := len(self.sources) + 1] = archive.data
        return JobProgram(name="ann", version=number, digest=archive.digest)

    def build(self, version):
        return self.wait(self.builds.try_out(self.job(BuildJob, program=version), version))

    def job(self, kind, **fields):
        return kind(**TERMS, **fields)

    def close(self):
        self._watching.cancel()
        self.wait(asyncio.wait([self._watching]))
        self.sandbox.close()


@pytest.fixture
def parts(loop, tmp_path, monkeypatch):
    require_program("bwrap")
    monkeypatch.setattr(monitor, "STALL_S", 3600)  # The loop stands still between a test's steps.
    monkeypatch.setattr(monitor, "_LATE_S", 3600)
    with closing(Parts(loop, tmp_path / "work")) as made:
        yield made
