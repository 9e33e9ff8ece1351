"""Where the matchmaker answers queries. They queue here, so that a burst of them cannot hold up pairing.

Simple queries and the organiser's are answered promptly. Costly ones, which anyone can ask without end, get a fixed
share of the matchmaker's time. Each gateway has a queue for each of those topics, and the queues take turns.
"""

import logging
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Final, NamedTuple, TypeAlias

from pydantic_core import from_json, to_json

from gamehall_bus.link import Link
from gamehall_bus.node import Node
from gamehall_bus.rate_limit import RateLimit
from gamehall_games.game import Json
from gamehall_proto.errors import HallError
from gamehall_proto.lobby_pb2 import Answer, Query
from gamehall_proto.tokens import same_token

log = logging.getLogger(__name__)

LATER: Final = object()
"""Returned by a topic that will answer through its `Asker` in its own time."""

WORK_PER_TURN: Final = 200
"""In units of one simple query. Prompt queries and costly ones each have this much."""
COSTLY_WORK_PER_S: Final = 8000
MAX_WAITING: Final = 2000
"""In one queue of costly queries."""
_COSTLY_TURN_S: Final = 0.01


@dataclass(frozen=True, slots=True)
class Asker:
    link: Link
    request: int

    @property
    def gateway(self) -> str:
        return self.link.peer

    def answer(self, result: Json) -> None:
        self.answer_encoded(to_json(result))

    def answer_encoded(self, body: bytes) -> None:
        self.link.send(Answer(request=self.request, body=body))

    def refuse(self, error: HallError) -> None:
        self.link.send(Answer(request=self.request, error=error.code, body=to_json(str(error))))

    def respond(self, method: Callable[..., Any], /, *arguments: Any) -> None:
        """Answer with what `method(self, *arguments)` returns or raises."""
        try:
            if (result := method(self, *arguments)) is not LATER:
                self.answer(result)
        except HallError as error:
            self.refuse(error)
        except Exception:
            # The gateway would repeat the query to every matchmaker that followed this one.
            log.exception("a query failed")
            self.refuse(HallError("unavailable", "the hall failed to answer; its log says why"))


class _Topic(NamedTuple):
    method: Callable[..., Any]
    work: int
    admin: bool


_Queue: TypeAlias = deque[tuple[Asker, _Topic, bytes]]


class Dispatcher:
    def __init__(self, node: Node, admin_token: str) -> None:
        self._node = node
        self.admin_token = admin_token
        self._topics: dict[str, _Topic] = {}
        self._prompt: _Queue = deque()
        """It needs no limit of its own: a connection has one query at a time, and nothing here waits for long."""
        self._costly: dict[tuple[str, str], _Queue] = {}
        """By gateway and topic, with the next to be served first."""
        self._pace = RateLimit(COSTLY_WORK_PER_S, COSTLY_WORK_PER_S)
        self._work = 0
        """Of the query that is being answered."""
        node.handlers[Query] = self._on_query

    def serve(self, topic: str, method: Callable[..., Any], work: int = 1, *, admin: bool = False) -> None:
        """Answer a topic with `method(asker, **arguments)`, which may raise `HallError`."""
        self._topics[topic] = _Topic(method, work, admin)

    def charge(self, work: int) -> None:
        """For a topic whose work depends on what is asked."""
        self._work += work

    def awaits(self, asker: Asker) -> bool:
        """Whether an answer would reach the asker. If its link has ended, a gateway asks again on the next."""
        return self._node.peers.get(asker.gateway) is asker.link and not asker.link.muted

    def answer_some(self) -> None:
        node, room = self._node, WORK_PER_TURN
        while self._prompt and room > 0:
            room -= self._take(self._prompt)
        room = WORK_PER_TURN
        while self._costly and room > 0 and node.now >= self._pace.ready_at:
            queue = self._costly.pop(key := next(iter(self._costly)))
            room -= (work := self._take(queue))
            self._pace.charge(node.now, work)
            if queue:
                self._costly[key] = queue
        if self._prompt:
            node.wake_at = node.now
        elif self._costly:
            node.wake_at = min(node.wake_at, max(node.now + _COSTLY_TURN_S, self._pace.ready_at))

    def _on_query(self, link: Link, query: Query) -> None:
        asker, topic = Asker(link, query.request), self._topics.get(query.topic)
        if topic is None:
            asker.refuse(HallError("unknown_command", f"the matchmaker knows nothing of {query.topic}"))
        elif topic.admin or topic.work == 1:
            self._prompt.append((asker, topic, query.arguments))
        elif len(queue := self._costly.setdefault((link.peer, query.topic), deque())) < MAX_WAITING:
            queue.append((asker, topic, query.arguments))
        else:
            asker.refuse(HallError("too_many_requests", f"{MAX_WAITING} such requests are waiting; try again soon"))

    def _take(self, queue: _Queue) -> int:
        """Answer the queue's first query, and return the work that it took."""
        asker, topic, arguments = queue.popleft()
        self._work = 0
        if self.awaits(asker):
            asker.respond(self._call, topic, arguments)
        return self._work or 1

    def _call(self, asker: Asker, topic: _Topic, spelt: bytes) -> Json:
        arguments = from_json(spelt)
        given = arguments.pop("admin_token", "")
        if topic.admin and not same_token(given, self.admin_token):
            raise HallError("bad_token", "that is not the hall's admin token" if given else "give the admin token")
        self.charge(topic.work)
        return topic.method(asker, **arguments)
