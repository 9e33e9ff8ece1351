"""A gateway's queries to the matchmaker. Each gets one answer, also across a restart of the matchmaker."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Final

from pydantic_core import from_json, to_json

from gamehall_bus.link import Link
from gamehall_bus.member import Member
from gamehall_games.game import Json
from gamehall_proto.errors import HallError
from gamehall_proto.lobby_pb2 import Answer, Query
from gamehall_proto.queries.base import MatchmakerRequest

PATIENCE_S: Final = 10
"""How long a query waits while there is no matchmaker."""


@dataclass(slots=True)
class _OpenQuery:
    query: Query
    on_answer: Callable[[bytes], None]
    on_error: Callable[[HallError], None]
    give_up_at: float


class Queries:
    def __init__(self, node: Member) -> None:
        self._node = node
        self._asked = 0
        self.open: dict[int, _OpenQuery] = {}

    def ask(
        self, request: MatchmakerRequest, on_answer: Callable[[Json], None], on_error: Callable[[HallError], None]
    ) -> None:
        self.ask_encoded(request, lambda body: on_answer(from_json(body)), on_error)

    def ask_encoded(
        self,
        request: MatchmakerRequest,
        on_answer: Callable[[bytes], None],
        on_error: Callable[[HallError], None],
        token: str | None = None,
    ) -> None:
        """For an answer that is only passed on: to parse a long one would hold up this gateway's players."""
        arguments = request.model_dump()
        if token is not None:
            arguments["admin_token"] = token
        self._send(request.topic, arguments, on_answer, on_error)

    def report(self, matchmaker: Link) -> None:
        for asked in self.open.values():
            matchmaker.send(asked.query)

    def tick(self) -> None:
        if self._node.matchmaker is None:
            for request in [request for request, each in self.open.items() if each.give_up_at <= self._node.now]:
                self.open.pop(request).on_error(HallError("unavailable", "the matchmaker is down; try again soon"))

    def on_answer(self, _link: Link, answer: Answer) -> None:
        if asked := self.open.pop(answer.request, None):
            if answer.error:
                asked.on_error(HallError(answer.error, from_json(answer.body)))
            else:
                asked.on_answer(answer.body)

    def _send(
        self,
        topic: str,
        arguments: dict[str, Json],
        on_answer: Callable[[bytes], None],
        on_error: Callable[[HallError], None],
    ) -> None:
        self._asked += 1
        query = Query(request=self._asked, topic=topic, arguments=to_json(arguments))
        self.open[self._asked] = _OpenQuery(query, on_answer, on_error, self._node.now + PATIENCE_S)
        self._node.tell_matchmaker(query)
