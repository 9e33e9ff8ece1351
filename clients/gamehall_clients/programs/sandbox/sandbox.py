"""The launcher that starts programs in a sandbox."""

import asyncio
import os
import random
import shutil
import sys
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import Final

from gamehall_clients.programs.launchers.launcher import BuildFailed, Launcher, until_built
from gamehall_clients.programs.log import Log
from gamehall_clients.programs.program import STDIO, Program
from gamehall_clients.programs.sandbox import built_files, host
from gamehall_clients.programs.sandbox.advice import no_sandbox
from gamehall_clients.programs.sandbox.copies import Copies
from gamehall_clients.programs.sandbox.environment import Environment, search_path
from gamehall_clients.programs.sandbox.interference import Interference
from gamehall_clients.programs.sandbox.limits import MB, Limits
from gamehall_clients.programs.sandbox.run import Receive, SandboxedRun
from gamehall_clients.programs.sandbox.spawner.messages import Plan
from gamehall_clients.programs.sandbox.spawning import Spawner
from gamehall_clients.programs.sandbox.system_calls import compiled_filter
from gamehall_clients.programs.sandbox.usage import path_of
from gamehall_clients.programs.sandbox.users import User, Users
from gamehall_clients.programs.sandbox.view import View, scratch_of
from gamehall_clients.relay.relay import HOST
from gamehall_clients.sdk.dial import ClientError

BUILD_DISK_MB: Final = 512
_PORT: Final = 7000
"""Each run has a network of its own, so all can have the same."""
_MAX_STARTING: Final = 16
_NAMESPACES: Final = [f"--unshare-{name}" for name in ("user", "pid", "net", "ipc", "uts", "cgroup")]


class Sandbox(Launcher):
    def __init__(
        self,
        limits: Limits,
        work_folder: Path,
        shared: Sequence[Path] = (),
        secret: Sequence[Path] = (),
        niceness: int = 0,
    ) -> None:
        """Programs may read what is `shared`, but nothing `secret`. The caller removes `work_folder` in the end."""
        self._limits, self._work_folder = limits, work_folder.absolute()
        self._niceness = niceness
        self._shared = [Path(os.path.normpath(path.absolute())) for path in shared]
        self._secret = [*secret, work_folder]
        self._copies = Copies(self._work_folder)
        self._spawner: Spawner | None = None
        self.finds_interference = os.getuid() != 0
        self._interference: Interference | None = None
        self._suspects: set[str] = set()
        """The programs that have run since the last check."""
        self._starting = asyncio.Semaphore(_MAX_STARTING)
        self._runs: list[SandboxedRun] = []
        self.on_start: Callable[[SandboxedRun], None] = lambda run: None
        self._environment = lru_cache(partial(Environment, shared=self._shared))

    async def check(self, *, is_for_runner: bool = False) -> None:
        """Start Gamehall's own Python in a sandbox. Raises `ClientError`, which says what to install or do."""
        log = Log()
        try:
            # A folder that is new can hold nothing that is shown, such as Python itself.
            folder = self._copies.new_folder()
            program = Program("check", STDIO, (sys.executable, "-S", "-c", ""), folder, copy=folder)
            ending = await (await self._start(program, Limits(), log)).ended()
        except OSError as error:
            raise no_sandbox(_reason(error), is_for_runner) from None
        if ending.status:
            needs = " As root, every user must be able to read its files." * (os.getuid() == 0)
            raise no_sandbox(f"Gamehall's own Python {ending}. {log.last_line()}{needs}", is_for_runner)

    async def build(self, program: Program, log: Log, core: int | None = None) -> Program:
        if program.problem:
            raise BuildFailed(program.problem)
        if program.folder == program.folder.parent:
            raise BuildFailed("needs a folder of its own, and not /")
        try:
            mounted = self._view.mounted_in(program.folder)
            if not program.build:
                return replace(program, copy=await self._copies.shared(program, mounted))
            sources = await self._copies.make(program, [])
            try:
                copy = sources.with_suffix(".built")
                await self._build(program, sources, copy, log, core, self._limits)
            finally:
                await asyncio.to_thread(shutil.rmtree, sources, ignore_errors=True)
            await asyncio.to_thread(built_files.make_mount_points, copy, program.folder, mounted)
            return replace(program, copy=copy)
        except OSError as error:
            raise ClientError(f"cannot build {program.name}: {_reason(error)}") from None

    async def build_into(
        self, copy: Path, program: Program, files: Path, log: Log, core: int, limits: Limits
    ) -> Program:
        """As `build`, for `files` that are all the program's own. It sees them in its `folder`, which need not exist.

        The caller removes the new folder `copy`.
        """
        try:
            if program.build:
                await self._build(program, files, copy, log, core, limits)
            else:
                await asyncio.to_thread(built_files.copy_out, files, copy)
            await asyncio.to_thread(
                built_files.make_mount_points, copy, program.folder, self._view.mounted_in(program.folder)
            )
            return replace(program, copy=copy)
        except OSError as error:
            raise ClientError(f"cannot build {program.name}: {_reason(error)}") from None

    async def start(
        self,
        program: Program,
        log: Log,
        on_output: Receive | None = None,
        core: int | None = None,
        limits: Limits | None = None,
    ) -> SandboxedRun:
        assert program.copy, "a program is built before it is started"
        try:
            return await self._start(program, limits or self._limits, log, on_output, core)
        except OSError as error:
            raise ClientError(f"cannot start a sandbox for {program.name}: {_reason(error)}") from None

    def check_interference(self) -> None:
        if self.finds_interference:
            self._interference = self._interference or Interference()
            self._interference.check(self._suspects)
            self._suspects = {run.name for run in self._runs if not run.has_ended}

    def forget_interference(self) -> None:
        """Stop looking for it, until the next `check_interference`."""
        if self._interference:
            self._interference.close()
            self._interference = None

    def has_command(self, command: str) -> bool:
        """Whether a program would find it, by its name or its absolute path."""
        found = shutil.which(command, path=search_path(self._shared))
        return found is not None and self._view.shows(Path(found))

    def close(self) -> None:
        """End the sandbox's own processes. Runs that have started go on."""
        for part in (self._spawner, self._interference):
            if part:
                part.close()

    async def _build(
        self, program: Program, sources: Path, copy: Path, log: Log, core: int | None, limits: Limits
    ) -> None:
        limits = replace(limits, disk_mb=BUILD_DISK_MB)
        room = await asyncio.to_thread(built_files.room_for, sources) + limits.disk_cap_bytes
        most_bytes = await asyncio.to_thread(built_files.size_of, sources) + limits.disk_mb * MB
        kept: list[int] = []

        async def fill(owner: User | None, folder: int) -> None:
            kept.append(os.dup(folder))
            await asyncio.to_thread(built_files.copy_in, sources, path_of(kept[0]), owner)

        try:
            await until_built(await self._start(program.as_build(), limits, log, None, core, room, fill))
            too_large = f"could not be built: its build {limits.too_much_disk}"
            await asyncio.to_thread(built_files.copy_out, path_of(kept[0]), copy, most_bytes, too_large)
        finally:
            for descriptor in kept:
                await asyncio.to_thread(os.close, descriptor)

    async def _start(
        self,
        program: Program,
        limits: Limits,
        log: Log,
        on_output: Receive | None = None,
        core: int | None = None,
        folder_bytes: int = 0,
        fill: Callable[[User | None, int], Awaitable[None]] | None = None,
    ) -> SandboxedRun:
        scratch, environment = scratch_of(program), self._environment(limits)
        async with self._starting:
            mounts = self._view.arguments(program, limits.disk_cap_bytes, folder_bytes)
            user = self._users.next() if self._users else None
            plan = Plan(
                bubblewrap=[self._bubblewrap, *_NAMESPACES, "--hostname", host.HOST_NAME, *mounts],
                id_maps={"uid_map": user.uid_map, "gid_map": user.gid_map} if user else {},
                command=program.command(_PORT),
                environment={**environment.variables(scratch), **program.variables(_PORT)},
                working_folder=str(program.working_folder),
                writable=[str(scratch), *[str(program.folder)] * bool(folder_bytes)],
                address=(HOST, _PORT) if program.is_client else None,
                core=self._core(core),
                niceness=self._niceness,
                resource_limits=limits.resource_limits(),
                filter_hex=compiled_filter(keeps_session=bool(self._niceness)).hex(),
            )
            if not (self._spawner and self._spawner.is_alive):
                self._spawner = Spawner(self._niceness)
            run = SandboxedRun(
                program.name,
                plan,
                limits,
                on_output,
                lambda data: log.write(environment.without_announcement(data)),
            )
            self._runs.append(run)
            self.on_start(run)
            self._suspects.add(run.name)
            await run.start(self._spawner, partial(self._why_not_run, plan.command[0]), fill and partial(fill, user))
            return run

    def _core(self, wanted: int | None) -> int:
        self._runs = [run for run in self._runs if not run.has_ended]
        if wanted is not None:
            return wanted
        busy = Counter(run.core for run in self._runs if not run.is_resting)
        return min(os.sched_getaffinity(0), key=lambda core: (busy[core], random.random()))

    def _why_not_run(self, command: str, cause: str) -> str:
        is_own_file = "/" in command and not command.startswith("/")
        found = None if is_own_file or "\0" in command else shutil.which(command)
        if found and not self._view.shows(Path(found)):
            if (folder := Path(found).resolve().parent).parts[-2:] == (".cargo", "bin"):  # Only rustup's proxies.
                return f'{command}: it is outside the sandbox; show it with --share "$(rustc --print sysroot)"'
            return f"{command}: it is outside the sandbox, in {folder}; show that with --share"
        return f"{command}: {cause}"

    @cached_property
    def _bubblewrap(self) -> str:
        if not (path := shutil.which("bwrap")):
            raise OSError("bubblewrap (bwrap) is not installed")
        return str(Path(path).absolute())

    @cached_property
    def _view(self) -> View:
        if sys.platform != "linux":
            raise OSError("it needs Linux")
        settings = self._copies.new_folder()
        view = View(
            [*host.shown_paths(), *(path for path in self._shared if path.resolve(True))], self._secret, settings
        )
        host.write_settings(settings)
        built_files.make_mount_points(settings, host.SETTINGS, view.mounted_in(host.SETTINGS))
        return view

    @cached_property
    def _users(self) -> Users | None:
        """An ordinary user has no others to give."""
        return Users() if os.getuid() == 0 else None


def _reason(error: OSError) -> str:
    return f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error)
