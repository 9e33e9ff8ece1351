"""The names that a gateway's players have, which the matchmaker grants."""

from collections import deque
from collections.abc import Callable
from typing import Final

from gamehall_bus.link import Link
from gamehall_bus.member import Member
from gamehall_games.game import Json
from gamehall_gateway.net.wire import Wire
from gamehall_gateway.sessions.host import Login
from gamehall_gateway.sessions.queries import Queries
from gamehall_gateway.sessions.session import REGISTERED_ONLY, Session
from gamehall_proto.errors import HallError
from gamehall_proto.lobby_pb2 import Fault, Kick, LoggedIn, Logout, Muted, TournamentOver
from gamehall_proto.names import check_name, fit_name, key_of
from gamehall_proto.queries.players import LogIn
from gamehall_proto.tokens import house_token, same_token
from gamehall_proto.tournament import MAX_ENTRANTS

GUEST: Final = "guest"


class Logins:
    def __init__(self, node: Member, queries: Queries, secret: bytes) -> None:
        self._node = node
        self._queries = queries
        self._house_token = house_token(secret)
        self.sessions: dict[int, Session] = {}
        self.uncounted: dict[int, Session] = {}
        """Those of them that count as no player: house players, and programs in runners' jobs."""
        self.on_job_login: Callable[[Wire], None] = lambda wire: None
        self._unsent: deque[Fault] = deque(maxlen=MAX_ENTRANTS)
        """Faults that wait for a matchmaker: each may take a place in a tournament."""
        self._muted: frozenset[str] = frozenset()

    def request(
        self,
        session: Session,
        name: str,
        token: str,
        on_granted: Callable[[Login], None],
        on_error: Callable[[HallError], None],
        *,
        fit: bool = False,
        to_play: bool = False,
        force: bool = False,
    ) -> None:
        """As `Host.log_in` describes."""

        def on_answer(granted: Json) -> None:
            if login := self.grant(session, granted):
                if session.notes and (key_of(login.name) == key_of(name) or name == GUEST):
                    session.notes.wanted_name = ""
                else:
                    session.note_problem(f"{name} is registered or already here, so it plays as {login.name}")
                on_granted(login)
            elif session.login and not session.closed:  # A seat that it asked for earlier has brought a name meanwhile.
                on_error(HallError("conflict", f"you are already logged in as {session.login.name}"))

        if not session.login:
            name = fit_name(name) if fit else check_name(name)
            if session.notes:
                session.notes.wanted_name = name
        if to_play and not (session.may_play() or (token and not session.login)):
            on_error(HallError("forbidden", f"{REGISTERED_ONLY}: give yours with its token"))
        elif session.login:
            on_granted(session.login)
        else:
            house = same_token(token, self._house_token)
            request = LogIn(name=name, token="" if house else token, house=house, fit=fit, force=force)
            self._queries.ask(request, on_answer, on_error)

    def is_muted(self, session: Session) -> bool:
        return bool(session.login and key_of(session.login.name) in self._muted)

    def grant(self, session: Session, granted: Json) -> Login | None:
        """Give a session the name that the matchmaker has granted it, unless it has no use for it any more."""
        login = Login(**granted)
        if session.closed or session.login:
            self._log_out(login)
            return None
        self._give(session, login)
        if login.job:
            self.on_job_login(session.wire)
        return login

    def house_wires(self) -> list[Wire]:
        return [each.wire for each in self.uncounted.values() if not each.is_in_job()]

    def transfer(self, session: Session, successor: Session) -> None:
        assert session.login
        self._give(successor, session.login)
        session.login = None

    def release(self, login: Login) -> None:
        del self.sessions[login.login]
        self.uncounted.pop(login.login, None)
        self._log_out(login)

    def report_fault(self, session: Session, kind: str, cause: str) -> None:
        if not session.may_play() or session.is_in_job():
            return
        login, name = session.login[:2] if session.login else (0, "")
        fault = Fault(login=login, name=name, kind=kind, cause=cause)
        if self._node.matchmaker:
            self._node.matchmaker.send(fault)
        elif not login:
            self._unsent.append(fault)

    def report(self, matchmaker: Link) -> None:
        for session in self.sessions.values():
            if session.login:
                matchmaker.send(LoggedIn(**session.login._asdict()))
        while self._unsent:
            matchmaker.send(self._unsent.popleft())

    def on_muted(self, _link: Link, muted: Muted) -> None:
        self._muted = frozenset(muted.keys)

    def on_kick(self, _link: Link, kick: Kick) -> None:
        if session := self.sessions.get(kick.login):
            session.dismiss(kick.text, "kicked" if kick.by_operator else "replaced")

    def on_tournament_over(self, _link: Link, news: TournamentOver) -> None:
        if session := self.sessions.get(news.login):
            session.tournament_over(news)

    def _give(self, session: Session, login: Login) -> None:
        session.login = login
        self.sessions[login.login] = session
        if login.house or login.job:
            self.uncounted[login.login], session.notes = session, None

    def _log_out(self, login: Login) -> None:
        self._node.tell_matchmaker(Logout(login=login.login, name=login.name, job=login.job))
