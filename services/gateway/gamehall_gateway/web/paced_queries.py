"""Puts a visitor's query to the matchmaker, when that visitor's turn comes.

Queries wait in separate queues according to their cost, so that a cheap one never waits behind a costly one. Equal
public queries that wait together share one answer.
"""

from collections.abc import Callable
from typing import Final

from aiohttp import hdrs, web

from gamehall_gateway.web.guards import VISITOR
from gamehall_gateway.web.matchmaker_client import MatchmakerClient
from gamehall_gateway.web.reads import Answer, SharedReads
from gamehall_proto.queries import record, tournaments
from gamehall_proto.queries.base import NEEDS_TOKEN, MatchmakerRequest
from gamehall_proto.status_pb2 import Status

SHORT_AT_ONCE: Final = 16
"""A visitor's requests under way, where answers are short. A busy matchmaker answers ten batches a second."""


class PacedQueries:
    def __init__(self, matchmaker: MatchmakerClient) -> None:
        self._matchmaker = matchmaker
        self._status = SharedReads(SHORT_AT_ONCE)
        self._unshared = SharedReads(SHORT_AT_ONCE)
        self._public = SharedReads(SHORT_AT_ONCE)
        stored_lists, stored_games = SharedReads(4), SharedReads(1)
        self._costly_public: dict[type[MatchmakerRequest], SharedReads] = {
            tournaments.GetTournament: SharedReads(1),
            record.ListStoredGames: stored_lists,
            record.ListRatings: stored_lists,
            record.GetPublicNames: stored_lists,
            record.ReplayGame: stored_games,
            record.ExportGame: stored_games,
        }

    async def ask(
        self, request: web.Request, query: MatchmakerRequest, convert: Callable[[bytes], Answer] = Answer
    ) -> Answer:
        """The matchmaker's JSON, converted once for all who share it. Raises `HallError`."""
        admin_token = _bearer_token(request) if query.access in NEEDS_TOKEN else None

        async def fetch() -> Answer:
            return convert(await self._matchmaker.query(query, admin_token))

        if query.access != "public":
            return await self._unshared.read(request[VISITOR], object(), fetch)
        queue = self._costly_public.get(type(query), self._public)
        return await queue.read(request[VISITOR], (query.topic, query.model_dump_json(), convert), fetch)

    async def status(self, request: web.Request) -> Status:
        """Raises `Unanswered`."""

        async def fetch() -> Answer:
            return Answer((await self._matchmaker.status()).SerializeToString())

        return Status.FromString((await self._status.read(request[VISITOR], "status", fetch)).body)


def _bearer_token(request: web.Request) -> str:
    token = request.headers.get(hdrs.AUTHORIZATION, "").removeprefix("Bearer ").strip()
    return token.encode("ascii", "replace").decode()


QUERIES: Final = web.AppKey("queries", PacedQueries)
