"""The bridges of a match's players, which are kept from game to game, and their engines with them."""

import asyncio
from collections.abc import Callable
from typing import Final

from gamehall_clients.programs.bridge import Bridge

SPARE_BRIDGES: Final = 8
"""Beyond two for each game at once. So a large league does not keep every engine's memory."""


class KeptBridges:
    """A player is known by its place in the roster. A bridge is in one game at a time."""

    def __init__(self, new_bridge: Callable[[int], Bridge], concurrency: int) -> None:
        self._new_bridge, self._most = new_bridge, 2 * concurrency + SPARE_BRIDGES
        self._all: set[Bridge] = set()
        self._idle: dict[Bridge, int] = {}
        """With their players. The one that has waited longest is first."""
        self._closing: set[asyncio.Task[None]] = set()

    async def take(self, player: int) -> Bridge:
        """It has been entered. Raises `CannotPlay`."""
        if kept := next((bridge for bridge, its in reversed(self._idle.items()) if its == player), None):
            del self._idle[kept]
            return kept
        while len(self._all) >= self._most and self._idle:
            await asyncio.shield(self._close(next(iter(self._idle))))
        self._all.add(bridge := self._new_bridge(player))
        try:
            return await bridge.__aenter__()
        except BaseException:
            self._all.remove(bridge)
            raise

    def give_back(self, player: int, bridge: Bridge) -> None:
        self._idle[bridge] = player

    async def close(self) -> None:
        for bridge in list(self._all):
            self._close(bridge)
        await asyncio.gather(*self._closing)

    def _close(self, bridge: Bridge) -> asyncio.Task[None]:
        self._all.remove(bridge)
        self._idle.pop(bridge, None)
        self._closing.add(task := asyncio.create_task(bridge.__aexit__()))
        task.add_done_callback(self._closing.discard)
        return task
