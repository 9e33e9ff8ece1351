"""The JSON protocol: the lobby's commands, one JSON object to a line."""

from codecs import BOM_UTF8
from functools import lru_cache, partial
from typing import Annotated, Any, Final, Literal

from pydantic import Field
from pydantic_core import from_json, to_json

from gamehall_bus.config.settings import Settings
from gamehall_games.game import Json
from gamehall_gateway.lobby.commands.by_name import LOBBY_COMMANDS
from gamehall_gateway.lobby.commands.checks import Word
from gamehall_gateway.lobby.commands.dispatch import Command, perform
from gamehall_gateway.lobby.commands.playing import move
from gamehall_gateway.lobby.conversation import Request
from gamehall_gateway.lobby.host import LobbyHost
from gamehall_gateway.lobby.lobby_session import LobbySession
from gamehall_gateway.net.wire import Wire
from gamehall_gateway.sessions.events import Ended, Event, GameInfo, Moved, Ranked, Remark, Started, State, Timed, Wait
from gamehall_gateway.sessions.host import Login
from gamehall_proto.endings import describe, forfeits_of, list_forfeits, result_for
from gamehall_proto.errors import HallError
from gamehall_proto.journal_pb2 import Ending
from gamehall_proto.names import split_token
from gamehall_proto.places import places_of, scores_of
from gamehall_proto.protocols import PROTOCOLS
from gamehall_proto.queries.players import ListOwnConnections
from gamehall_proto.seats import OMIT_ECHO, OMIT_LEGAL
from gamehall_proto.tokens import seat_token

VERSION: Final = 1
MAX_LINE_BYTES: Final = 64 * 1024
MAX_DEPTH: Final = 32
MISSED_HEARTBEATS: Final = 3

_Switchable: Any = Literal[tuple(name for name, protocol in PROTOCOLS.items() if protocol.switchable)]
_ID_TYPES: Final = str, int, type(None)
_DONE: Final = b'{"id":%d,"ok":true}\n'
_DONE_WITHOUT_ID: Final = b'{"id":null,"ok":true}\n'
_END: Final = b'{"event":"end","game":%d,%b,"message":%b}\n'
_STATE: Final = b'{"event":"state","game":%d,"position":%d,"your_turn":%s,%s\n'
_MOVES: Final = b'{"event":"moves","game":%d,"first":%d,"moves":[%b]}\n'


class JsonSession(LobbySession):
    __slots__ = ("greeted", "heard_at", "heartbeat_s")

    max_line_bytes = MAX_LINE_BYTES
    resumable = True

    def __init__(self, host: LobbyHost, wire: Wire) -> None:
        super().__init__(host, wire)
        self.heard_at = host.now
        self.greeted = False
        self.heartbeat_s = 0.0

    @classmethod
    def goodbye(cls, settings: Settings, text: str, code: str = "unavailable") -> bytes:
        return _line(event="bye", error=code, message=text)

    def received(self, data: bytes) -> None:
        self.heard_at = self.host.now
        super().received(data)

    def beat(self) -> None:
        """Show that the hall is alive, and drop a client that promised heartbeats and has stopped."""
        host = self.host
        if host.now - host.lag - self.heard_at > MISSED_HEARTBEATS * self.heartbeat_s:
            self.dismiss(f"nothing heard for {MISSED_HEARTBEATS} heartbeats", "timeout")
        else:
            self.wire.write(_line(event="ping"))
            host.set_heartbeat(self, self.heartbeat_s)

    def read(self, message: bytes | None, request: Request) -> None:
        if message is None:
            raise HallError("too_large", f"a message has at most {MAX_LINE_BYTES} bytes")
        try:
            fields = from_json(message.removeprefix(BOM_UTF8), allow_inf_nan=False)
        except ValueError as error:
            raise HallError("bad_request", f"not JSON: {error}") from None
        if not isinstance(fields, dict):
            raise HallError("bad_request", "a request is a JSON object")
        if not isinstance(request_id := fields.pop("id", None), _ID_TYPES):
            raise HallError("bad_request", "id: give a string or an integer")
        request.id = request_id
        if not isinstance(name := fields.pop("do", None), str):
            raise HallError("bad_request", 'a request names its command in "do"')
        may_be_deep = len(message) > 2 * MAX_DEPTH and message.count(b"[") + message.count(b"{") > MAX_DEPTH
        if may_be_deep and _is_deeper(fields, MAX_DEPTH):
            raise HallError("too_large", f"JSON is nested at most {MAX_DEPTH} deep")
        request.command, request.arguments = name, fields

    def perform(self, request: Request) -> None:
        if request.command == "move" and self.info and _is_plain_move(request.arguments):
            move(self, request, **request.arguments)
            return
        if not self.greeted and request.command != "hello":
            raise HallError("bad_request", f'begin with {{"do":"hello","version":{VERSION}}}')
        lacks_position = request.command == "move" and request.arguments.get("position") is None
        if lacks_position and self.info and not self.in_real_time:
            raise HallError("bad_request", "position: name the position that the action answers")
        perform(COMMANDS, self, request)

    def encode_success(self, request: Request, result: dict[str, Json]) -> bytes:
        if not result and request.id is None:
            return b"" if self.omitted & OMIT_ECHO and request.command == "move" else _DONE_WITHOUT_ID
        if not result and type(request.id) is int:
            return _DONE % request.id
        return _line(id=request.id, ok=True, **result)

    def encode_json_success(self, request: Request, result: bytes) -> bytes:
        if not result.startswith(b'{"'):
            return super().encode_json_success(request, result)
        # Unparsed, since a tournament's report can run to megabytes.
        return b'{"id":%b,"ok":true,%b\n' % (to_json(request.id), result[1:])

    def encode_failure(self, request: Request, error: HallError) -> bytes:
        return _line(id=request.id, ok=False, error=error.code, message=str(error))

    def encode_own_state(self, info: GameInfo, position: int, state: bytes, your_turn: bool) -> bytes:
        return _state_line(info.game, position, state, your_turn, self.in_real_time)

    def encode_event(self, event: Event) -> bytes:
        if isinstance(event, Started):
            return _start_line(event, self.host.secret)
        if isinstance(event, Ended):
            info, ending = event.info, event.ending
            outcome = _outcome_fields(ending.SerializeToString(), len(info.players), event.seat)
            return _END % (info.game, outcome, to_json(describe(ending, info.players)))
        match event:
            case State(info, position, state, your_turn):
                return _state_line(info.game, position, state, your_turn, self.is_real_time(info.kind))
            case Timed(info, position, clocks):
                return _line(event="clocks", game=info.game, position=position, **clocks)
            case Moved(info, first, moves):
                return _MOVES % (info.game, first, b",".join(moves))
            case Remark(game, author, text):
                return _line(event="comment", game=game, author=author, text=text)
            case Ranked(tournament, status, rank):
                return _line(event="tournament", tournament=tournament, status=status, rank=rank)
            case Wait(kind, table, slot):
                return _line(event="wait", kind=kind, **({"table": table, "slot": slot} if table else {}))


def hello(
    session: JsonSession,
    request: Request,
    /,
    version: int,
    heartbeat_s: Annotated[float, Field(ge=1, le=3600)] | None = None,
    observer: bool = False,
    legal: bool = True,
    echo: bool = True,
) -> None:
    if version != VERSION:
        raise HallError("unsupported_version", f"this hall speaks version {VERSION}")
    omitted = (0 if legal else OMIT_LEGAL) | (0 if echo else OMIT_ECHO)
    if omitted != session.omitted and (session.has_logged_in() or session.seat):
        raise HallError("conflict", "legal and echo cannot change once you have logged in")
    session.greeted, session.omitted = True, omitted
    if observer:
        session.host.observers.add(session)
    if heartbeat_s:
        session.heartbeat_s = heartbeat_s
        session.host.set_heartbeat(session, heartbeat_s)
    session.succeed(request, {"version": VERSION, "games": list(session.host.catalog)})


def ping(session: JsonSession, request: Request, /) -> None:
    session.succeed(request)


def switch(
    session: JsonSession,
    request: Request,
    /,
    protocol: _Switchable,
    name: Word,
    token: Word = "",
) -> None:
    def on_granted(login: Login) -> None:
        connection = session.notes and session.notes.connection
        session.succeed(request, {"name": login.name, "registered": login.registered, "connection": connection})
        session.switch_to(protocol)

    if session.login:
        raise HallError("conflict", f"you are already logged in as {session.login.name}")
    if (game := PROTOCOLS[protocol].game) and session.host.settings.leaves_out(game):
        raise HallError("forbidden", f"the hall does not host {game}, so its {protocol} protocol is off")
    if session.is_observer:
        raise HallError("conflict", "an observer's connection cannot switch")
    if protocol not in session.host.settings.open_ports():
        raise HallError("forbidden", f"this hall has switched the {protocol} protocol off")
    wanted, attached = split_token(name)
    on_error, to_play = partial(session.fail, request), PROTOCOLS[protocol].game is not None
    session.host.log_in(session, wanted, token or attached, on_granted, on_error, to_play=to_play)


def connections(session: JsonSession, request: Request, /, name: Word | None = None, token: Word = "") -> None:
    own = session.login
    if not (name := name or (own and own.name)):
        raise HallError("bad_request", "name: give a name, or log in first")
    session.relay(request, ListOwnConnections(name=name, token=token, login=own.login if own else 0))


COMMANDS: Final = LOBBY_COMMANDS | {
    "hello": Command(hello, needs_login=False),
    "ping": Command(ping, needs_login=False),
    "switch": Command(switch, needs_login=False),
    "connections": Command(connections, needs_login=False),
}


def _line(**fields: Json) -> bytes:
    return to_json(fields) + b"\n"


def _state_line(game: int, position: int, state: bytes, your_turn: bool, is_real_time: bool) -> bytes:
    """In real time a position answers nothing, and would tell how busy unseen players are."""
    return _STATE % (game, 0 if is_real_time else position, b"true" if your_turn else b"false", state[1:])


def _start_line(start: Started, secret: bytes) -> bytes:
    info = start.info
    fields = {
        "event": "start",
        "game": info.game,
        "kind": info.kind,
        "seat": start.seat,
        "players": info.players,
        "seat_names": start.catalog.get("seat_names", [])[: len(info.players)],
        "rules": start.catalog.get("rules"),
        "options": from_json(start.options),
        "token": seat_token(secret, info.game, start.seat, start.seat_key),
    }
    if start.pace_ms:
        fields["pace_ms"] = start.pace_ms
    if start.untimed:
        fields["untimed"] = True
    if start.time_controls:
        fields["time_controls"] = start.time_controls
    return to_json(fields) + b"\n"


@lru_cache(maxsize=256)
def _outcome_fields(encoded_ending: bytes, seats: int, seat: int | None) -> bytes:
    """The fields of an `end` event that name neither the game nor a player. Most games end in one of a few ways."""
    ending = Ending.FromString(encoded_ending)
    fields = {
        "result": None if seat is None else result_for(ending, seat),
        "winners": ending.winners[:],
        "scores": scores_of(ending),
        "places": None if ending.void else places_of(ending, seats),
        "forfeits": list_forfeits(forfeits_of(ending)),
        "void": ending.void,
        "reason": ending.reason,
    }
    return to_json(fields)[1:-1]


def _is_plain_move(arguments: dict[str, Json]) -> bool:
    """Whether they are an action, a position and perhaps a game, as most are. Such a move needs no other validation."""
    has_game = type(arguments.get("game")) is int
    return len(arguments) == 2 + has_game and "action" in arguments and type(arguments.get("position")) is int


def _is_deeper(value: Json, depth: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    children = value.values() if isinstance(value, dict) else value
    return depth == 0 or any(_is_deeper(child, depth - 1) for child in children)
