"""The names that a gateway's players have, which the matchmaker grants."""

from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from gamehall_bus.link import Link
from gamehall_bus.member import Member
from gamehall_games.game import Json
from gamehall_gateway.queries import Queries
from gamehall_proto.errors import HallError
from gamehall_proto.lobby_pb2 import Fault, Kick, Logout, Presence, TournamentOver
from gamehall_proto.names import check_name, fit_name
from gamehall_proto.tokens import house_token, same_token
from gamehall_proto.tournament import MAX_ENTRANTS

if TYPE_CHECKING:
    from gamehall_gateway.session import Session


class Login(NamedTuple):
    login: int
    name: str
    registered: bool
    house: bool


class Logins:
    def __init__(self, node: Member, queries: Queries, secret: bytes) -> None:
        self._node = node
        self._queries = queries
        self._house_token = house_token(secret)
        self.sessions: dict[int, Session] = {}
        self.house: dict[int, Session] = {}
        """Those of them that are house players."""
        self._untold: deque[Fault] = deque(maxlen=MAX_ENTRANTS)
        """Faults that wait for a matchmaker: each may take a place in a tournament."""
        node.handlers |= {Kick: self._on_kick, TournamentOver: self._on_tournament_over}

    def request(
        self,
        session: "Session",
        name: str,
        token: str,
        on_granted: Callable[[Login], None],
        on_error: Callable[[HallError], None],
        *,
        fit: bool = False,
    ) -> None:
        """Ask for a name. With `fit`, one that is invalid or taken is changed instead of refused."""

        def on_answer(granted: Json) -> None:
            if login := self.grant(session, granted):
                on_granted(login)

        house = same_token(token, self._house_token)
        name = fit_name(name) if fit else check_name(name)
        arguments = {"name": name, "token": "" if house else token, "house": house, "fit": fit}
        self._queries.ask("login", arguments, on_answer, on_error)

    def grant(self, session: "Session", granted: Json) -> Login | None:
        """Give a session the name that the matchmaker has granted it, unless it has no use for it any more."""
        login = Login(**granted)
        if session.closed or session.login:
            self._node.tell_matchmaker(Logout(login=login.login, name=login.name))
            return None
        session.login = login
        self.sessions[login.login] = session
        if login.house:
            self.house[login.login] = session
        return login

    def release(self, login: Login) -> None:
        del self.sessions[login.login]
        self.house.pop(login.login, None)
        self._node.tell_matchmaker(Logout(login=login.login, name=login.name))

    def blame(self, session: "Session", kind: str, cause: str) -> None:
        """Report that a client which came to play this game has broken its protocol. Call it before closing."""
        login, name = session.login[:2] if session.login else (0, "")
        fault = Fault(login=login, name=name, kind=kind, cause=cause)
        if self._node.matchmaker:
            self._node.matchmaker.send(fault)
        elif not login:
            self._untold.append(fault)

    def report(self, matchmaker: Link) -> None:
        for session in self.sessions.values():
            if session.login:
                matchmaker.send(Presence(**session.login._asdict()))
        while self._untold:
            matchmaker.send(self._untold.popleft())

    def _on_kick(self, _link: Link, kick: Kick) -> None:
        if session := self.sessions.get(kick.login):
            session.dismiss(kick.text, "replaced")

    def _on_tournament_over(self, _link: Link, news: TournamentOver) -> None:
        if session := self.sessions.get(news.login):
            session.tournament_over(news)
