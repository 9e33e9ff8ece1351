"""Puts a visitor's query to the matchmaker, when that visitor's turn comes.

Queries wait in separate queues according to their cost, so that a cheap one never waits behind a costly one. Equal
public queries that wait together share one answer.

Once the matchmaker has taken an entrant's or a runner's token, its requests wait in queues that nobody without such a
token can enter, and count against the token and not the address.
"""

import hashlib
from collections import OrderedDict
from collections.abc import Callable
from typing import Final
from urllib.parse import unquote

from aiohttp import hdrs, web

from gamehall_gateway.net.address_limits import MAX_REMEMBERED
from gamehall_gateway.web.guards import VISITOR
from gamehall_gateway.web.matchmaker_client import MatchmakerClient
from gamehall_gateway.web.reads import Answer, Fetch, SharedReads
from gamehall_proto.errors import HallError
from gamehall_proto.queries import arenas, matches, record, runners, tournaments
from gamehall_proto.queries.base import NEEDS_TOKEN, MatchmakerRequest
from gamehall_proto.status_pb2 import Status

SHORT_AT_ONCE: Final = 16
"""A visitor's requests under way, where answers are short. A busy matchmaker answers ten batches a second."""
RUNNERS_AT_ONCE: Final = 128
"""With one token. Each runner always has a request for work under way."""
RUNNERS_PACE: Final = 10
"""Their token has the pace of so many visitors."""


class PacedQueries:
    def __init__(self, matchmaker: MatchmakerClient) -> None:
        self._matchmaker = matchmaker
        self._status = SharedReads(SHORT_AT_ONCE)
        self._unshared = SharedReads(SHORT_AT_ONCE)
        self._public = SharedReads(SHORT_AT_ONCE)
        stored_lists, stored_games, ladders = SharedReads(4), SharedReads(1), SharedReads(2)
        histories = SharedReads(1)
        self._costly_public: dict[type[MatchmakerRequest], SharedReads] = {
            tournaments.GetTournament: SharedReads(1),
            record.ListStoredGames: stored_lists,
            record.ListRatings: stored_lists,
            record.GetPublicNames: stored_lists,
            record.GetPlayer: histories,
            record.ListPlayerGames: histories,
            record.GetPlayerResults: histories,
            record.GetPlayerRatings: histories,
            record.ReplayGame: stored_games,
            record.ExportGame: stored_games,
            tournaments.GetStandings: stored_games,
            matches.ExportPairs: SharedReads(1),
            arenas.GetArena: ladders,
            arenas.GetRatingHistory: ladders,
            arenas.GetEntrant: ladders,
            arenas.ListArenaGames: stored_lists,
            arenas.GetPublicArenaNames: stored_lists,
        }
        self._taken_tokens: OrderedDict[tuple[str, bytes], None] = OrderedDict()
        """By access and hash. This only chooses a queue: the matchmaker checks every request."""
        self._untried_tokens = {"owner": SharedReads(SHORT_AT_ONCE), "runner": SharedReads(SHORT_AT_ONCE)}
        self._with_token = {"owner": SharedReads(SHORT_AT_ONCE), "runner": SharedReads(RUNNERS_AT_ONCE, RUNNERS_PACE)}
        self._apart_with_token: dict[type[MatchmakerRequest], SharedReads] = {
            arenas.CheckSubmission: SharedReads(SHORT_AT_ONCE),
            arenas.GetSource: SharedReads(4, RUNNERS_PACE),
            runners.AskForWork: SharedReads(RUNNERS_AT_ONCE, RUNNERS_PACE),
            runners.GetJobSource: SharedReads(4, RUNNERS_PACE),
        }

    async def ask(
        self, request: web.Request, query: MatchmakerRequest, convert: Callable[[bytes], Answer] = Answer
    ) -> Answer:
        """The matchmaker's JSON, converted once for all who share it. Raises `HallError`."""
        token = token_for(request, query)

        async def fetch() -> Answer:
            return convert(await self._matchmaker.query(query, token))

        if query.access in self._with_token:
            return await self._read_with_token(request[VISITOR], query, token or "", fetch)
        if query.access != "public":
            return await self._unshared.read(request[VISITOR], object(), fetch)
        queue = self._costly_public.get(type(query), self._public)
        return await queue.read(request[VISITOR], (query.topic, query.model_dump_json(), convert), fetch)

    async def status(self, request: web.Request) -> Status:
        """Raises `Unanswered`."""

        async def fetch() -> Answer:
            return Answer((await self._matchmaker.status()).SerializeToString())

        return Status.FromString((await self._status.read(request[VISITOR], "status", fetch)).body)

    async def _read_with_token(self, visitor: bytes, query: MatchmakerRequest, token: str, fetch: Fetch) -> Answer:
        holder = (query.access, hashlib.sha256(token.encode()).digest())
        try:
            if holder in self._taken_tokens:
                queue = self._apart_with_token.get(type(query), self._with_token[query.access])
                answer = await queue.read(holder, object(), fetch)
            else:
                answer = await self._untried_tokens[query.access].read(visitor, object(), fetch)
        except HallError as error:
            # An entrant's token is also refused when it is given for another's name. Its next request mends that.
            if error.code == "bad_token":
                self._taken_tokens.pop(holder, None)
            raise
        self._taken_tokens[holder] = None
        self._taken_tokens.move_to_end(holder)
        if len(self._taken_tokens) > MAX_REMEMBERED:
            self._taken_tokens.popitem(last=False)
        return answer


def token_for(request: web.Request, query: MatchmakerRequest) -> str | None:
    """A player may choose any text as a token, so an entrant's is percent-encoded."""
    if query.access not in NEEDS_TOKEN:
        return None
    token = request.headers.get(hdrs.AUTHORIZATION, "").removeprefix("Bearer ").strip()
    token = token.encode("ascii", "replace").decode()
    return unquote(token) if query.access == "owner" else token


QUERIES: Final = web.AppKey("queries", PacedQueries)
