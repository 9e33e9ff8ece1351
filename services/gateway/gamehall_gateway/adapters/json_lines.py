"""The JSON protocol: the lobby's commands, one JSON object to a line."""

from codecs import BOM_UTF8
from functools import partial
from typing import Annotated, Any, Final, Literal

from pydantic import Field
from pydantic_core import from_json, to_json

from gamehall_bus.config.settings import Settings
from gamehall_games.game import Json
from gamehall_gateway.lobby.commands.by_name import LOBBY_COMMANDS
from gamehall_gateway.lobby.commands.checks import Word
from gamehall_gateway.lobby.commands.dispatch import Command, perform
from gamehall_gateway.lobby.conversation import Request
from gamehall_gateway.lobby.host import LobbyHost
from gamehall_gateway.lobby.lobby_session import LobbySession
from gamehall_gateway.net.wire import Wire
from gamehall_gateway.sessions.events import Ended, Event, Moved, Ranked, Remark, Started, State, Timed, Wait
from gamehall_gateway.sessions.session import Login
from gamehall_proto.endings import describe, forfeits_of, list_forfeits, result_for
from gamehall_proto.errors import HallError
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
_DONE: Final = b'{"id":%d,"ok":true}\n'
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
        if isinstance(request_id := fields.pop("id", None), str | int):
            request.id = request_id
        elif request_id is not None:
            raise HallError("bad_request", "id: give a string or an integer")
        if not isinstance(name := fields.pop("do", None), str):
            raise HallError("bad_request", 'a request names its command in "do"')
        if message.count(b"[") + message.count(b"{") > MAX_DEPTH and _is_deeper(fields, MAX_DEPTH):
            raise HallError("too_large", f"JSON is nested at most {MAX_DEPTH} deep")
        request.command, request.arguments = name, fields

    def perform(self, request: Request) -> None:
        if not self.greeted and request.command != "hello":
            raise HallError("bad_request", f'begin with {{"do":"hello","version":{VERSION}}}')
        lacks_position = request.command == "move" and request.arguments.get("position") is None
        if lacks_position and self.info and not self.in_real_time():
            raise HallError("bad_request", "position: name the position that the action answers")
        perform(COMMANDS, self, request)

    def encode_success(self, request: Request, result: dict[str, Json]) -> bytes:
        if request.id is None and request.command == "move" and self.omitted & OMIT_ECHO:
            return b""
        if not result and type(request.id) is int:  # As after most moves.
            return _DONE % request.id
        return _line(id=request.id, ok=True, **result)

    def encode_json_success(self, request: Request, result: bytes) -> bytes:
        if not result.startswith(b'{"'):
            return super().encode_json_success(request, result)
        # Unparsed, since a tournament's report can run to megabytes.
        return b'{"id":%b,"ok":true,%b\n' % (to_json(request.id), result[1:])

    def encode_failure(self, request: Request, error: HallError) -> bytes:
        return _line(id=request.id, ok=False, error=error.code, message=str(error))

    def encode_event(self, event: Event) -> bytes:
        match event:
            case State(info, position, state, your_turn):
                # In real time a position answers nothing, and would tell how busy unseen players are.
                position = 0 if self.is_real_time(info.kind) else position
                return _STATE % (info.game, position, b"true" if your_turn else b"false", state[1:])
            case Timed(info, position, clocks):
                return _line(event="clocks", game=info.game, position=position, **clocks)
            case Moved(info, first, moves):
                return _MOVES % (info.game, first, b",".join(moves))
            case Started(info, seat, options, catalog, pace_ms, seat_key, untimed, time_controls):
                return _line(
                    event="start",
                    game=info.game,
                    kind=info.kind,
                    seat=seat,
                    players=info.players,
                    seat_names=catalog.get("seat_names", [])[: len(info.players)],
                    rules=catalog.get("rules"),
                    options=from_json(options),
                    token=seat_token(self.host.secret, info.game, seat, seat_key),
                    **({"pace_ms": pace_ms} if pace_ms else {}),
                    **({"untimed": True} if untimed else {}),
                    **({"time_controls": time_controls} if time_controls else {}),
                )
            case Ended(info, ending, seat):
                return _line(
                    event="end",
                    game=info.game,
                    result=None if seat is None else result_for(ending, seat),
                    winners=ending.winners[:],
                    scores=scores_of(ending),
                    places=None if ending.void else places_of(ending, len(info.players)),
                    forfeits=list_forfeits(forfeits_of(ending)),
                    void=ending.void,
                    reason=ending.reason,
                    message=describe(ending, info.players),
                )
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
    if omitted != session.omitted and (session.login or session.seat):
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


def _is_deeper(value: Json, depth: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    children = value.values() if isinstance(value, dict) else value
    return depth == 0 or any(_is_deeper(child, depth - 1) for child in children)
