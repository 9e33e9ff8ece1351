"""The numeric chess protocol. A packed view is the last move, a space, and the side to move; either may be empty.

A client takes the last number before the close for the result. So a game that has none always ends with `-1`.
"""

import re
from typing import ClassVar, Final

from gamehall_bus.config.settings import Settings
from gamehall_gateway.net.lines import Lines
from gamehall_gateway.net.wire import Wire
from gamehall_gateway.sessions.host import Login
from gamehall_gateway.sessions.seat import Seat
from gamehall_gateway.sessions.session import CHALLENGE_TIMEOUT_S, Host, Session
from gamehall_proto.bus_pb2 import Offer
from gamehall_proto.endings import describe
from gamehall_proto.errors import HallError
from gamehall_proto.journal import LEAVE, MOVE, parting
from gamehall_proto.journal_pb2 import Ending
from gamehall_proto.names import split_token
from gamehall_proto.option_limits import OptionLimits
from gamehall_proto.queries.pairing import Challenge

MAX_LINE_BYTES: Final = 1024
MAX_WAITING_LINES: Final = 64

_KIND: Final = "chess"
_USUAL_START: Final = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
_CHALLENGE: Final = re.compile(r"(.*)\svs\s+(\S+)", re.IGNORECASE)
_OK, _ILLEGAL, _DRAW, _NO_RESULT = b"0", b"1", b"2", b"-1"


class ChessSession(Session):
    __slots__ = ("_attempts", "_heard", "_lines", "_named", "_opponent", "_prompted")

    has_login = True
    protocol_limits: ClassVar[OptionLimits] = {_KIND: {"fen": [_USUAL_START], "moves": [""], "chess960": [False]}}

    def __init__(self, host: Host, wire: Wire) -> None:
        super().__init__(host, wire)
        self._lines = Lines(MAX_LINE_BYTES)
        self._named = self._prompted = False
        self._heard = b""
        """The last line since the board changed."""
        self._opponent = ""
        self._attempts: list[bytes] = []
        """The move that the referee is judging, and the lines behind it, which are in turn only if it is illegal."""
        self.set_deadline(host.settings.lobby.login_timeout_s)

    @classmethod
    def goodbye(cls, settings: Settings, text: str, code: str = "unavailable") -> bytes:
        return _NO_RESULT + b"\n"

    def received(self, data: bytes) -> None:
        self.host.run(self, self.one_by_one(self._lines.feed(data), self._handle))

    def expected(self) -> str:
        if not self.login or not self._named:
            return "a line with a name, or with name#token"
        return "a line with a legal move" if self._prompted else ""

    def arrived(self) -> bytes:
        return self._lines.unfinished or self._heard

    def input_ended(self) -> None:
        """The player may still be reading, and its last move may have won, so it stays for the result."""
        if self.seat and self.seat.journal.started:
            self.seat.act(LEAVE, parting("disconnected", ""))
        else:
            super().input_ended()

    def offer(self) -> Offer:
        assert self.login
        name, login, queue = self.login.name, self.login.login, "" if self._opponent else _KIND
        return Offer(
            ticket=self.ticket,
            name=name,
            login=login,
            kind=queue,
            accepts=[_KIND],
            packed=True,
            limits=self.encoded_limits(),
        )

    def game_started(self, seat: Seat) -> None:
        self.clear_deadline()
        self._say(b"%d" % seat.index)
        self.note_game(seat.journal.game)

    def show(self, view: bytes, prompt: bool) -> None:
        move, _, turn = view.partition(b" ")
        self._say(_OK if self._attempts else move, turn)
        self._attempts, self._heard, self._prompted = [], b"", prompt

    def refused(self, code: str, detail: str) -> None:
        assert self.seat
        self._say(_ILLEGAL, b"%d" % self.seat.index)
        self.note_problem(detail, b"".join(self._attempts[:1]))
        del self._attempts[:1]
        if self._attempts:
            self.seat.act(MOVE, self._attempts[0])

    def game_ended(self, seat: Seat, ending: Ending) -> None:
        if ending.void:
            self.dismiss(ending.detail)
        else:
            self._say(b"%d" % ending.winners[0] if ending.winners else _DRAW)
            self.close(ending.reason, f"the game is over: {describe(ending, seat.journal.info().players)}")

    def game_failed(self, ending: Ending) -> None:
        super().game_failed(ending)
        self._challenge()

    def expired(self) -> None:
        timeout_s = self.host.settings.lobby.login_timeout_s
        self.dismiss("its game did not start in time" if self._named else f"no name within {timeout_s:g} s", "timeout")

    def _handle(self, line: bytes | None) -> None:
        if line is None:
            self.note_problem(f"a line of more than {MAX_LINE_BYTES} bytes was taken for an empty one")
        text = self._heard = (line or b"").strip()
        if not self._named:
            self._log_in(text.decode("utf-8-sig", errors="replace"))
        elif self.seat and self.seat.owes_move:
            self._attempts = [text]
            self.seat.act(MOVE, text)
        elif 0 < len(self._attempts) <= MAX_WAITING_LINES:
            self._attempts.append(text)
        elif text:
            self.note_problem("ignored, as it was not its turn", text)

    def _log_in(self, line: str) -> None:
        self._named = True
        if challenge := _CHALLENGE.fullmatch(line):
            line, self._opponent = challenge.groups()
        self.host.log_in(self, *split_token(line), self._on_granted, self._on_error, fit=True, to_play=True)

    def _on_granted(self, login: Login) -> None:
        if login.job:
            self._opponent = ""
        self.clear_deadline()
        self.host.offer(self)
        self._challenge()

    def _challenge(self) -> None:
        if self._opponent and not self.closed:
            challenge = Challenge(ticket=self.ticket, opponent=self._opponent, kind=_KIND)
            self.host.ask(challenge, lambda _: None, self._on_error)
            self.set_deadline(CHALLENGE_TIMEOUT_S)

    def _on_error(self, error: HallError) -> None:
        if not self.closed and not self.seat:
            self.dismiss(str(error), error.code)

    def _say(self, *lines: bytes) -> None:
        self.wire.write(b"".join(line + b"\n" for line in lines if line))
