"""Where the matchmaker answers queries. They queue here, so that a burst of them cannot hold up pairing.

Simple queries, the organiser's and runners' are answered promptly. Costly ones, which anyone can ask without end, get a
fixed share of the matchmaker's time. Each gateway has a queue for each kind of them, and the queues take turns.
"""

import logging
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Final, Generic, TypeAlias, TypeVar

from pydantic import ValidationError
from pydantic_core import from_json, to_json

from gamehall_bus.link import Link
from gamehall_bus.node import Node
from gamehall_bus.rate_limit import RateLimit
from gamehall_games.game import Json
from gamehall_matchmaker.queries.admin_token import AdminToken
from gamehall_proto.errors import HallError
from gamehall_proto.lobby_pb2 import Answer, Query
from gamehall_proto.queries.base import MatchmakerRequest, OwnerRequest
from gamehall_proto.validation import explain

log = logging.getLogger(__name__)

LATER: Final = object()
"""Returned by a handler that will answer through its `Asker` in its own time."""

WORK_PER_TURN: Final = 200
"""In units of one simple query. Prompt queries and costly ones each have this much."""
COSTLY_WORK_PER_S: Final = 8000
LISTING_WORK: Final = 40
"""What one page of a list costs."""
STORING_WORK: Final = 100
"""What a change that is stored costs."""
BYTES_PER_WORK: Final = 512
"""An answer that a handler has encoded itself can be of any length, so it costs by its length too."""
MAX_WAITING: Final = 2000
"""In one queue of costly queries."""
_COSTLY_TURN_S: Final = 0.01

Request = TypeVar("Request", bound=MatchmakerRequest)
Handler: TypeAlias = Callable[["Asker", Request], Json]
"""Returns the answer, its JSON as bytes, a `Held`, or `LATER`. It may raise `HallError`."""


@dataclass(frozen=True, slots=True)
class Held:
    """An answer in JSON that is sent when `until` calls back. It costs by its length at once."""

    body: bytes
    until: Callable[[Callable[[], None]], None]


@dataclass(frozen=True, slots=True)
class Asker:
    link: Link
    number: int
    """The gateway's number for the query."""
    is_organiser: bool = False
    """It gave the admin token."""
    runner_token: str = ""
    """The name of the runner's token that it gave."""

    @property
    def gateway(self) -> str:
        return self.link.peer

    def is_waiting(self, matchmaker: Node) -> bool:
        """Whether an answer would arrive. If its link has ended, a gateway asks again on the next."""
        return matchmaker.peers.get(self.gateway) is self.link and not self.link.muted

    def answer(self, result: Json) -> None:
        self.answer_encoded(to_json(result))

    def answer_encoded(self, body: bytes) -> None:
        self.link.send(Answer(request=self.number, body=body))

    def refuse(self, error: HallError) -> None:
        self.link.send(Answer(request=self.number, error=error.code, body=to_json(str(error))))

    def respond(self, handler: Handler[Request], request: Request) -> int:
        """Answer with what the handler returns or raises. Returns the length of an answer that it encoded itself."""
        try:
            if isinstance(result := handler(self, request), bytes):
                self.answer_encoded(result)
                return len(result)
            if isinstance(result, Held):
                result.until(partial(self.answer_encoded, result.body))
                return len(result.body)
            if result is not LATER:
                self.answer(result)
        except HallError as error:
            self.refuse(error)
        except Exception:
            # The gateway would repeat the query to every matchmaker that followed this one.
            log.exception("a query failed")
            self.refuse(HallError("unavailable", "the hall failed to answer; its log says why"))
        return 0


@dataclass(frozen=True, slots=True)
class Route(Generic[Request]):
    """Who answers one type of request, and what that costs."""

    request: type[Request]
    handler: Handler[Request]
    work: int = 1
    more_work: Callable[[Json], int] | None = None
    """What some arguments add to that. They are not yet validated."""

    def for_query(self, query: Query) -> "Route[Request]":
        """With all that this query costs as its `work`."""
        more = self.more_work(from_json(query.arguments)) if self.more_work else 0
        return replace(self, work=self.work + more) if more else self


_Queue: TypeAlias = deque[tuple[Asker, Route[Any], Query]]


class Dispatcher:
    def __init__(
        self,
        node: Node,
        admin_token: AdminToken,
        routes: Iterable[Route[Any]],
        *,
        check_owner: Callable[[str, str], object],
        name_runner_token: Callable[[str], str],
    ) -> None:
        """`check_owner` is given a name and a token. Both callbacks raise `HallError` for a wrong token."""
        self._check_owner = check_owner
        self._name_runner_token = name_runner_token
        self._node = node
        self._admin_token = admin_token
        self.routes = {route.request.topic: route for route in routes}
        self._prompt: _Queue = deque()
        """It needs no limit of its own: a connection has one query at a time, and nothing here waits for long."""
        self._costly: dict[tuple[str, str], _Queue] = {}
        """By gateway and topic, with the next to be served first."""
        self._pace = RateLimit(COSTLY_WORK_PER_S, COSTLY_WORK_PER_S)

    def on_query(self, link: Link, query: Query) -> None:
        asker, route = Asker(link, query.request), self.routes.get(query.topic)
        if route is None:
            asker.refuse(HallError("unknown_command", f"the matchmaker knows nothing of {query.topic}"))
            return
        route = route.for_query(query)
        if route.request.access in ("admin", "runner") or route.work == 1:
            self._prompt.append((asker, route, query))
        elif len(queue := self._costly.setdefault((link.peer, query.topic), deque())) < MAX_WAITING:
            queue.append((asker, route, query))
        else:
            asker.refuse(HallError("too_many_requests", f"{MAX_WAITING} such requests are waiting; try again soon"))

    def answer_some(self) -> None:
        node, room = self._node, WORK_PER_TURN
        while self._prompt and room > 0:
            room -= self._answer(*self._prompt.popleft())
        room = WORK_PER_TURN
        while self._costly and room > 0 and node.now >= self._pace.ready_at:
            queue = self._costly.pop(key := next(iter(self._costly)))
            room -= (work := self._answer(*queue.popleft()))
            self._pace.charge(node.now, work)
            if queue:
                self._costly[key] = queue
        if self._prompt:
            node.wake_at = node.now
        elif self._costly:
            node.wake_at = min(node.wake_at, max(node.now + _COSTLY_TURN_S, self._pace.ready_at))

    def _answer(self, asker: Asker, route: Route[Any], query: Query) -> int:
        """Returns the work that it took."""
        if not asker.is_waiting(self._node):
            return 1
        try:
            asker, request = self._accept(asker, route.request, query)
        except HallError as error:
            asker.refuse(error)
            return 1
        return route.work + asker.respond(route.handler, request) // BYTES_PER_WORK

    def _accept(self, asker: Asker, request_type: type[Request], query: Query) -> tuple[Asker, Request]:
        arguments = from_json(query.arguments)
        given = arguments.pop("admin_token", "")
        if request_type.access == "admin":
            self._admin_token.check(given)
        if request_type.access == "runner":
            asker = replace(asker, runner_token=self._name_runner_token(given))
        elif given and self._admin_token.matches(given):
            asker = replace(asker, is_organiser=True)
        try:
            request = request_type.model_validate(arguments)
        except ValidationError as error:
            raise HallError("bad_request", explain(error)) from None
        if request_type.access == "owner" and not asker.is_organiser:
            assert isinstance(request, OwnerRequest)
            self._check_owner(request.name, given)
        return asker, request
