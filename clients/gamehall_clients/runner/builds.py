"""Fetches and builds the versions that jobs need."""

import asyncio
import shutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Final

from gamehall_clients.programs.folder import read_program
from gamehall_clients.programs.launchers.launcher import BuildFailed, BuildTooSlow
from gamehall_clients.programs.log import Log
from gamehall_clients.programs.program import Program
from gamehall_clients.programs.reading.listing import Unusable
from gamehall_clients.programs.sandbox import Limits, Sandbox
from gamehall_clients.programs.sandbox.sandbox import BUILD_DISK_MB
from gamehall_clients.runner.cache import Cache
from gamehall_clients.runner.capacity import Capacity
from gamehall_clients.runner.fairness.monitor import Monitor
from gamehall_clients.runner.fairness.suspects import CannotRun
from gamehall_clients.runner.fairness.unfair import Unfair
from gamehall_clients.runner.hall import Hall
from gamehall_clients.runner.toolchains import FOLDER, missing_in_build, missing_to_run
from gamehall_proto.arena import archive
from gamehall_proto.arena.files import MATCH_SIZES, SUBMISSION_SIZES
from gamehall_proto.arena.jobs import Built, Job, JobProgram
from gamehall_proto.arena.spec import MAX_LOG_CHARACTERS
from gamehall_proto.errors import HallError
from gamehall_proto.runs import MAX_MESSAGE_CHARACTERS

_NAME: Final = "program"
"""Entrants with the same files share a build, so it must not depend on a name."""
_LONE_FILE: Final = "Only one file was handed in. If it needs others, as a starter does, hand in the whole folder"


class _Failed(Exception):
    def __init__(self, problem: str, log: str = "", cause: str = "") -> None:
        super().__init__(problem)
        self.cause = cause
        self.built = Built(problem=problem[:MAX_MESSAGE_CHARACTERS], log=log)


@dataclass(frozen=True)
class _Build:
    program: Program
    log: str


class Builds:
    def __init__(
        self, hall: Hall, sandbox: Sandbox, capacity: Capacity, monitor: Monitor, folder: Path, max_bytes: int
    ) -> None:
        self._hall, self._sandbox, self._capacity, self._monitor = hall, sandbox, capacity, monitor
        self._cache: Cache[_Build] = Cache(folder, max_bytes)

    async def try_out(self, job: Job, version: JobProgram) -> Built:
        try:
            async with self._using(job, version) as build:
                return Built(log=build.log)
        except _Failed as failure:
            return failure.built

    @asynccontextmanager
    async def program(self, job: Job, version: JobProgram) -> AsyncIterator[Program]:
        """An arena's version has been built before, and a match's on its user's machine. So a failure is this one's."""
        try:
            async with self._using(job, version) as build:
                yield replace(build.program, name=version.name)
        except _Failed as failure:
            cause = failure.cause if job.match else ""  # An entrant's log is private.
            raise CannotRun(f"on this runner the program {failure}{cause}", version.version) from None

    @asynccontextmanager
    async def _using(self, job: Job, version: JobProgram) -> AsyncIterator[_Build]:
        key = version.digest, job.game, job.limits
        async with self._cache.using(key, partial(self._make, job, version)) as build:
            assert build.program.copy
            _require(missing_to_run(build.program.words, build.program.copy, self._sandbox.has_command), version)
            yield build

    async def _make(self, job: Job, version: JobProgram, folder: Path) -> _Build:
        content, sources = await self._hall.source(job.id, version), folder / "sources"
        log = Log(max_characters=MAX_LOG_CHARACTERS)
        async with self._capacity.taking(1, job.limits.memory_mb + BUILD_DISK_MB) as cores:
            found = await asyncio.to_thread(_unpack, content, version.digest, sources, job)
            program, files = replace(found, folder=FOLDER), found.folder
            has_command = self._sandbox.has_command
            _require(missing_to_run(program.build, files, has_command), version)
            try:
                program = await self._build(job, version, program, files, folder / "built", log, cores)
            except BuildFailed as failure:
                cause, printed = log.cause(), log.take()
                _require(missing_in_build(printed, files, has_command), version)
                is_lone = [each.is_file() for each in sources.iterdir()] == [True]
                problem = str(failure)
                if is_lone and not isinstance(failure, BuildTooSlow):
                    problem = f"{problem.removesuffix('.')}. {_LONE_FILE}"
                raise _Failed(problem, printed, cause) from None
            await asyncio.to_thread(shutil.rmtree, sources)
        return _Build(program, log.take())

    async def _build(
        self, job: Job, version: JobProgram, program: Program, files: Path, copy: Path, log: Log, cores: list[int]
    ) -> Program:
        """Raises `BuildFailed` only if that is the program's own fault."""
        with self._monitor.watching(cores, [version]) as watch:
            (core,) = watch.cores
            began = core.spent
            try:
                return await self._sandbox.build_into(copy, program, files, log, core.number, Limits.of(job.limits))
            except BuildFailed as error:
                failure = error
            if isinstance(failure, BuildTooSlow):
                await watch.check_crowding(core, core.spent - began)
            if not any(run.check_limits() for run in core.runs):
                self._monitor.check_shortages(watch)
        raise failure


def _unpack(content: bytes, digest: str, folder: Path, job: Job) -> Program:
    try:
        archive.unpack(content, folder, digest, MATCH_SIZES if job.match else SUBMISSION_SIZES)
        return read_program(folder, job.game, _NAME)
    except HallError as error:
        raise Unfair("the files that the hall sent cannot be used", error) from None
    except Unusable as problem:
        raise _Failed(str(problem).replace(str(folder), str(FOLDER))) from None


def _require(missing: str, version: JobProgram) -> None:
    if missing:
        raise CannotRun(f"{missing} is not installed", version.version)
