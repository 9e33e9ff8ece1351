"""Cheap players of the battle's line protocol, which keep a board busy and note when each tick arrives."""

import asyncio
import re
import time
from random import Random
from typing import NamedTuple, TypeVar

from gamehall_games.battle.grid import grid_of

TICKS_PER_LOOK = 5
CELLS_PER_LOOK = 4
VECTORS_PER_CELL = 2

_UPDATE = b"update-board\n"
_Item = TypeVar("_Item")


class Arrival(NamedTuple):
    at: float
    tick: int
    changed_cells: int


class Battler(asyncio.Protocol):
    """Points each cell that it takes away from its bases, so that its troops spread until they meet an enemy's."""

    def __init__(self, seed: int) -> None:
        self.arrivals: list[Arrival] = []
        self.bytes_read = self.clicks = 0
        self.started = asyncio.Event()
        self._random = Random(seed)
        self._unread = b""
        self._transport: asyncio.Transport | None = None

    def forget(self) -> None:
        self.arrivals.clear()
        self.bytes_read = self.clicks = 0

    async def join(self, port: int) -> None:
        self._transport, _ = await asyncio.get_running_loop().create_connection(lambda: self, "127.0.0.1", port)
        self._transport.write(b"connect - 0\n")

    def leave(self) -> None:
        if self._transport:
            self._transport.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        self._transport = None

    @property
    def is_playing(self) -> bool:
        return self._transport is not None

    def data_received(self, data: bytes) -> None:
        now = time.perf_counter()
        if b"game-over" in data:
            self.leave()
            return
        self.bytes_read += len(data)
        *messages, self._unread = (self._unread + data).split(_UPDATE)
        if messages and not self.started.is_set():
            self._survey(messages.pop(0))
        if self.started.is_set() and _is_whole(self._unread):
            messages.append(self._unread)
            self._unread = b""
        for update in filter(None, messages):
            tick, count = map(int, update[: update.index(b"\n")].split())
            self.arrivals.append(Arrival(now, tick, count))
            if (tick + self._slot) % TICKS_PER_LOOK == 0:
                self._point(update)

    def _survey(self, opening: bytes) -> None:
        """Read the slot and the first board, and find how far each cell is from this player's bases, by land."""
        slot, _, size, *lines = opening.splitlines()
        cells = [line.split() for line in lines]
        self._slot, self._grid = int(slot), grid_of(*map(int, size.split()[:2]))
        self._idle_cell = re.compile(rb"\n(\d+) 1 \d \d \d+ %s 0 " % slot)
        land = {int(index) for index, _, level, *_ in cells if int(level) >= 0}
        reached = [int(index) for index, _, _, _, _, owner, *_ in cells if owner == slot]
        self._steps = dict.fromkeys(reached, 0)
        for cell in reached:
            for neighbour in self._grid.neighbours[cell]:
                if neighbour in land and neighbour not in self._steps:
                    self._steps[neighbour] = self._steps[cell] + 1
                    reached.append(neighbour)
        self.started.set()

    def _point(self, update: bytes) -> None:
        """Set vectors on some of its own cells that have just changed, and have none."""
        clicks = []
        for cell in map(int, self._some(self._idle_cell.findall(update), CELLS_PER_LOOK)):
            around = [self._steps.get(neighbour, -1) for neighbour in self._grid.neighbours[cell]]
            outward = [direction for direction, steps in enumerate(around) if steps == max(around)]
            clicks += [b"mouse %d %d\n" % self._grid.point(cell, way) for way in self._some(outward, VECTORS_PER_CELL)]
        self.clicks += len(clicks)
        if self._transport:
            self._transport.write(b"".join(clicks))

    def _some(self, items: list[_Item], most: int) -> list[_Item]:
        return self._random.sample(items, min(len(items), most))


def _is_whole(update: bytes) -> bool:
    head, line_end, lines = update.partition(b"\n")
    return bool(line_end) and lines.count(b"\n") >= int(head.split()[1])
