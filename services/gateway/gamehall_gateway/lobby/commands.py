"""What a lobby client can ask for. Each command's signature is its specification, and is checked on every call."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any, Final, TypeVar

from pydantic import ConfigDict, Field, ValidationError, validate_call
from pydantic_core import to_json

from gamehall_bus.rate_limit import Allowance
from gamehall_games.game import MAX_SEATS, Json
from gamehall_gateway.games.resumes import Claim
from gamehall_gateway.lobby.conversation import Request
from gamehall_gateway.lobby.lobby_session import Visitor
from gamehall_gateway.sessions.events import Ended, GameInfo
from gamehall_gateway.sessions.logins import GUEST, REGISTERED_ONLY, Login
from gamehall_gateway.sessions.seat import INPUTS_PER_S, MAX_INPUT_BYTES, Seat
from gamehall_gateway.sessions.session import CHALLENGE_TIMEOUT_S
from gamehall_proto.errors import HallError, needs_real_time
from gamehall_proto.journal import DRAW, LEAVE, MOVE, parting
from gamehall_proto.journal_pb2 import Ending
from gamehall_proto.names import is_plain, split_token
from gamehall_proto.option_limits import OptionLimits, objection
from gamehall_proto.tokens import read_seat_token

MAX_ACTION_BYTES: Final = 8192
MAX_OPTIONS_BYTES: Final = 2048
MAX_COMMENT_CHARACTERS: Final = 500
COMMENTS_PER_S: Final = 1
COMMENT_BURST: Final = 10
SEEKS_PER_S: Final = 10
SEEK_BURST: Final = 50
"""Each `seek` or `unseek` is work for the matchmaker. The count starts afresh with each game."""

Number = Annotated[int, Field(ge=1, lt=2**53)]
Word = Annotated[str, Field(max_length=200)]
Values = Annotated[list[bool | int | float | str], Field(min_length=1)]
Command = TypeVar("Command", bound=Callable[..., None])

COMMANDS: Final[dict[str, Callable[..., None]]] = {}
_OPEN_TO_ALL: Final = {"hello", "ping", "help", "rules", "login", "resume", "switch", "connections", "exit"}


def command(function: Command) -> Command:
    """Register a function `(visitor, request, /, **arguments)` under its name."""
    COMMANDS[function.__name__] = validate_call(function, config=ConfigDict(strict=True, arbitrary_types_allowed=True))  # type: ignore[call-overload]
    return function


def perform(visitor: Visitor, request: Request) -> None:
    if request.command not in COMMANDS:
        raise HallError("unknown_command", f"there is no command {request.command[:40]!r}")
    # A resumed seat may be here a moment before its name.
    if not (visitor.has_logged_in() or request.command in _OPEN_TO_ALL or (visitor.seat and request.command == "move")):
        raise HallError("login_required", "log in first")
    try:
        COMMANDS[request.command](visitor, request, **request.arguments)
    except ValidationError as error:
        first = error.errors()[0]
        raise HallError("bad_request", f"{str(first['loc'][0])[:40]}: {first['msg']}") from None


@command
def login(
    visitor: Visitor,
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
        visitor.awaits_login = False
        visitor.clear_deadline()
        visitor.accepts = None if games is None else tuple(games)
        visitor.only, visitor.pauses = only or {}, pause
        visitor.automatic, visitor.sought = auto is not None, (auto or "", "")
        if resume and granted.registered:
            _take_own_seat(visitor, granted)
        else:
            visitor.finish_login()

    if visitor.login and not visitor.awaits_login:
        raise HallError("conflict", f"you are already logged in as {visitor.login.name}")
    for kind in [*(games or []), *([] if auto is None else [auto])]:
        _check_game(visitor, kind)
    wanted, attached = split_token(GUEST if name is None else name)
    _check_limits(visitor, only or {}, auto)
    on_error, fit, to_play = partial(visitor.fail, request), name is None, auto is not None
    visitor.gateway.logins.request(
        visitor, wanted, token or attached, on_granted, on_error, fit=fit, to_play=to_play, force=not resume
    )


@command
def rules(visitor: Visitor, request: Request, /) -> None:
    visitor.succeed_spelt(request, b'{"games":%b}' % visitor.gateway.spelt_rulebook)


@command
def who(visitor: Visitor, request: Request, /, page: Number = 1) -> None:
    visitor.relay(request, "who", page=page)


@command
def games(visitor: Visitor, request: Request, /, page: Number = 1) -> None:
    visitor.relay(request, "games", page=page)


@command
def tournaments(visitor: Visitor, request: Request, /, page: Number = 1) -> None:
    visitor.relay(request, "tournaments", page=page)


@command
def tournament(visitor: Visitor, request: Request, /, tournament: Number) -> None:
    max_bytes = visitor.gateway.settings.gateway.max_unsent_bytes
    visitor.relay(request, "tournament", tournament=tournament, max_bytes=max_bytes)


@command
def seek(visitor: Visitor, request: Request, /, game: Word, options: dict[str, Any] | None = None) -> None:
    def on_terms(terms: Json) -> None:
        if visitor.seat:
            visitor.fail(request, HallError("busy", "another game has started for you"))
            return
        visitor.sought, visitor.automatic, visitor.told_to_wait = (game, terms["options"]), False, False
        visitor.place, visitor.paused = (0, 0), False
        visitor.succeed(request)
        visitor.become_available()

    _check_free(visitor)
    _check_may_play(visitor)
    _count_seek(visitor)
    if options or visitor.only or game not in visitor.gateway.rulebook:
        assert visitor.login
        player = {"name": visitor.login.name, "limits": visitor.spelt_limits()}
        arguments = {"kind": game, "options": _checked_options(options), **player}
        visitor.gateway.queries.ask("terms", arguments, on_terms, partial(visitor.fail, request))
    else:
        on_terms({"options": ""})


@command
def tables(visitor: Visitor, request: Request, /, page: Number = 1) -> None:
    visitor.relay(request, "tables", page=page)


@command
def start(visitor: Visitor, request: Request, /, house: Annotated[int, Field(ge=0, lt=MAX_SEATS)] = 0) -> None:
    """Start the table at which one sat down first, with up to so many house players."""
    _check_free(visitor)
    visitor.relay(request, "table.begin", ticket=visitor.ticket, house=house)


@command
def unseek(visitor: Visitor, request: Request, /) -> None:
    _count_seek(visitor)
    visitor.sought, visitor.automatic, visitor.partner = ("", ""), False, ""
    visitor.succeed(request)
    visitor.become_available()


@command
def ready(visitor: Visitor, request: Request, /) -> None:
    visitor.succeed(request)
    visitor.end_pause()


@command
def play(
    visitor: Visitor,
    request: Request,
    /,
    opponent: Word,
    game: Word | None = None,
    options: dict[str, Any] | None = None,
) -> None:
    """The response waits for the game to start, so that it is never contradicted."""
    _check_free(visitor)
    _check_may_play(visitor)
    if visitor.is_resting:
        raise HallError("busy", "you have run out of time, and get no other game for a while")
    visitor.end_pause()
    arguments = {"ticket": visitor.ticket, "opponent": opponent, "kind": game, "options": _checked_options(options)}
    arguments["turns_only"] = visitor.turns_only
    visitor.gateway.queries.ask("challenge", arguments, lambda _: None, partial(visitor.fail, request))
    visitor.set_deadline(CHALLENGE_TIMEOUT_S)


@command
def move(
    visitor: Visitor, request: Request, /, action: Any, game: int | None = None, position: int | None = None
) -> None:
    seat, spelt = _seat_of(visitor), to_json(action)
    if game is not None and game != seat.journal.game:
        raise HallError("stale_position", f"you are now in game {seat.journal.game}")
    if seat.owes_move and not visitor.in_real_time():
        seat.refused_move = spelt  # Until it has passed the checks below.
    if len(spelt) > MAX_ACTION_BYTES:
        raise HallError("too_large", f"an action has at most {MAX_ACTION_BYTES} bytes")
    if visitor.in_real_time():
        if not seat.send_input(spelt):
            raise HallError("too_many_requests", f"at most {INPUTS_PER_S} inputs a second, of {MAX_INPUT_BYTES} bytes")
        return
    if position is not None and not visitor.turn_began <= position <= len(seat.journal.entries):
        raise HallError("stale_position", f"the position is now {len(seat.journal.entries)}")
    if not seat.owes_move:
        raise HallError("not_your_turn", "it is not your turn")
    seat.act(MOVE, spelt)


@command
def resign(visitor: Visitor, request: Request, /, reason: Word = "", fault: bool = False) -> None:
    if not is_plain(reason):
        raise HallError("bad_request", "a reason has no control characters")
    reason = "" if visitor.gateway.logins.is_muted(visitor) else reason
    _seat_of(visitor).act(LEAVE, parting("protocol_error" if fault else "resigned", reason))


@command
def draw(visitor: Visitor, request: Request, /) -> None:
    _seat_of(visitor).act(DRAW)


@command
def resume(visitor: Visitor, request: Request, /, token: Word) -> None:
    def on_ended(ending: Ending, players: list[str]) -> None:
        visitor.succeed(request, {"game": game, "name": visitor.login and visitor.login.name})
        visitor.tell(Ended(GameInfo(game, "", players), ending, seat))
        visitor.become_available()

    def on_error(error: HallError) -> None:
        if held:
            visitor.gateway.journals.keep_seat(held)
        visitor.fail(request, error)
        visitor.become_available()

    place, held = read_seat_token(visitor.gateway.secret, token), visitor.seat
    if not (place and held and place[:2] == (held.journal.game, held.index)):
        _check_free(visitor)
    if not visitor.resumable or place is None:
        raise HallError("bad_token", "that is not the token of a seat in this hall")
    game, seat, key = place
    if held:  # Its login has brought the seat already, which the client need not know.
        held.vacate()
        visitor.info = None
    if visitor.entry:
        visitor.entry.note_game(game)
    visitor.gateway.tickets.withdraw(visitor)
    visitor.gateway.claims.make(game, Claim(visitor, seat, key, on_ended, on_error))


@command
def observe(visitor: Visitor, request: Request, /, game: Number) -> None:
    if visitor.observing:
        raise HallError("conflict", f"you are already observing game {visitor.observing}")
    if visitor.seat and visitor.seat.journal.game == game:
        raise HallError("conflict", "you are playing in that game")
    visitor.observing = game
    visitor.gateway.audiences.join(game, visitor)


@command
def unobserve(visitor: Visitor, request: Request, /, game: Number) -> None:
    if game != visitor.observing:
        raise HallError("conflict", f"you are not observing game {game}")
    visitor.stop_observing()
    visitor.succeed(request)


@command
def comment(
    visitor: Visitor, request: Request, /, text: Annotated[str, Field(min_length=1, max_length=MAX_COMMENT_CHARACTERS)]
) -> None:
    assert visitor.login
    if not visitor.observing:
        raise HallError("conflict", "only an observer can comment")
    _check_may_play(visitor)
    if visitor.gateway.logins.is_muted(visitor):
        raise HallError("forbidden", "the operator has muted you")
    if not is_plain(text):
        raise HallError("bad_request", "a comment has no control characters")
    visitor.comments = visitor.comments or Allowance(COMMENTS_PER_S, COMMENT_BURST)
    if not visitor.comments.spend(visitor.gateway.now):
        raise HallError("too_many_requests", f"at most {COMMENTS_PER_S} comment a second, after {COMMENT_BURST}")
    visitor.gateway.audiences.comment(visitor.observing, visitor.login.name, text)
    visitor.succeed(request)


@command
def exit(visitor: Visitor, request: Request, /) -> None:
    visitor.succeed(request)
    visitor.close("quit")


def _take_own_seat(visitor: Visitor, login: Login) -> None:
    """Resume a game that a registered name is in. The login's response waits, so that no later request overtakes it."""

    def on_answer(place: Json) -> None:
        if place is None or visitor.seat or visitor.closed:
            visitor.finish_login()
        else:
            claim = Claim(visitor, place["seat"], place["key"], lambda *_: visitor.finish_login(), on_error)
            visitor.gateway.claims.make(place["game"], claim)

    def on_error(error: HallError) -> None:
        if error.code == "unavailable" and not (visitor.closed or visitor.seat):
            visitor.dismiss(str(error))  # The seat is still kept, and the next login brings it.
        else:
            visitor.finish_login()

    kinds = [*visitor.playable_games(), visitor.sought[0]]
    arguments = {"name": login.name, "mark": login.token_mark, "kinds": kinds}
    visitor.gateway.queries.ask("own_seat", arguments, on_answer, on_error)


def _seat_of(visitor: Visitor) -> Seat:
    if visitor.seat is None or visitor.info is None:
        raise HallError("no_game", "you are not in a game")
    return visitor.seat


def _check_free(visitor: Visitor) -> None:
    if visitor.seat:
        raise HallError("busy", "you are in a game")


def _count_seek(visitor: Visitor) -> None:
    visitor.seeks = visitor.seeks or Allowance(SEEKS_PER_S, SEEK_BURST)
    if not visitor.seeks.spend(visitor.gateway.now):
        raise HallError("too_many_requests", f"at most {SEEKS_PER_S} changes of queue a second, after {SEEK_BURST}")


def _check_may_play(visitor: Visitor) -> None:
    if not visitor.gateway.logins.may_play(visitor):
        raise HallError("forbidden", f"{REGISTERED_ONLY}: a guest can only watch")


def _check_game(visitor: Visitor, kind: str) -> None:
    """Until a matchmaker has listed the games, any is let through."""
    if (rulebook := visitor.gateway.rulebook) and kind not in rulebook:
        raise HallError("not_found", f"there is no game called {kind}; the hall has {', '.join(rulebook)}")
    if not visitor.can_follow(kind):
        raise needs_real_time(kind)


def _check_limits(visitor: Visitor, only: OptionLimits, auto: str | None) -> None:
    if len(to_json(only)) > MAX_OPTIONS_BYTES:
        raise HallError("too_large", f"only: it has at most {MAX_OPTIONS_BYTES} bytes")
    for kind, options in only.items() if visitor.gateway.rulebook else ():
        _check_game(visitor, kind)
        usual = visitor.gateway.rulebook[kind]["options"] | visitor.gateway.rulebook[kind]["traits"]
        if unknown := [option for option in options or () if option not in usual]:
            raise HallError("bad_options", f"only: {kind} has no option {unknown[0]!r}")
        if kind == auto and (text := objection("this client", only, kind, usual, usual)):
            raise HallError("bad_options", text)


def _checked_options(options: dict[str, Json] | None) -> dict[str, Json]:
    if len(to_json(options)) > MAX_OPTIONS_BYTES:
        raise HallError("too_large", f"options have at most {MAX_OPTIONS_BYTES} bytes")
    return options or {}
