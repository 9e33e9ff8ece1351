"""Looks up the hosts that a node dials, so that a slow or absent name server holds up no link that has worked."""

import asyncio
from concurrent.futures import Future
from contextlib import suppress
from ipaddress import ip_address
from threading import Thread
from typing import Final

from gamehall_bus import addresses

FRESH_WAIT_S: Final = 0.25
"""How long a dial waits for a new answer, if it has an earlier one."""


class Resolver:
    """A look-up outlives the dial that began it, which gives up after `bus.silence_s`, and serves the next."""

    def __init__(self) -> None:
        self._known: dict[str, str] = {}
        self._under_way: dict[str, Future[str]] = {}

    async def resolve(self, host: str) -> str:
        """The newest address that is known. Raises `OSError` if there is none."""
        with suppress(ValueError):
            return str(ip_address(host))
        if (look_up := self._under_way.get(host)) is None or look_up.done():
            look_up = self._under_way[host] = Future()
            look_up.set_running_or_notify_cancel()  # So that a dial cannot cancel it.
            # Not the loop's executor, whose threads a stopping process waits for.
            Thread(target=self._look_up, args=(host, look_up), daemon=True).start()
        try:
            async with asyncio.timeout(FRESH_WAIT_S if host in self._known else None):
                return await asyncio.wrap_future(look_up)
        except OSError:
            if host in self._known:
                return self._known[host]
            raise

    def _look_up(self, host: str, answer: Future[str]) -> None:
        try:
            ip = self._known[host] = addresses.resolve(host)
        except OSError as error:
            answer.set_exception(error)
        else:
            answer.set_result(ip)
