"""What a lobby client can ask for. Each command's signature is its specification, and is checked on every call."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any, Final, TypeVar

from pydantic import ConfigDict, Field, ValidationError, validate_call
from pydantic_core import to_json

from gamehall_bus.rate_limit import RateLimit
from gamehall_games.game import Json
from gamehall_gateway.games.resumes import ResumeRequest
from gamehall_gateway.lobby.conversation import Request
from gamehall_gateway.lobby.lobby_session import LobbySession
from gamehall_gateway.sessions.events import Ended, GameInfo
from gamehall_gateway.sessions.logins import GUEST, REGISTERED_ONLY, Login
from gamehall_gateway.sessions.seat import INPUTS_PER_S, MAX_INPUT_BYTES, Seat
from gamehall_gateway.sessions.session import CHALLENGE_TIMEOUT_S
from gamehall_proto.errors import HallError, needs_real_time
from gamehall_proto.journal import DRAW, LEAVE, MOVE, parting
from gamehall_proto.journal_pb2 import Ending
from gamehall_proto.names import is_plain, split_token
from gamehall_proto.option_limits import OptionLimits, objection
from gamehall_proto.queries.base import Number
from gamehall_proto.queries.games import CheckOptions, FindOwnSeat, ListLobbyGames
from gamehall_proto.queries.pairing import Challenge, HouseSeats, ListTables, StartOwnTable
from gamehall_proto.queries.players import ListAvailablePlayers
from gamehall_proto.queries.tournaments import GetTournament, ListTournaments
from gamehall_proto.tokens import read_seat_token

MAX_ACTION_BYTES: Final = 8192
MAX_OPTIONS_BYTES: Final = 2048
MAX_COMMENT_CHARACTERS: Final = 500
COMMENTS_PER_S: Final = 1
COMMENT_BURST: Final = 10
SEEKS_PER_S: Final = 10
SEEK_BURST: Final = 50
"""Each `seek` or `unseek` is work for the matchmaker. The count starts afresh with each game."""

Word = Annotated[str, Field(max_length=200)]
Values = Annotated[list[bool | int | float | str], Field(min_length=1)]
Command = TypeVar("Command", bound=Callable[..., None])

COMMANDS: Final[dict[str, Callable[..., None]]] = {}
_OPEN_TO_ALL: Final = {"hello", "ping", "help", "rules", "login", "resume", "switch", "connections", "exit"}


def command(function: Command) -> Command:
    """Register a function `(visitor, request, /, **arguments)` under its name."""
    COMMANDS[function.__name__] = validate_call(function, config=ConfigDict(strict=True, arbitrary_types_allowed=True))  # type: ignore[call-overload]
    return function


def perform(session: LobbySession, request: Request) -> None:
    if request.command not in COMMANDS:
        raise HallError("unknown_command", f"there is no command {request.command[:40]!r}")
    # A resumed seat may be here a moment before its name.
    if not (session.has_logged_in() or request.command in _OPEN_TO_ALL or (session.seat and request.command == "move")):
        raise HallError("login_required", "log in first")
    try:
        COMMANDS[request.command](session, request, **request.arguments)
    except ValidationError as error:
        first = error.errors()[0]
        raise HallError("bad_request", f"{str(first['loc'][0])[:40]}: {first['msg']}") from None


@command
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
) -> None:
    def on_granted(granted: Login) -> None:
        session.awaits_login = False
        session.clear_deadline()
        session.accepts = None if games is None else tuple(games)
        session.only, session.pauses = only or {}, pause
        session.automatic, session.sought = auto is not None, (auto or "", "")
        if resume and granted.registered:
            _take_own_seat(session, granted)
        else:
            session.finish_login()

    if session.login and not session.awaits_login:
        raise HallError("conflict", f"you are already logged in as {session.login.name}")
    for kind in [*(games or []), *([] if auto is None else [auto])]:
        _check_game(session, kind)
    wanted, attached = split_token(GUEST if name is None else name)
    _check_limits(session, only or {}, auto)
    on_error, fit, to_play = partial(session.fail, request), name is None, auto is not None
    session.gateway.logins.request(
        session, wanted, token or attached, on_granted, on_error, fit=fit, to_play=to_play, force=not resume
    )


@command
def rules(session: LobbySession, request: Request, /) -> None:
    session.succeed_encoded(request, b'{"games":%b}' % session.gateway.encoded_catalog)


@command
def who(session: LobbySession, request: Request, /, page: Number = 1) -> None:
    session.relay(request, ListAvailablePlayers(page=page))


@command
def games(session: LobbySession, request: Request, /, page: Number = 1) -> None:
    session.relay(request, ListLobbyGames(page=page))


@command
def tournaments(session: LobbySession, request: Request, /, page: Number = 1) -> None:
    session.relay(request, ListTournaments(page=page))


@command
def tournament(session: LobbySession, request: Request, /, tournament: Number) -> None:
    max_bytes = session.gateway.settings.gateway.max_unsent_bytes
    session.relay(request, GetTournament(tournament=tournament, max_bytes=max_bytes))


@command
def seek(session: LobbySession, request: Request, /, game: Word, options: dict[str, Any] | None = None) -> None:
    def on_terms(terms: Json) -> None:
        if session.seat:
            session.fail(request, HallError("busy", "another game has started for you"))
            return
        session.sought, session.automatic, session.told_to_wait = (game, terms["options"]), False, False
        session.place, session.paused = (0, 0), False
        session.succeed(request)
        session.become_available()

    _check_free(session)
    _check_may_play(session)
    _count_seek(session)
    if options or session.only or game not in session.gateway.catalog:
        assert session.login
        name, limits = session.login.name, session.encoded_limits()
        check = CheckOptions(kind=game, options=_checked_options(options), name=name, limits=limits)
        session.gateway.queries.ask(check, on_terms, partial(session.fail, request))
    else:
        on_terms({"options": ""})


@command
def tables(session: LobbySession, request: Request, /, page: Number = 1) -> None:
    session.relay(request, ListTables(page=page))


@command
def start(session: LobbySession, request: Request, /, house: HouseSeats = 0) -> None:
    """Start the table at which one sat down first, with up to so many house players."""
    _check_free(session)
    session.relay(request, StartOwnTable(ticket=session.ticket, house=house))


@command
def unseek(session: LobbySession, request: Request, /) -> None:
    _count_seek(session)
    session.sought, session.automatic, session.partner = ("", ""), False, ""
    session.succeed(request)
    session.become_available()


@command
def ready(session: LobbySession, request: Request, /) -> None:
    session.succeed(request)
    session.end_pause()


@command
def play(
    session: LobbySession,
    request: Request,
    /,
    opponent: Word,
    game: Word | None = None,
    options: dict[str, Any] | None = None,
) -> None:
    """The response waits for the game to start, so that it is never contradicted."""
    _check_free(session)
    _check_may_play(session)
    if session.is_resting:
        raise HallError("busy", "you have run out of time, and get no other game for a while")
    session.end_pause()
    challenge = Challenge(
        ticket=session.ticket,
        opponent=opponent,
        kind=game,
        options=_checked_options(options),
        turns_only=session.turns_only,
    )
    session.gateway.queries.ask(challenge, lambda _: None, partial(session.fail, request))
    session.set_deadline(CHALLENGE_TIMEOUT_S)


@command
def move(
    session: LobbySession, request: Request, /, action: Any, game: int | None = None, position: int | None = None
) -> None:
    seat, spelt = _seat_of(session), to_json(action)
    if game is not None and game != seat.journal.game:
        raise HallError("stale_position", f"you are now in game {seat.journal.game}")
    if seat.owes_move and not session.in_real_time():
        seat.refused_move = spelt  # Until it has passed the checks below.
    if len(spelt) > MAX_ACTION_BYTES:
        raise HallError("too_large", f"an action has at most {MAX_ACTION_BYTES} bytes")
    if session.in_real_time():
        if not seat.send_input(spelt):
            raise HallError("too_many_requests", f"at most {INPUTS_PER_S} inputs a second, of {MAX_INPUT_BYTES} bytes")
        return
    if position is not None and not session.turn_began <= position <= len(seat.journal.entries):
        raise HallError("stale_position", f"the position is now {len(seat.journal.entries)}")
    if not seat.owes_move:
        raise HallError("not_your_turn", "it is not your turn")
    seat.act(MOVE, spelt)


@command
def resign(session: LobbySession, request: Request, /, reason: Word = "", fault: bool = False) -> None:
    if not is_plain(reason):
        raise HallError("bad_request", "a reason has no control characters")
    reason = "" if session.gateway.logins.is_muted(session) else reason
    _seat_of(session).act(LEAVE, parting("protocol_error" if fault else "resigned", reason))


@command
def draw(session: LobbySession, request: Request, /) -> None:
    _seat_of(session).act(DRAW)


@command
def resume(session: LobbySession, request: Request, /, token: Word) -> None:
    def on_ended(ending: Ending, players: list[str]) -> None:
        session.succeed(request, {"game": game, "name": session.login and session.login.name})
        session.tell(Ended(GameInfo(game, "", players), ending, seat))
        session.become_available()

    def on_error(error: HallError) -> None:
        if held:
            session.gateway.journals.keep_seat(held)
        session.fail(request, error)
        session.become_available()

    place, held = read_seat_token(session.gateway.secret, token), session.seat
    if not (place and held and place[:2] == (held.journal.game, held.index)):
        _check_free(session)
    if not session.resumable or place is None:
        raise HallError("bad_token", "that is not the token of a seat in this hall")
    game, seat, key = place
    if held:  # Its login has brought the seat already, which the client need not know.
        held.vacate()
        session.info = None
    if session.entry:
        session.entry.note_game(game)
    session.gateway.offers.withdraw(session)
    session.gateway.resumes.make(game, ResumeRequest(session, seat, key, on_ended, on_error))


@command
def observe(session: LobbySession, request: Request, /, game: Number) -> None:
    if session.observing:
        raise HallError("conflict", f"you are already observing game {session.observing}")
    if session.seat and session.seat.journal.game == game:
        raise HallError("conflict", "you are playing in that game")
    session.observing = game
    session.gateway.spectators.join(game, session)


@command
def unobserve(session: LobbySession, request: Request, /, game: Number) -> None:
    if game != session.observing:
        raise HallError("conflict", f"you are not observing game {game}")
    session.stop_observing()
    session.succeed(request)


@command
def comment(
    session: LobbySession,
    request: Request,
    /,
    text: Annotated[str, Field(min_length=1, max_length=MAX_COMMENT_CHARACTERS)],
) -> None:
    assert session.login
    if not session.observing:
        raise HallError("conflict", "only an observer can comment")
    _check_may_play(session)
    if session.gateway.logins.is_muted(session):
        raise HallError("forbidden", "the operator has muted you")
    if not is_plain(text):
        raise HallError("bad_request", "a comment has no control characters")
    session.comments = session.comments or RateLimit(COMMENTS_PER_S, COMMENT_BURST)
    if not session.comments.spend(session.gateway.now):
        raise HallError("too_many_requests", f"at most {COMMENTS_PER_S} comment a second, after {COMMENT_BURST}")
    session.gateway.spectators.comment(session.observing, session.login.name, text)
    session.succeed(request)


@command
def exit(session: LobbySession, request: Request, /) -> None:
    session.succeed(request)
    session.close("quit")


def _take_own_seat(session: LobbySession, login: Login) -> None:
    """Resume a game that a registered name is in. The login's response waits, so that no later request overtakes it."""

    def on_answer(place: Json) -> None:
        if place is None or session.seat or session.closed:
            session.finish_login()
        else:
            claim = ResumeRequest(session, place["seat"], place["key"], lambda *_: session.finish_login(), on_error)
            session.gateway.resumes.make(place["game"], claim)

    def on_error(error: HallError) -> None:
        if error.code == "unavailable" and not (session.closed or session.seat):
            session.dismiss(str(error))  # The seat is still kept, and the next login brings it.
        else:
            session.finish_login()

    kinds = [*session.playable_games(), session.sought[0]]
    session.gateway.queries.ask(FindOwnSeat(name=login.name, mark=login.token_mark, kinds=kinds), on_answer, on_error)


def _seat_of(session: LobbySession) -> Seat:
    if session.seat is None or session.info is None:
        raise HallError("no_game", "you are not in a game")
    return session.seat


def _check_free(session: LobbySession) -> None:
    if session.seat:
        raise HallError("busy", "you are in a game")


def _count_seek(session: LobbySession) -> None:
    session.seeks = session.seeks or RateLimit(SEEKS_PER_S, SEEK_BURST)
    if not session.seeks.spend(session.gateway.now):
        raise HallError("too_many_requests", f"at most {SEEKS_PER_S} changes of queue a second, after {SEEK_BURST}")


def _check_may_play(session: LobbySession) -> None:
    if not session.gateway.logins.may_play(session):
        raise HallError("forbidden", f"{REGISTERED_ONLY}: a guest can only watch")


def _check_game(session: LobbySession, kind: str) -> None:
    """Until a matchmaker has listed the games, any is let through."""
    if (catalog := session.gateway.catalog) and kind not in catalog:
        raise HallError("not_found", f"there is no game called {kind}; the hall has {', '.join(catalog)}")
    if not session.can_follow(kind):
        raise needs_real_time(kind)


def _check_limits(session: LobbySession, only: OptionLimits, auto: str | None) -> None:
    if len(to_json(only)) > MAX_OPTIONS_BYTES:
        raise HallError("too_large", f"only: it has at most {MAX_OPTIONS_BYTES} bytes")
    for kind, options in only.items() if session.gateway.catalog else ():
        _check_game(session, kind)
        usual = session.gateway.catalog[kind]["options"] | session.gateway.catalog[kind]["traits"]
        if unknown := [option for option in options or () if option not in usual]:
            raise HallError("bad_options", f"only: {kind} has no option {unknown[0]!r}")
        if kind == auto and (text := objection("this client", only, kind, usual, usual)):
            raise HallError("bad_options", text)


def _checked_options(options: dict[str, Json] | None) -> dict[str, Json]:
    if len(to_json(options)) > MAX_OPTIONS_BYTES:
        raise HallError("too_large", f"options have at most {MAX_OPTIONS_BYTES} bytes")
    return options or {}
