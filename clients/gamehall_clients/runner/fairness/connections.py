"""Tells whether a client lost its game because the network between the runner and the hall failed it.

A client that could fake that would do so in every game that it is losing. So only what is beyond its reach counts: that
neither the relay nor the hall hung up, or that the hall's machine has stopped acknowledging packets.
"""

import asyncio
import socket
import struct
import time
from typing import Final, NamedTuple

from gamehall_clients.relay.end import End

SILENCE_S: Final = 3
"""Time for two probes to go unanswered."""
_LOOK_EVERY_S: Final = 0.05
_KERNEL_TICK_S: Final = 0.02
_TCP_INFO: Final = struct.Struct("=2xBB52xI")
"""Of Linux's `struct tcp_info`: `tcpi_retransmits`, `tcpi_probes` and `tcpi_last_ack_recv`."""


class _Acknowledgements(NamedTuple):
    unanswered: int
    latest_ago_s: float


class Connections:
    """Those that a relay has made to the hall for one program."""

    def __init__(self) -> None:
        self._ends: list[End] = []
        self._was_hung_up = False

    def add(self, hall: End) -> None:
        """The seat may have been on any of them, so a program that closes one answers for them all."""
        self._was_hung_up = self._has_hung_up
        self._ends = [*(end for end in self._ends if not end.closed_by), hall]
        if hall.is_gone:
            return
        connection = hall.writer.get_extra_info("socket")
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, True)
        for option, value in ((socket.TCP_KEEPIDLE, 1), (socket.TCP_KEEPINTVL, 1), (socket.TCP_KEEPCNT, 60)):
            connection.setsockopt(socket.IPPROTO_TCP, option, value)

    async def explain(self, forfeit: str) -> bool:
        """Whether they account for a forfeit with that reason. Call it once the game is over."""
        if forfeit == "disconnected":  # The hall says "dropped" if it has hung up itself.
            return not self._has_hung_up
        if forfeit == "dropped":  # It may then have reset the connection.
            return await self._is_any_silent()
        return forfeit == "timeout" and await self.have_failed()

    async def have_failed(self) -> bool:
        if await self._is_any_silent():
            return True
        return not self._has_hung_up and {end.closed_by for end in self._ends} == {"break"}

    async def _is_any_silent(self) -> bool:
        return any(await asyncio.gather(*map(_is_silent, self._ends)))

    @property
    def _has_hung_up(self) -> bool:
        return self._was_hung_up or any(end.closed_by == "relay" for end in self._ends)


async def _is_silent(hall: End) -> bool:
    began = time.monotonic()
    while not hall.is_gone:
        acknowledgements, waited_s = _acknowledgements(hall), time.monotonic() - began
        if acknowledgements.latest_ago_s + _KERNEL_TICK_S < waited_s:
            return False
        if waited_s >= SILENCE_S:
            return acknowledgements.unanswered > 1
        await asyncio.sleep(_LOOK_EVERY_S)
    return False


def _acknowledgements(hall: End) -> _Acknowledgements:
    info = hall.writer.get_extra_info("socket").getsockopt(socket.IPPROTO_TCP, socket.TCP_INFO, _TCP_INFO.size)
    retransmits, probes, latest_ago_ms = _TCP_INFO.unpack(info)
    return _Acknowledgements(retransmits + probes, latest_ago_ms / 1000)
