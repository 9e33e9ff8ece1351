"""The battle's line protocol. Inputs and boards pass through as they are: only the game knows what they mean."""

from typing import Final

from pydantic_core import from_json

from gamehall_bus.config.settings import Settings
from gamehall_gateway.net.lines import Lines
from gamehall_gateway.net.wire import Wire
from gamehall_gateway.sessions.seat import Seat
from gamehall_gateway.sessions.session import REGISTERED_ONLY, Host, Session
from gamehall_proto.bus_pb2 import Offer
from gamehall_proto.journal_pb2 import Ending
from gamehall_proto.lobby_pb2 import Waiting

MAX_LINE_BYTES: Final = 1024
LOWEST_PORT: Final = 1024
_KIND: Final = "battle"
_SHUT_DOWN: Final = b"shut-down\n"


class _DialledBack:
    """Listens to the update connection, on which a client has nothing to say."""

    def __init__(self, session: "BattleSession") -> None:
        self._session = session

    def received(self, data: bytes) -> None:
        pass

    def ended(self) -> None:
        pass

    def lost(self, why_dropped: str = "") -> None:
        self._session.dismiss("the update connection was refused, lost or not read", "bad_request")


class BattleSession(Session):
    __slots__ = ("_lines", "_name", "_port", "_slot", "_table", "_updates")

    def __init__(self, host: Host, wire: Wire) -> None:
        super().__init__(host, wire)
        self._lines = Lines(MAX_LINE_BYTES)
        self._updates = wire
        self._port: int | None = None
        """Where to dial back, or 0 for nowhere, once the client has said."""
        self._name = ""
        self._slot: int | None = None
        self._table = 0
        self.set_deadline(host.settings.battle_wire.connect_timeout_s)

    @classmethod
    def goodbye(cls, settings: Settings, text: str, code: str = "unavailable") -> bytes:
        """Clients ignore the word `error`, which is there for whoever debugs one."""
        return b"error %s\n%s" % (text.encode("ascii", "replace"), _SHUT_DOWN)

    def received(self, data: bytes) -> None:
        self.host.run(self, self.one_by_one(self._lines.feed(data), self._handle))

    def expected(self) -> str:
        return "the line `connect - 0`" if self._port is None else ""

    def arrived(self) -> bytes:
        return self._lines.unfinished

    def offer(self) -> Offer:
        self._name = self.login.name if self.login else self._name or self.guest_name()
        return Offer(
            ticket=self.ticket,
            name=self._name,
            login=self.login.login if self.login else 0,
            kind=_KIND,
            packed=True,
            table=self._table,
            slot=self._slot,
            queue_only=True,
        )

    def waiting(self, news: Waiting) -> None:
        self._sit(news.table, news.slot)

    def game_started(self, seat: Seat) -> None:
        # The game's number names the table afterwards, since all its players know that.
        self._sit(seat.journal.game, _slots(seat)[seat.index])
        self.note_game(seat.journal.game)

    def show(self, view: bytes, prompt: bool) -> None:
        self._updates.write(view)

    def refused(self, code: str, detail: str) -> None:
        """An input that makes no sense does nothing."""
        self.note_problem(f"an input was refused: {detail}")

    def game_ended(self, seat: Seat, ending: Ending) -> None:
        self._updates.write(b"game-over %d\n" % (_slots(seat)[ending.winners[0]] if ending.winners else -1))
        self.host.offer(self)

    def expired(self) -> None:
        if self._port is None:
            self.dismiss(f"no connect within {self.host.settings.battle_wire.connect_timeout_s:g} s", "timeout")
        elif not self._updates.peer():
            self.dismiss(f"port {self._port} did not answer the dial-back", "timeout")

    def close(self, reason: str, detail: str = "") -> None:
        if self._updates is not self.wire:
            self._updates.write(_SHUT_DOWN)
            self._updates.close()
        super().close(reason, detail)

    def _handle(self, line: bytes | None) -> None:
        word, *arguments = (line or b"").lower().split() or [b""]
        if word in (b"mouse", b"key") and line and self.seat:
            if not self.seat.send_input(line):
                self.note_problem("dropped, as too long or one too many", line)
        elif word == b"connect" and self._port is None:
            self._connect(arguments)
        elif word == b"disconnect":
            self.wire.write(_SHUT_DOWN)
            self.close("quit")
        elif word and self._port is None:
            self.note_problem("ignored before `connect`", line or b"")

    def _connect(self, arguments: list[bytes]) -> None:
        port = int(arguments[1]) if len(arguments) == 2 and arguments[1].isdigit() else -1
        if not self.may_play():
            self.dismiss(f"{REGISTERED_ONLY}: play through `gamehall connect`", "forbidden")
        elif port and self.login:
            self.dismiss("there is no dial-back after a switch: write `connect - 0`", "bad_request")
        elif port and not LOWEST_PORT <= port <= 65535:
            self.dismiss(f"write `connect HOST PORT` with a port from {LOWEST_PORT}, or `connect - 0`", "bad_request")
        elif port and not self.host.settings.battle_wire.dial_back:
            self.dismiss("this hall does not dial back: write `connect - 0`", "bad_request")
        else:
            self._port = port
            self.clear_deadline()
            self.host.offer(self)

    def _sit(self, table: int, slot: int) -> None:
        is_new, self._table, self._slot = self._slot is None, table, slot
        if is_new:
            self.wire.write(b"%d\n" % slot)
        if is_new and self._port:
            if updates := self.wire.dial_back(self._port, _DialledBack(self)):
                self._updates = updates
                self.set_deadline(self.host.settings.battle_wire.dial_timeout_s)
            else:
                self.host.soon(_DialledBack(self).lost)


def _slots(seat: Seat) -> list[int]:
    """Only a table chooses them. In any other game the seats have the first slots."""
    opening = seat.journal.opening()
    slots: list[int] = from_json(opening.options)["slots"]
    return slots if len(slots) == len(opening.seats) else list(range(len(opening.seats)))
