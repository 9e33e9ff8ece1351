"""How the programs of one game share its cores.

Where a game has more programs than cores, they run only while they are to move. A client cannot be paused in that way,
so clients are kept off the cores of the programs that can.
"""

from collections.abc import Awaitable, Callable, Sequence
from itertools import cycle
from typing import TypeVar

from gamehall_clients.programs.bridge import Bridge
from gamehall_clients.programs.program import Program
from gamehall_clients.sdk.bots import Table
from gamehall_clients.sdk.json_stream import Message
from gamehall_clients.tasks import gather_or_cancel

_T = TypeVar("_T")


def cores_for(programs: Sequence[Program], cores: Sequence[int]) -> list[int]:
    """For each of a game's programs, in the order of their seats."""
    clients = sum(program.is_client for program in programs)
    taken = min(clients, len(cores) - (clients < len(programs)))
    for_clients, for_others = cycle(cores[:taken] or cores), cycle(cores[taken:])
    return [next(for_clients if program.is_client else for_others) for program in programs]


async def start_in_turn(seated: Sequence[tuple[_T, int]], start: Callable[[_T, int], Awaitable[None]]) -> None:
    """Those that share a core start one after another, so that none uses up another's time for start-up."""

    async def one_by_one(core: int) -> None:
        for each in (each for each, its_core in seated if its_core == core):
            await start(each, core)

    await gather_or_cancel(map(one_by_one, {core for _, core in seated}))


class Pauses:
    """From `begin` to `end`, a bridge's program runs only while it is to move."""

    def __init__(self, bridge: Bridge) -> None:
        self._bridge = bridge
        self._has_begun = False

    def begin(self) -> None:
        self._has_begun = True
        self._pause()

    def end(self) -> None:
        self._has_begun = False
        self._unpause()

    def follow(self, table: Table, state: Message) -> None:
        """The hall's word decides, so one that is still thinking when it has run out of time is paused too."""
        is_real_time = "changes" in state
        if self._has_begun and table.seat not in state["to_act"] and not is_real_time:
            self._pause()
        else:
            self._unpause()

    def _pause(self) -> None:
        for run in self._bridge.runs:
            run.pause()

    def _unpause(self) -> None:
        for run in self._bridge.runs:
            run.unpause()
