"""The runner inside `gamehall match`, which plays the user's own programs."""

import asyncio
import logging
import secrets
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Final, Self

from gamehall_clients.match.local_player import LocalPlayer
from gamehall_clients.match.packing import copied_to, snapshot_of
from gamehall_clients.programs.bridge import Bridge, CannotPlay
from gamehall_clients.programs.bridges import bridge_for, why_unfit
from gamehall_clients.programs.cores import usable_cores
from gamehall_clients.programs.entrants.entrant import MIN_PATIENCE_S
from gamehall_clients.programs.launchers.launcher import Launcher
from gamehall_clients.programs.launchers.plain import Plain
from gamehall_clients.programs.log import Log
from gamehall_clients.programs.program import Program
from gamehall_clients.programs.stdio.bridge import START_UP_S
from gamehall_clients.runner.hall import Hall
from gamehall_clients.runner.local import preflight
from gamehall_clients.runner.local.kept_bridges import KeptBridges
from gamehall_clients.runner.local.notices import Notices
from gamehall_clients.runner.local.same_program import SameProgram
from gamehall_clients.runner.local.worker import LocalWorker, ReadyProgram
from gamehall_clients.runner.runner import Runner
from gamehall_clients.sdk.api import Api
from gamehall_clients.sdk.dial import ClientError
from gamehall_clients.tasks import gather_or_cancel

_STARTING_AT_ONCE: Final = 4
_LOG_CHARACTERS: Final = 4096
"""Of a program in one game. A match has too many games to keep more."""

log = logging.getLogger(__name__)


class LocalRunner:
    """An async context manager. Leaving it ends every program.

    Entering needs no hall. It builds and starts each program, and raises `ClientError` for one that cannot play.
    """

    def __init__(
        self,
        players: Sequence[LocalPlayer | None],
        concurrency: int,
        launcher: Launcher | None = None,
        *,
        start_up_s: float = START_UP_S,
        warn: Callable[[str], None] = log.warning,
        record: Path | None = None,
    ) -> None:
        """`players` are in the order of the roster, with `None` for a house player. `record` is the hall's folder."""
        self._players = {place: player for place, player in enumerate(players) if player}
        self._concurrency, self._launcher = concurrency, launcher or Plain()
        self._is_sandboxed = not isinstance(self._launcher, Plain)
        self._start_up_s, self._notices = start_up_s, Notices(warn, record)
        self._bridges = KeptBridges(self._new_bridge, concurrency)
        self._ready: dict[int, ReadyProgram] = {}
        self._first_logs: dict[int, Log] = {}

    async def __aenter__(self) -> Self:
        for player in self._players.values():
            if why := why_unfit(player.program.protocol, player.options, player.search):
                raise ClientError(f"{player.program.name}: {why}")
            if self._is_sandboxed:
                player.check_fits_one_core("in the sandbox")
        await self._build()
        try:
            await self._start_each()
        except BaseException:
            await self._bridges.close()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._bridges.close()

    @property
    def option_limits(self) -> dict[str, Mapping[str, Sequence[Any]]]:
        """By the program's name: the values of the game's options that it has been found to need."""
        return {ready.program.name: ready.only for ready in self._ready.values()}

    async def run(self, site: tuple[str, int], json_lines: tuple[str, int], token: str, match: int) -> None:
        """Until cancelled, when it gives its games back. Raises `ClientError`, as when a program has changed."""
        name = f"match-{match}-{secrets.token_hex(4)}"
        hall = Hall(Api(*site), lambda: (*json_lines, None), name, match=match)
        cores = usable_cores() if self._is_sandboxed else []
        worker = LocalWorker(self._ready, self._bridges, self._launcher, self._concurrency, cores, self._notices)
        await Runner(hall, lambda: token, worker, log.info).run()

    async def _build(self) -> None:
        """One after another, and a folder only once, though it may play with several sets of options."""
        builds: dict[Program, Program] = {}
        for place, player in self._players.items():
            with ExitStack() as until_built:  # The sandbox then has a copy of its own.
                if self._is_sandboxed and not player.is_folder:  # It must not see the rest of the user's folder.
                    folder = until_built.enter_context(TemporaryDirectory(prefix="gamehall-player-"))
                    player = await asyncio.to_thread(copied_to, player, Path(folder))
                if (key := replace(player.program, name="")) not in builds:
                    builds[key] = await preflight.built(player.program, self._launcher)
            self._players[place] = replace(player, program=replace(builds[key], name=player.program.name))
        for place, player in self._players.items():
            if self._is_sandboxed:  # It plays from a copy.
                self._players[place] = replace(player, snapshot=None)
            elif player.program.build:
                snapshot = await asyncio.to_thread(snapshot_of, player, after_build=True)
                self._players[place] = replace(player, snapshot=snapshot)

    async def _start_each(self) -> None:
        at_once = asyncio.Semaphore(_STARTING_AT_ONCE)

        async def start(place: int) -> None:
            async with at_once:
                self._ready[place] = await self._started(place)

        await gather_or_cancel(map(start, self._players))

    async def _started(self, place: int) -> ReadyProgram:
        player = self._players[place]
        same = SameProgram(player.program.name, player.snapshot.changed_file if player.snapshot else None)
        if (program := player.program).is_client:
            await preflight.check_client(program, self._launcher, max(self._start_up_s, MIN_PATIENCE_S))
            return ReadyProgram(program, {}, same)
        try:
            bridge = await self._bridges.take(place)
        except CannotPlay as error:
            refusal = preflight.refusal(str(error), self._first_logs[place])
            if advice := preflight.protocol_advice(program, str(error)):
                refusal.add_note(advice)
            raise refusal from None
        await same.check_new(bridge.runs)
        if not player.is_engine:
            await preflight.check_stdio(program, bridge, self._first_logs[place])
        if self._is_sandboxed:
            await bridge.rest()
        self._bridges.give_back(place, bridge)
        return ReadyProgram(program, bridge.only, same)

    def _new_bridge(self, place: int) -> Bridge:
        player, its_log = self._players[place], Log(max_characters=_LOG_CHARACTERS)
        self._first_logs.setdefault(place, its_log)
        return bridge_for(
            player.program,
            self._launcher,
            its_log,
            options=player.options,
            search=player.search,
            start_up_s=self._start_up_s,
        )
