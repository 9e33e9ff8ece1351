"""A load worker: one process that keeps its share of the bots connected, and reports when asked."""

import asyncio
import gc
import signal
import socket
from collections.abc import Mapping
from contextlib import suppress
from multiprocessing.connection import Connection
from time import perf_counter

from gamehall_clients.load.bot import Bot
from gamehall_clients.load.corral import CorralBot
from gamehall_clients.load.lobby import JsonBot, TextBot
from gamehall_clients.load.plan import Plan
from gamehall_clients.load.system import Address, new_event_loop, prepare_socket
from gamehall_clients.load.tally import Tally

BOTS: Mapping[str, type[Bot]] = {"corral": CorralBot, "json": JsonBot, "text": TextBot}

_MAX_CONNECTING = 128
_RETRY_S = 1.0
_INSPECTION_GAP_PER_BOT_S = 1e-4  # keeps the sweep to about 1% of a core


def work(plan: Plan, family: int, address: Address, bot_numbers: range, parent: Connection) -> None:
    """Answer each message from the parent with the tally. The second starts the bots; a closed pipe ends them."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # A full collection pauses every bot, and the pause would be blamed on the hall.
    gc.freeze()
    gc.set_threshold(50_000, 20, 100)
    with suppress(EOFError, ConnectionError), asyncio.Runner(loop_factory=new_event_loop) as runner:
        runner.run(_Worker(plan, family, address).run(bot_numbers, parent))


class _Worker:
    def __init__(self, plan: Plan, family: int, address: Address) -> None:
        self._plan = plan
        self._family = family
        self._address = address
        self._tls = plan.tls_context()
        self._tally = Tally()
        self._new_bot = BOTS[plan.protocol].factory(plan, self._tally)
        self._bots: dict[int, Bot] = {}
        self._inspect_at = 0.0
        self._all_heard_since = perf_counter()
        self._connecting = asyncio.Semaphore(_MAX_CONNECTING)

    async def run(self, bot_numbers: range, parent: Connection) -> None:
        parent.recv()
        parent.send(self._tally)
        parent.recv()
        tasks = [asyncio.create_task(self._keep_playing(number)) for number in bot_numbers]
        try:
            while True:
                self._inspect()
                self._tally.silence_s = perf_counter() - self._all_heard_since
                parent.send(self._tally)
                await asyncio.to_thread(parent.recv)
        finally:
            for task in tasks:
                task.cancel()
            for bot in self._bots.values():
                bot.leave()

    async def _keep_playing(self, number: int) -> None:
        await asyncio.sleep(self._plan.ramp_s * number / self._plan.bots)
        has_played = False
        while True:
            try:
                bot = self._bots[number] = await self._connect(number, has_played)
            except OSError as error:
                self._tally.count_error("connect", error.strerror or "timed out")
                ended_well = False
            else:
                ended_well = await bot.closed
                del self._bots[number]
                has_played = bot.has_played
            if not ended_well:
                await asyncio.sleep(_RETRY_S)

    async def _connect(self, number: int, has_played: bool) -> Bot:
        loop = asyncio.get_running_loop()
        async with self._connecting:
            connection = socket.socket(self._family, socket.SOCK_STREAM, socket.IPPROTO_TCP)
            try:
                prepare_socket(connection, self._address, number)
                async with asyncio.timeout(self._plan.stall_s):
                    await loop.sock_connect(connection, self._address)
            except BaseException:
                connection.close()
                raise
            bot, name = self._new_bot(), self._plan.host if self._tls else None
            bot.has_played = has_played
            try:
                await loop.create_connection(lambda: bot, sock=connection, ssl=self._tls, server_hostname=name)
            except asyncio.CancelledError:
                bot.end_game()
                raise
            return bot

    def _inspect(self) -> None:
        """Find the bots that the hall has forgotten. One sweep is far cheaper than a timer for each move."""
        now, stall_s = perf_counter(), self._plan.stall_s
        if now < self._inspect_at:
            return
        self._inspect_at, unpaired = now + len(self._bots) * _INSPECTION_GAP_PER_BOT_S, []
        self._all_heard_since = now
        for bot in self._bots.values():
            if bot.in_game and bot.waiting_since is not None:
                self._all_heard_since = min(self._all_heard_since, bot.waiting_since)
            if bot.measure_pause(now) > stall_s:
                bot.fail("stalled", f"a game was silent for {stall_s:g} s beyond the think time")
            elif not bot.in_game and bot.waiting_since is not None and now - bot.waiting_since > stall_s:
                unpaired.append(bot)
        # One bot may be the odd one out.
        for bot in unpaired[1:]:
            bot.fail("unpaired", f"several bots waited {stall_s:g} s for an opponent")
