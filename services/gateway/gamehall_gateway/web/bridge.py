"""Lets a coroutine put a question to the matchmaker and await the answer.

A question and its answer each have a field `request`, which the matchmaker copies from one to the other.
"""

import asyncio
import itertools
from collections.abc import Callable
from typing import Any, Final, TypeVar

from aiohttp import web
from google.protobuf.message import Message

from gamehall_bus.link import Link
from gamehall_games.game import Json
from gamehall_gateway.gateway import Gateway
from gamehall_proto.errors import HallError

MAX_UNANSWERED: Final = 1024

Answer = TypeVar("Answer", bound=Message)


class Unanswered(Exception):
    """The matchmaker gave no answer, though it may have had the question. The message names the cause."""


class Bridge:
    def __init__(self, node: Gateway, begin_turn: Callable[[], None]) -> None:
        self._node = node
        self.settings = node.settings
        self._begin_turn = begin_turn
        self._requests = itertools.count(1)
        self._unanswered: dict[int, asyncio.Future[Any]] = {}

    async def ask(self, question: Any, answer_type: type[Answer]) -> Answer:
        """Raises `Unanswered`, after `bus.silence_s` at the latest."""
        node = self._node
        if node.matchmaker is None:
            raise Unanswered("the matchmaker is out of reach")
        if len(self._unanswered) >= MAX_UNANSWERED:
            raise Unanswered(f"{MAX_UNANSWERED} requests are already waiting for the matchmaker")
        request = question.request = next(self._requests)
        answer: asyncio.Future[Answer] = asyncio.get_running_loop().create_future()
        self._unanswered[request] = answer
        node.handlers[answer_type] = self._on_answer
        try:
            self._begin_turn()
            node.tell_matchmaker(question)
            return await asyncio.wait_for(answer, node.settings.bus.silence_s)
        except TimeoutError:
            raise Unanswered("the matchmaker does not answer") from None
        finally:
            del self._unanswered[request]

    async def query(self, topic: str, arguments: dict[str, Json]) -> bytes:
        """Put a query to the matchmaker's desk, which answers in JSON. Raises `HallError`."""
        if len(self._node.queries.open) >= MAX_UNANSWERED:
            raise HallError("unavailable", f"{MAX_UNANSWERED} requests are already waiting for the matchmaker")
        answer: asyncio.Future[bytes] = asyncio.get_running_loop().create_future()
        self._begin_turn()
        self._node.queries.send(topic, arguments, answer.set_result, answer.set_exception)
        return await asyncio.shield(answer)

    def _on_answer(self, _link: Link, message: Any) -> None:
        if (answer := self._unanswered.get(message.request)) and not answer.done():
            answer.set_result(message)


BRIDGE: Final = web.AppKey("bridge", Bridge)
