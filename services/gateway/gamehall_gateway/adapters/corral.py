"""The Corral protocol. A packed view is the board size and then the knights; a packed action is the knights."""

import json
import logging
from typing import Final

from gamehall_bus.config.settings import CorralWire, Settings
from gamehall_gateway.net.backlog import Steps
from gamehall_gateway.net.wire import Wire
from gamehall_gateway.sessions.seat import Seat
from gamehall_gateway.sessions.session import REGISTERED_ONLY, Host, Session
from gamehall_proto.bus_pb2 import Offer
from gamehall_proto.corral import Codec, CorralError, Kind
from gamehall_proto.journal import EXTEND, MOVE
from gamehall_proto.journal_pb2 import Ending
from gamehall_proto.time_controls import time_limits_s

log = logging.getLogger(__name__)

_KIND: Final = "corral"

# A client's phases. They are not an enum because looking up a member of one would add 1% to a move.
_CONNECTED: Final = "connected"
_WAITING: Final = "waiting"
_STARTING: Final = "in a game, but not yet told the board size"
_PLAYING: Final = "playing"
_OWING: Final = "it has won while on the move, and that move may be on its way"
_FORFEITED: Final = "it has forfeited while on the move"

_SHOWN_BYTES: Final = 16
"""Too few to hold a token, which could not be recognised in hexadecimal."""
_EXPECTED: Final = {_CONNECTED: "a play message", _OWING: "its last move in the game that it won"}

_codecs: Final[dict[int, tuple[CorralWire, Codec]]] = {}


def _codec(dialect: CorralWire) -> Codec:
    """Cached by identity, as a model is slow to hash."""
    if id(dialect) not in _codecs:
        _codecs[id(dialect)] = dialect, Codec(dialect)
    return _codecs[id(dialect)][1]


class CorralSession(Session):
    __slots__ = (
        "_codec",
        "_extended_at",
        "_extensions",
        "_name",
        "_owed",
        "_phase",
        "_spare_plays",
        "_unread",
    )

    def __init__(self, host: Host, wire: Wire) -> None:
        super().__init__(host, wire)
        dialect = host.settings.corral_wire
        self._codec = _codec(dialect)
        self._phase = _CONNECTED
        self._name = ""
        self._unread = b""
        self._spare_plays = 0
        self._extensions = 0
        self._extended_at = 0.0
        self._owed = (0.0, 0)
        """While OWING: the seconds that an empty move buys, and how many a turn may have."""
        self.set_deadline(dialect.play_timeout_s)

    @classmethod
    def goodbye(cls, settings: Settings, text: str, code: str = "unavailable") -> bytes:
        return _codec(settings.corral_wire).error(text)

    def received(self, data: bytes) -> None:
        seat = self.seat
        if seat and seat.owes_move and not self._unread and (squares := self._codec.whole_move(data)):
            seat.act(MOVE, squares)
            return
        self._unread += data
        self.host.run(self, self._read())

    def expected(self) -> str:
        is_on_move = self._phase is _FORFEITED or (self.seat and self.seat.owes_move)
        return "a legal move message" if is_on_move else _EXPECTED.get(self._phase, "")

    def arrived(self) -> bytes:
        sent = self._unread
        return sent[:_SHOWN_BYTES].hex(" ").encode() + (b" ..." if len(sent) > _SHOWN_BYTES else b"")

    def offer(self) -> Offer:
        if self.login:
            login, name = self.login[:2]
            return Offer(ticket=self.ticket, name=name, login=login, kind=_KIND, accepts=[_KIND], packed=True)
        self._name = self._name or self.guest_name()
        return Offer(ticket=self.ticket, name=self._name, kind=_KIND, packed=True)

    def game_started(self, seat: Seat) -> None:
        self._phase = _STARTING
        self.note_game(seat.journal.game)

    def show(self, view: bytes, prompt: bool) -> None:
        self._extensions = 0
        if self._phase is _STARTING:
            self._phase = _PLAYING
            self.wire.write(self._codec.game(view[0]) + (self._codec.move(view[1:]) if prompt else b""))
        elif prompt:
            self.wire.write(self._codec.move(view[1:]))

    def refused(self, code: str, detail: str) -> None:
        sent = (self.seat and self.seat.refused_move) or b""
        self._phase, self._unread = _FORFEITED, self._unread or self._codec.move(sent)
        text = f"illegal move: {detail}"
        squares = " ".join(f"({x},{y})" for x, y in zip(sent[::2], sent[1::2], strict=True))
        self.wire.write(self._codec.error(text))
        self.close(code, f"{text}; it sent {squares}")

    def game_ended(self, seat: Seat, ending: Ending) -> None:
        if seat.index in ending.winners:
            self.wire.write(self._codec.win)
            self._spare_plays += 1
            if seat.owes_move:
                self._await_move(seat)
            else:
                self._queue()
        elif ending.void:
            self.dismiss(f"the game is void: {ending.detail}")
        elif ending.HasField("forfeited"):
            self._phase = _FORFEITED if seat.owes_move else _PLAYING
            self._fail(ending.reason, ending.detail)
        else:
            self.wire.write(self._codec.lose)
            self.close("lost")

    def expired(self) -> None:
        if self._phase is _OWING:
            self._queue()
        else:
            timeout_s = self.host.settings.corral_wire.play_timeout_s
            self._at_fault("timeout", f"time-out: no play message within {timeout_s:g} s")

    def _read(self) -> Steps:
        while self._unread:
            yield 1
            unread = self._unread
            try:
                if self.closed or not (message := self._codec.decode(unread, 0)):
                    return
                kind, body, end = message
                self._unread = b""  # If this message ends the connection, the log shows nothing as unfinished.
                self._handle(kind, body)
                self._unread = unread[end:]
            except CorralError as error:
                self._unread = unread
                self._at_fault("protocol_error", str(error))
                return

    def _handle(self, kind: Kind, body: bytes) -> None:
        if kind is Kind.MOVE:
            self._move(body)
        elif kind is Kind.PLAY and self._phase is _CONNECTED:
            if self.may_play():
                self._queue()
            else:
                self.dismiss(f"{REGISTERED_ONLY}: play through `gamehall connect`", "forbidden")
        elif kind is Kind.PLAY and self._spare_plays:
            self._spare_plays -= 1
        elif kind is Kind.PLAY:
            raise CorralError("a second play message")
        elif kind is Kind.QUIT:
            self.close("quit")
        elif kind is Kind.ERROR:
            log.warning("a Corral client sent an error: %s", body.decode())
            self.close("quit", f"it sent an error: {body.decode()}")
        else:
            raise CorralError(f"only the server sends a {kind.value} message")

    def _move(self, squares: bytes) -> None:
        if not squares:
            self._extensions += 1
            self._extended_at = self.host.now
        if self._phase is _OWING:
            self._drop_move(squares)
        elif self.seat and self.seat.owes_move:
            self.seat.act(MOVE if squares else EXTEND, squares)
        elif self._phase is _PLAYING:
            raise CorralError("a move message out of turn")
        else:
            raise CorralError("a move message outside a game")

    def _await_move(self, seat: Seat) -> None:
        """Pairing the winner now would let its move in the old game be taken for one in the new."""
        opening = seat.journal.opening()
        options, (move_s, _) = json.loads(opening.options), time_limits_s(opening, seat.index)
        self._phase = _OWING
        self._owed = options["extension_s"], options["max_extensions"]
        if self._extensions:
            self.set_deadline(self._extended_at + options["extension_s"] - self.host.now)
        elif move_s:
            self.set_deadline(seat.prompted_at + move_s - self.host.now)

    def _drop_move(self, squares: bytes) -> None:
        extension_s, max_extensions = self._owed
        if squares:
            self._queue()
        elif self._extensions > max_extensions:
            raise CorralError(f"more than {max_extensions} extensions in one turn")
        else:
            self.set_deadline(extension_s)

    def _queue(self) -> None:
        self._phase = _WAITING
        self.clear_deadline()
        self.host.offer(self)

    def _at_fault(self, reason: str, text: str) -> None:
        if self.login:
            self.host.report_fault(self, _KIND, text)
        self._fail(reason, text)

    def _fail(self, reason: str, text: str) -> None:
        self.wire.write(self._codec.error(text))
        self.close(reason, text)
