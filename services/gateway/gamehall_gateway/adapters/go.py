"""The Go course protocol. A packed view is the list of boards, for the mover only; a packed action is a move's text.

Players take each `recv` for one message. So the hall writes a message only when the last one has been answered or,
after `receive-stones`, which has no answer, when a pause has passed.
"""

import json
import logging
from enum import Enum, auto
from functools import cache
from typing import ClassVar, Final

from gamehall_bus.config.settings import Settings
from gamehall_gateway.adapters.go_replies import BadReply, Replies, Reply
from gamehall_gateway.net.backlog import Steps
from gamehall_gateway.net.wire import Wire
from gamehall_gateway.sessions.host import Login
from gamehall_gateway.sessions.redaction import quote
from gamehall_gateway.sessions.seat import Seat
from gamehall_gateway.sessions.session import Host, Session
from gamehall_proto.bus_pb2 import Offer
from gamehall_proto.errors import HallError
from gamehall_proto.journal import MOVE
from gamehall_proto.journal_pb2 import Ending
from gamehall_proto.lobby_pb2 import TournamentOver
from gamehall_proto.names import is_plain, split_token
from gamehall_proto.option_limits import USUAL, OptionLimits
from gamehall_proto.time_controls import time_limits_s

log = logging.getLogger(__name__)

MAX_LABEL_CHARACTERS: Final = 200

_KIND: Final = "go"
_REGISTER: Final = b'["register"]\n'
_STONES: Final = (b'["receive-stones","B"]\n', b'["receive-stones","W"]\n')
_MAKE_A_MOVE: Final = b'["make-a-move",%b]\n'
_END_GAME: Final = b'["end-game"]\n'
_TOURNAMENT_OVER: Final = "its tournament is over"
_LARGEST_SAFE_SIZE: Final = 12
_CLOCK_STOPPED_S: Final = 3600
"""A seat that is prompted in the future has spent no time, however late the pause ends."""


class Phase(Enum):
    NAMING = auto()
    WAITING = auto()
    """For its login, a game or its turn."""
    PAUSING = auto()
    """It has just been sent its stones."""
    THINKING = auto()
    """It owes a move, even if its game has ended meanwhile."""
    CONFIRMING = auto()
    """It owes the answer to `end-game`."""


_EXPECTED: Final = {
    Phase.NAMING: 'a JSON string in reply to register: "name" or "name#token"',
    Phase.THINKING: 'a JSON string in reply to make-a-move: a legal point such as "3-4", or "pass"',
    Phase.CONFIRMING: '"OK" in reply to end-game',
}


class GoSession(Session):
    __slots__ = ("_held", "_label", "_last_game", "_phase", "_place", "_replies", "_reply")

    has_login = True
    protocol_limits: ClassVar[OptionLimits] = {_KIND: {"komi": USUAL, "max_moves": USUAL}}

    def __init__(self, host: Host, wire: Wire) -> None:
        super().__init__(host, wire)
        self._replies = Replies()
        self._label = ""
        self._held = b""
        """The boards of a turn that began during the pause."""
        self._reply = b""
        """The last one since the hall asked for something, as it was sent."""
        self._last_game = False
        self._place = 0, 0
        """Its latest game, and its seat there."""
        self._ask(_REGISTER, Phase.NAMING)

    @classmethod
    def goodbye(cls, settings: Settings, text: str, code: str = "unavailable") -> bytes:
        return b""

    def received(self, data: bytes) -> None:
        self.host.run(self, self._read(data))

    def expected(self) -> str:
        return _EXPECTED.get(self._phase, "")

    def arrived(self) -> bytes:
        return self._replies.unread or self._reply

    def input_ended(self) -> None:
        self.lost()

    def lost(self, why_dropped: str = "") -> None:
        reason = self.reason_when_dropped() if why_dropped else "disconnected"
        self._at_fault(reason, why_dropped or f"dropped the connection{self._fragment()}")

    def offer(self) -> Offer:
        assert self.login
        name, login = self.login.name, self.login.login
        label = "" if self._label == name else self._label
        return Offer(
            ticket=self.ticket,
            name=name,
            login=login,
            kind=_KIND,
            accepts=[_KIND],
            packed=True,
            label=label,
            limits=self.encoded_limits(),
            last_game=self._place[0],
            last_seat=self._place[1],
        )

    def game_started(self, seat: Seat) -> None:
        if (size := json.loads(seat.journal.opening().options)["size"]) > _LARGEST_SAFE_SIZE:
            _warn_once(size)
        self.note_game(seat.journal.game)
        self._phase, self._held, self._place = Phase.PAUSING, b"", (seat.journal.game, seat.index)
        self.wire.write(_STONES[seat.index])
        self.set_deadline(self.host.settings.go_wire.pause_s)

    def show(self, view: bytes, prompt: bool) -> None:
        if prompt and self._phase is Phase.PAUSING:
            assert self.seat
            self._held = view
            self.seat.prompted_at = self.host.now + _CLOCK_STOPPED_S
        elif prompt:
            self._phase, self._reply = Phase.THINKING, b""
            self.wire.write(_MAKE_A_MOVE % view)

    def refused(self, code: str, detail: str) -> None:
        self._phase = Phase.THINKING
        self._at_fault(code, f"sent {quote(self._reply)}: {detail}")

    def game_ended(self, seat: Seat, ending: Ending) -> None:
        if ending.HasField("forfeited") and ending.forfeited == seat.index and ending.reason == "timeout":
            self.wire.write(_END_GAME)
            self._at_fault(ending.reason, ending.detail + self._fragment())
        elif self._phase is Phase.THINKING:
            move_s, clock_s = time_limits_s(seat.journal.opening(), seat.index)
            allowed_s = move_s or clock_s or self.host.settings.go_wire.reply_timeout_s
            self.set_deadline(seat.prompted_at + allowed_s - self.host.now)
        elif self._phase is not Phase.PAUSING:
            self._ask(_END_GAME, Phase.CONFIRMING)

    def is_ending_a_game(self) -> bool:
        return self._phase in (Phase.PAUSING, Phase.THINKING, Phase.CONFIRMING)

    def tournament_over(self, news: TournamentOver) -> None:
        self._last_game = True
        if self._phase is Phase.WAITING and not self.seat:
            self.close("quit", _TOURNAMENT_OVER)

    def expired(self) -> None:
        if self._phase is Phase.PAUSING:
            self._end_pause()
        else:
            request = {Phase.NAMING: "register", Phase.THINKING: "make-a-move", Phase.CONFIRMING: "end-game"}
            self._at_fault("timeout", f"time-out: no reply to {request[self._phase]}{self._fragment()}")

    def _read(self, data: bytes) -> Steps:
        """One step, since a second reply in a row is an error. An unfinished reply is read again from its start."""
        yield self.work_of(self._replies.unread + data)
        try:
            for reply in self._replies.feed(data):
                if self.closed:
                    return
                self._handle(reply)
        except BadReply as error:
            self._at_fault("protocol_error", str(error))

    def _handle(self, reply: Reply) -> None:
        self._reply = reply.sent
        match self._phase:
            case Phase.THINKING if self.seat:
                self._phase = Phase.WAITING
                self.seat.act(MOVE, reply.text.encode())
            case Phase.THINKING:
                self._ask(_END_GAME, Phase.CONFIRMING)
            case Phase.NAMING:
                self._log_in(*split_token(reply.text))
            case Phase.CONFIRMING if reply.text != "OK":
                raise BadReply(f'sent {quote(reply.sent)} in reply to end-game, not "OK"')
            case Phase.CONFIRMING if self._last_game:
                self.close("quit", _TOURNAMENT_OVER)
            case Phase.CONFIRMING:
                self._wait()
                self.host.offer(self)
            case _:
                raise BadReply(f"sent {quote(reply.sent)} when no reply was due")

    def _log_in(self, name: str, token: str) -> None:
        self._wait()
        if not self.login:
            self._label = "".join(c if is_plain(c) else " " for c in name[:MAX_LABEL_CHARACTERS]).strip()
        self.host.log_in(self, name, token, self._on_granted, self._on_error, fit=True, to_play=True)

    def _on_granted(self, _login: Login) -> None:
        self.host.offer(self)

    def _on_error(self, error: HallError) -> None:
        self._phase = Phase.NAMING
        if error.code == "bad_token" and not self.closed:
            self.host.report_fault(self, _KIND, f"failed to register: {error}")
        self.dismiss(str(error), error.code)

    def _end_pause(self) -> None:
        if not self.seat:
            self._ask(_END_GAME, Phase.CONFIRMING)
            return
        self._phase = Phase.WAITING
        if self._held:
            self.seat.prompted_at = self.host.now
            self.show(self._held, prompt=True)

    def _ask(self, request: bytes, phase: Phase) -> None:
        self._phase, self._reply = phase, b""
        self.wire.write(request)
        self.set_deadline(self.host.settings.go_wire.reply_timeout_s)

    def _wait(self) -> None:
        self._phase = Phase.WAITING
        self.clear_deadline()

    def _fragment(self) -> str:
        return f", having sent only {quote(self._replies.unread)}" if self._replies.unread else ""

    def _at_fault(self, reason: str, cause: str) -> None:
        if self.closed:
            return
        if reason != "disconnected":
            log.info("Go player %s: %s", self.login.name if self.login else "without a name", cause)
        self.host.report_fault(self, _KIND, cause)
        if self.seat and self._phase is not Phase.PAUSING:
            self.wire.write(_END_GAME)
        self.close(reason, cause)


@cache
def _warn_once(size: int) -> None:
    log.warning("a %d x %d board outgrows the 2,048 bytes that many Go players read at a time", size, size)
