"""The seat of a program whose bridge outlives the game. It logs in while the game before is still being played."""

import asyncio
from collections.abc import Mapping, Sequence
from typing import Any

from gamehall_clients.programs.program import STDIO
from gamehall_clients.runner.hall import JsonPort
from gamehall_clients.runner.local.kept_bridges import KeptBridges
from gamehall_clients.runner.local.same_program import SameProgram
from gamehall_clients.runner.seats.bridged import BridgedSeat
from gamehall_clients.sdk.bots import PerGame


class KeptSeat(BridgedSeat):
    """Call `log_in` first, and `log_out` in the end."""

    answered_in_time = False
    """By the runner's own clock, though the hall says that it lost on time."""
    _has_bridge = False

    def log_in(
        self,
        port: JsonPort,
        bridges: KeptBridges,
        player: int,
        only: Mapping[str, Sequence[Any]],
        same: SameProgram,
        *,
        shares_core: bool,
    ) -> None:
        """In the background. It offers to play only in `play`."""
        self._bridges, self._player, self._same, self._shares_core = bridges, player, same, shares_core
        self._may_offer = asyncio.Event()
        client = self._client(port, PerGame(self._sit, self._until_may_offer), only)
        client.logs_in_first = True
        self._playing = asyncio.create_task(client.run(games=1))

    async def log_out(self) -> None:
        self._playing.cancel()
        await asyncio.gather(self._playing, return_exceptions=True)

    @property
    def is_in_real_time(self) -> bool:
        return self._turns.is_real_time

    @property
    def unanswered_s(self) -> float:
        return self._turns.unanswered_s

    async def get_ready(self, port: JsonPort, *, shares_core: bool) -> None:
        await super().get_ready(port, shares_core=shares_core)
        await self._check_new_engine()

    async def play(self, port: JsonPort) -> None:
        await super().play(port)
        await self._check_new_engine()  # One that failed to get ready was started again in its game.

    async def __aexit__(self, *_: object) -> None:
        if self._has_bridge:
            self._pauses.end()
            if self.core.number is not None:
                await self._bridge.rest()  # Its core goes to another program.
            self._bridges.give_back(self._player, self._bridge)

    async def _open(self) -> None:
        self._bridge = await self._bridges.take(self._player)
        self._bridge.on_report, self._has_bridge = self._note_report, True

    async def _check_new_engine(self) -> None:
        if self._program.protocol != STDIO:
            await self._same.check_new(self._bridge.runs if self._has_bridge else [])

    async def _until_may_offer(self) -> None:
        await self._may_offer.wait()

    async def _play_one_game(self, port: JsonPort) -> None:
        self._may_offer.set()
        await self._playing

    async def _judge_time_out(self, *, is_game_over: bool) -> None:
        self._pauses.end()
        self.answered_in_time = await self._turns.answers_in_its_own_time()
