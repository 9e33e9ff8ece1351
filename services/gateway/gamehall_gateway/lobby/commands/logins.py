"""Commands for logging in, coming back to a seat, and leaving."""

from functools import partial
from typing import Annotated

from pydantic import Field
from pydantic_core import to_json

from gamehall_games.catalog import game_names, is_in_family
from gamehall_games.game import Json
from gamehall_gateway.games.resumes import ResumeRequest
from gamehall_gateway.lobby.commands.checks import MAX_OPTIONS_BYTES, Word, check_free
from gamehall_gateway.lobby.conversation import Request
from gamehall_gateway.lobby.lobby_session import LobbySession
from gamehall_gateway.sessions.events import Ended, GameInfo
from gamehall_gateway.sessions.host import Login
from gamehall_gateway.sessions.logins import GUEST
from gamehall_proto.errors import HallError, needs_real_time, not_hosted
from gamehall_proto.journal_pb2 import Ending
from gamehall_proto.names import split_token
from gamehall_proto.option_limits import OptionLimits, objection
from gamehall_proto.queries.games import FindOwnSeat
from gamehall_proto.tokens import read_seat_token

Values = Annotated[list[bool | int | float | str], Field(min_length=1)]


def login(
    session: LobbySession,
    request: Request,
    /,
    name: Word | None = None,
    token: Word = "",
    games: Annotated[list[Word], Field(max_length=100)] | None = None,
    auto: Word | None = None,
    only: dict[Word, dict[Word, Values]] | None = None,
    resume: bool = True,
    pause: bool = False,
    ready: bool = True,
) -> None:
    def on_granted(granted: Login) -> None:
        session.awaits_login = False
        session.clear_deadline()
        session.accepts = None if games is None else tuple(games)
        session.only, session.pauses, session.paused = limits, pause, not ready
        session.automatic, session.sought = auto is not None, (auto or "", "")
        if resume and granted.registered:
            _take_own_seat(session, granted)
        else:
            session.finish_login()

    if session.login and not session.awaits_login:
        raise HallError("conflict", f"you are already logged in as {session.login.name}")
    # A client that can play several games is welcome for those of them that the hall hosts.
    games = games and ([kind for kind in games if not _is_left_out(session, kind)] or games)
    limits = {kind: options for kind, options in (only or {}).items() if not _is_left_out(session, kind)}
    for kind in [*(games or []), *([] if auto is None else [auto])]:
        _check_game(session, kind)
    wanted, attached = split_token(GUEST if name is None else name)
    _check_limits(session, limits, auto)
    on_error, fit, to_play = partial(session.fail, request), name is None, auto is not None
    session.host.log_in(
        session, wanted, token or attached, on_granted, on_error, fit=fit, to_play=to_play, force=not resume
    )


def resume(session: LobbySession, request: Request, /, token: Word) -> None:
    def on_ended(ending: Ending, players: list[str]) -> None:
        session.succeed(request, {"game": game, "name": session.login and session.login.name})
        session.tell(Ended(GameInfo(game, "", players), ending, seat))
        session.become_available()

    def on_error(error: HallError) -> None:
        if held:
            session.host.keep_seat(held)
        session.fail(request, error)
        session.become_available()

    place, held = read_seat_token(session.host.secret, token), session.seat
    if not (place and held and place[:2] == (held.journal.game, held.index)):
        check_free(session)
    if not session.resumable or place is None:
        raise HallError("bad_token", "that is not the token of a seat in this hall")
    game, seat, key = place
    if held:  # Its login has brought the seat already, which the client need not know.
        held.vacate()
        session.info = None
    session.note_game(game)
    session.host.withdraw(session)
    session.host.resume(game, ResumeRequest(session, seat, key, on_ended, on_error))


def leave(session: LobbySession, request: Request, /) -> None:
    session.succeed(request)
    session.close("quit")


def _take_own_seat(session: LobbySession, login: Login) -> None:
    """Resume a game that a registered name is in. The login's response waits, so that no later request overtakes it."""

    def on_answer(place: Json) -> None:
        if place is None or session.seat or session.closed:
            session.finish_login()
        else:
            resuming = ResumeRequest(session, place["seat"], place["key"], lambda *_: session.finish_login(), on_error)
            session.host.resume(place["game"], resuming)

    def on_error(error: HallError) -> None:
        if error.code == "unavailable" and not (session.closed or session.seat):
            session.dismiss(str(error))  # The seat is still kept, and the next login brings it.
        else:
            session.finish_login()

    kinds = [*session.playable_games(), session.sought[0]]
    session.host.ask(FindOwnSeat(name=login.name, mark=login.token_mark, kinds=kinds), on_answer, on_error)


def _is_left_out(session: LobbySession, kind: str) -> bool:
    """Unlike a misspelt name."""
    return session.host.settings.leaves_out(kind) and (kind in game_names() or is_in_family(kind))


def _check_game(session: LobbySession, kind: str) -> None:
    """Until a matchmaker has listed the games, any is let through."""
    if (settings := session.host.settings).leaves_out(kind):
        raise not_hosted(kind, session.host.catalog or settings.hosted_games)
    if (catalog := session.host.catalog) and kind not in catalog:
        raise HallError("not_found", f"there is no game called {kind}; the hall has {', '.join(catalog)}")
    if not session.can_follow(kind):
        raise needs_real_time(kind)


def _check_limits(session: LobbySession, only: OptionLimits, auto: str | None) -> None:
    if len(to_json(only)) > MAX_OPTIONS_BYTES:
        raise HallError("too_large", f"only: it has at most {MAX_OPTIONS_BYTES} bytes")
    for kind, options in only.items() if session.host.catalog else ():
        _check_game(session, kind)
        usual = session.host.catalog[kind]["options"] | session.host.catalog[kind]["traits"]
        if unknown := [option for option in options or () if option not in usual]:
            raise HallError("bad_options", f"only: {kind} has no option {unknown[0]!r}")
        if kind == auto and (text := objection("this client", only, kind, usual, usual)):
            raise HallError("bad_options", text)
