"""Each name's recent connections, for an entrant who wants to know what went wrong.

Gateways send a row when its connection closes. A question is put to all of them before it is answered, which
fetches the connections that are still open, and lets no row be overtaken by the question about it.

Anyone can ask about a guest, and a name can change hands. But what a player sent may be a secret of its game. So while
that game is live, it is shown only to the connection itself, to the holder of its token, and to the admin.
"""

from collections import OrderedDict, deque
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Final, NamedTuple

from pydantic_core import from_json

from gamehall_bus.link import Link
from gamehall_bus.node import Node
from gamehall_games.game import Json
from gamehall_matchmaker.players.presence import Presence
from gamehall_matchmaker.queries.dispatcher import LATER, Asker
from gamehall_proto.bus_pb2 import Role
from gamehall_proto.errors import HallError
from gamehall_proto.lobby_pb2 import LogAnswer, LogQuery, LogRow
from gamehall_proto.names import UNNAMED, check_name, key_of
from gamehall_proto.queries.players import ListConnections, ListOwnConnections

MAX_NAMES: Final = 1000
MAX_REGISTERED_ROWS: Final = 20
MAX_GUEST_ROWS: Final = 5
MAX_FAILED_LOGINS: Final = 5
MAX_UNNAMED_ROWS: Final = 100
_WITHHELD: Final[Json] = {"withheld": True, "message": "", "expected": "", "arrived": "", "problems": ()}


class _Kept(NamedTuple):
    order: float
    """When it opened, on the node's clock."""
    heard_at: datetime
    row: LogRow

    def show(self, *, withhold: bool) -> Json:
        row = self.row
        closed_at = self._time(row.closed_ago_s) if row.HasField("closed_ago_s") else None
        times = {"opened_at": self._time(row.opened_ago_s), "closed_at": closed_at}
        shown = {**from_json(row.details), "games": row.games[:], "name": row.name or None, **times}
        return shown | (_WITHHELD if withhold else {"withheld": False})

    def _time(self, ago_s: float) -> str:
        return (self.heard_at - timedelta(seconds=ago_s)).isoformat(timespec="milliseconds")


class _RecentByName:
    """The last rows of the names that were last heard of."""

    def __init__(self, max_rows: int) -> None:
        self._max_rows = max_rows
        self.by_key: OrderedDict[str, deque[_Kept]] = OrderedDict()

    def put(self, name: str, kept: _Kept) -> None:
        key = key_of(name)
        self.by_key.setdefault(key, deque(maxlen=self._max_rows)).append(kept)
        self.by_key.move_to_end(key)
        if len(self.by_key) > MAX_NAMES:
            self.by_key.popitem(last=False)


@dataclass(slots=True)
class _Question:
    asker: Asker
    key: str
    owns: Callable[[LogRow], bool]
    awaited: set[str]
    """The gateways that have not answered."""
    open: list[_Kept] = field(default_factory=list)


class ConnectionLog:
    def __init__(self, node: Node, players: Presence, *, is_live: Callable[[int], bool]) -> None:
        self._is_live = is_live
        self._node = node
        self._players = players
        # Apart, so that nothing that can be done without a token pushes out what was done with one.
        self._registered = _RecentByName(MAX_REGISTERED_ROWS)
        self._guests = _RecentByName(MAX_GUEST_ROWS)
        self._failed = _RecentByName(MAX_FAILED_LOGINS)
        self._unnamed = _RecentByName(MAX_UNNAMED_ROWS)
        self._asked = 0
        self._questions: dict[int, _Question] = {}

    def lose_gateway(self, gateway: str) -> None:
        for request in list(self._questions):
            self._heard_from(gateway, request)

    def show_own(self, asker: Asker, request: ListOwnConnections) -> Json:
        name, token = request.name, request.token

        def owns(row: LogRow) -> bool:
            """Past the checks below, whoever asks about a registered name has shown its token."""
            is_asking = is_logged_in and not row.HasField("closed_ago_s")
            return is_asking or (row.registered and key_of(row.name) == key_of(name))

        if not (is_logged_in := bool(self._players.with_login(check_name(name), request.login))):
            if token or self._players.accounts is None:
                self._players.account_with(name, token)
            elif key_of(name) in (self._players.accounts or {}):
                raise HallError("bad_token", f"{name} is registered: give its token")
        return self._ask_gateways(asker, name, owns)

    def show_any(self, asker: Asker, request: ListConnections) -> Json:
        return self._ask_gateways(asker, request.name, lambda _: True)

    def _ask_gateways(self, asker: Asker, name: str, owns: Callable[[LogRow], bool]) -> Json:
        key = key_of(name if name == UNNAMED else check_name(name))
        player = self._players.present.get(key)
        gateways = [link for link in self._node.peers.values() if link.role == Role.GATEWAY and not link.muted]
        self._asked += 1
        self._questions[self._asked] = _Question(asker, key, owns, {link.peer for link in gateways})
        for link in gateways:
            link.send(LogQuery(request=self._asked, logins=player.logins if player and not player.house else ()))
        return LATER

    def on_closed(self, _link: Link, row: LogRow) -> None:
        kept = self._keep(row)
        if row.name:
            (self._registered if row.registered else self._guests).put(row.name, kept)
        if row.wanted_name:
            self._failed.put(row.wanted_name, kept)
        elif not row.name:
            self._unnamed.put(UNNAMED, kept)

    def on_answer(self, link: Link, answer: LogAnswer) -> None:
        if question := self._questions.get(answer.request):
            question.open += map(self._keep, answer.open)
            self._heard_from(link.peer, answer.request)

    def _heard_from(self, gateway: str, request: int) -> None:
        question = self._questions[request]
        question.awaited.discard(gateway)
        if question.awaited:
            return
        del self._questions[request]
        lists = self._registered, self._guests, self._failed, self._unnamed
        closed = [kept for each in lists for kept in each.by_key.get(question.key, ())]
        # One that has closed since its gateway answered is here twice.
        latest = {from_json(kept.row.details)["connection"]: kept for kept in question.open + closed}
        newest_first = sorted(latest.values(), key=lambda kept: -kept.order)
        shown = [kept.show(withhold=self._is_secret(kept.row, question)) for kept in newest_first]
        question.asker.answer({"connections": shown})

    def _is_secret(self, row: LogRow, question: _Question) -> bool:
        return any(map(self._is_live, row.games)) and not question.owns(row)

    def _keep(self, row: LogRow) -> _Kept:
        return _Kept(self._node.now - row.opened_ago_s, datetime.now(UTC), row)
