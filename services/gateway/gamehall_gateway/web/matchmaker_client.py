"""Lets a coroutine ask the matchmaker something and await the answer."""

import asyncio
import itertools
from collections.abc import Callable
from typing import Final

from gamehall_bus.link import Link
from gamehall_gateway.gateway import Gateway
from gamehall_proto.errors import HallError
from gamehall_proto.queries.base import MatchmakerRequest
from gamehall_proto.status_pb2 import Status, StatusQuery

MAX_UNANSWERED: Final = 1024
_TOO_MANY: Final = f"{MAX_UNANSWERED} requests are already waiting for the matchmaker"


class Unanswered(Exception):
    """The matchmaker did not give the hall's status. The message names the cause."""


class MatchmakerClient:
    def __init__(self, gateway: Gateway, begin_turn: Callable[[], None]) -> None:
        self._gateway = gateway
        self._begin_turn = begin_turn
        self._numbers = itertools.count(1)
        self._awaited_statuses: dict[int, asyncio.Future[Status]] = {}

    async def query(self, request: MatchmakerRequest, token: str | None = None) -> bytes:
        """The answer, as JSON. It waits through a restart of the matchmaker. Raises `HallError`."""
        if len(self._gateway.queries.open) >= MAX_UNANSWERED:
            raise HallError("unavailable", _TOO_MANY)
        answer: asyncio.Future[bytes] = asyncio.get_running_loop().create_future()
        self._begin_turn()
        self._gateway.queries.ask_encoded(request, answer.set_result, answer.set_exception, token)
        return await asyncio.shield(answer)

    async def status(self) -> Status:
        """Raises `Unanswered`: at once if the matchmaker is known to be away, and else after `bus.silence_s`."""
        gateway = self._gateway
        if gateway.matchmaker is None:
            raise Unanswered("the matchmaker is out of reach")
        if len(self._awaited_statuses) >= MAX_UNANSWERED:
            raise Unanswered(_TOO_MANY)
        number = next(self._numbers)
        answer: asyncio.Future[Status] = asyncio.get_running_loop().create_future()
        self._awaited_statuses[number] = answer
        try:
            self._begin_turn()
            gateway.tell_matchmaker(StatusQuery(request=number))
            return await asyncio.wait_for(answer, gateway.settings.bus.silence_s)
        except TimeoutError:
            raise Unanswered("the matchmaker does not answer") from None
        finally:
            del self._awaited_statuses[number]

    def on_status(self, _link: Link, status: Status) -> None:
        if (answer := self._awaited_statuses.get(status.request)) and not answer.done():
            answer.set_result(status)
