"""Where the matchmaker answers queries. They queue here, so that a burst of them cannot hold up pairing."""

import logging
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Final

from pydantic_core import from_json, to_json

from gamehall_bus.link import Link
from gamehall_bus.node import Node
from gamehall_games.game import Json
from gamehall_proto.errors import HallError
from gamehall_proto.lobby_pb2 import Answer, Query
from gamehall_proto.tokens import same_token

log = logging.getLogger(__name__)

LATER: Final = object()
"""Returned by a topic that will answer through its `Asker` in its own time."""

WORK_PER_TURN: Final = 200
"""In units of one simple query. The queue needs no limit of its own: a connection has one query at a time."""


@dataclass(frozen=True, slots=True)
class Asker:
    link: Link
    request: int

    @property
    def gateway(self) -> str:
        return self.link.peer

    def answer(self, result: Json) -> None:
        self.answer_spelt(to_json(result))

    def answer_spelt(self, body: bytes) -> None:
        self.link.send(Answer(request=self.request, body=body))

    def refuse(self, error: HallError) -> None:
        self.link.send(Answer(request=self.request, error=error.code, body=to_json(str(error))))


class Desk:
    def __init__(self, node: Node, admin_token: str) -> None:
        self._node = node
        self.admin_token = admin_token
        self._for_admin: set[str] = set()
        self._topics: dict[str, tuple[Callable[..., Any], int]] = {}
        self._queue: deque[tuple[Asker, str, bytes]] = deque()
        node.handlers[Query] = self._on_query

    def serve(self, topic: str, method: Callable[..., Any], work: int = 1, *, admin: bool = False) -> None:
        """Answer a topic with `method(asker, **arguments)`, which may raise `HallError`."""
        self._topics[topic] = method, work
        if admin:
            self._for_admin.add(topic)

    def answer_some(self) -> None:
        budget = WORK_PER_TURN
        while self._queue and budget > 0:
            asker, topic, arguments = self._queue.popleft()
            method, work = self._topics[topic]
            budget -= work
            if self._node.peers.get(asker.gateway) is asker.link and not asker.link.muted:
                _answer(asker, method, arguments, self.admin_token if topic in self._for_admin else None)
        if self._queue:
            self._node.wake_at = self._node.now

    def _on_query(self, link: Link, query: Query) -> None:
        asker = Asker(link, query.request)
        if query.topic in self._topics:
            self._queue.append((asker, query.topic, query.arguments))
        else:
            asker.refuse(HallError("unknown_command", f"the matchmaker knows nothing of {query.topic}"))


def _answer(asker: Asker, method: Callable[..., Any], spelt: bytes, admin_token: str | None) -> None:
    try:
        arguments = from_json(spelt)
        given = arguments.pop("admin_token", "")
        if admin_token is not None and not same_token(given, admin_token):
            raise HallError("bad_token", "that is not the hall's admin token" if given else "give the admin token")
        if (result := method(asker, **arguments)) is not LATER:
            asker.answer(result)
    except HallError as error:
        asker.refuse(error)
    except Exception:
        # The gateway would repeat the query to every matchmaker that followed this one.
        log.exception("a query failed")
        asker.refuse(HallError("unavailable", "the hall failed to answer; its log says why"))
