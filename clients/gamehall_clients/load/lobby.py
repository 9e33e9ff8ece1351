"""The load bots for the lobby's two protocols. Each logs in for automatic pairing, and plays at random."""

import json
import secrets
from abc import abstractmethod
from functools import partial
from time import perf_counter
from typing import Any

from gamehall_clients.load.bot import Bot, BotFactory
from gamehall_clients.load.plan import Plan
from gamehall_clients.load.tally import Tally
from gamehall_clients.players.catalog import BUILT_IN, built_in
from gamehall_clients.sdk.bots import Decide, Table, Turn
from gamehall_clients.sdk.dial import ClientError
from gamehall_clients.sdk.json_stream import MAX_LINE_BYTES, encode_hello, encode_request

_MISREADINGS = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError)
"""What a message of the wrong shape raises. To check each one first would take time from the bots."""


class _LobbyBot(Bot):
    separator: bytes
    _table: Table
    _turn: Turn

    def __init__(self, plan: Plan, tally: Tally, decide: Decide, seated: dict[str, "_LobbyBot"]) -> None:
        super().__init__(plan, tally)
        self._game = plan.game
        self._name = f"load-{secrets.token_hex(6)}"
        self._decide = decide
        self._seated = seated
        """The bots of this process that are in a game, by name."""
        self._unread = b""
        self._moved_at: float | None = None

    @classmethod
    def factory(cls, plan: Plan, tally: Tally) -> BotFactory:
        decide = built_in(plan.game)
        assert callable(decide)
        return partial(cls, plan, tally, decide, {})

    @abstractmethod
    def hear(self, message: bytes, now: float) -> None: ...

    @abstractmethod
    def encode_move(self, action: Any) -> bytes: ...

    def data_received(self, data: bytes) -> None:
        now = perf_counter()
        *messages, self._unread = (self._unread + data).split(self.separator)
        try:
            for message in messages:
                if self.has_left:
                    return
                self.hear(message, now)
        except _MISREADINGS as error:
            self.fail("protocol", repr(error))
        if len(self._unread) > MAX_LINE_BYTES:
            self.fail("protocol", f"a message of more than {MAX_LINE_BYTES} bytes")

    def next_move(self) -> bytes:
        try:
            message = self.encode_move(self._decide(self._turn))
        except ClientError as error:
            self.fail("no_player", str(error))
            return b""
        except _MISREADINGS as error:
            self.fail("protocol", f"a position with no move to make: {error!r}")
            return b""
        self._moved_at = perf_counter()
        return message

    def end_game(self) -> None:
        super().end_game()
        self._seated.pop(self._name, None)
        self._moved_at = None

    def _started(self, table: Table) -> None:
        if self.in_game:
            raise ValueError("a game began within another")
        self._table = table
        self._seated[self._name] = self
        self.begin_game()

    def _prompted(self, state: dict[str, Any], now: float) -> None:
        if not self.in_game:
            raise ValueError("a turn came outside a game")
        table = self._table
        previous = self._seated.get(table.players[table.seat - 1])
        if previous and previous._moved_at is not None and previous._table.game == table.game:
            self.tally.count_relay(now - previous._moved_at)
            previous._moved_at = None
        self._turn = table.turn(state)
        self.begin_turn(now)

    def _ended(self, result: str, reason: str) -> None:
        if not self.in_game and result != "void":
            raise ValueError("a game ended that had not begun")
        # Only the reason for a forfeit names a player.
        if result == "void" or any(name in reason for name in self._table.players):
            self.tally.count_error("early_end", reason)
        elif self._name == min(self._table.players):
            self.tally.games += 1
        self.end_game()


class JsonBot(_LobbyBot):
    separator = b"\n"
    _position = 0

    def __init__(self, plan: Plan, tally: Tally, decide: Decide, seated: dict[str, _LobbyBot]) -> None:
        super().__init__(plan, tally, decide, seated)
        self._endings_file = plan.endings_file
        self._asks_for_less = plan.ask_for_less

    def greeting(self) -> bytes:
        less = {"echo": False, "legal": self._game not in BUILT_IN} if self._asks_for_less else {}
        return encode_hello(**less) + encode_request("login", name=self._name, auto=self._game)

    def encode_move(self, action: Any) -> bytes:
        return encode_request("move", game=self._table.game, position=self._position, action=action)

    def hear(self, message: bytes, now: float) -> None:
        match fields := json.loads(message):
            case {"event": "state", "your_turn": True}:
                self._position = fields["position"]
                self._prompted(fields, now)
            case {"event": "start"}:
                self._started(Table.from_event(fields))
            case {"event": "end"}:
                if self._endings_file:
                    with self._endings_file.open("ab") as endings:
                        endings.write(message + b"\n")
                self._ended(fields["result"], str(fields["message"]))
            case {"ok": False} | {"event": "bye"}:
                self.fail("error_message", str(fields["message"]))


class TextBot(_LobbyBot):
    separator = b"\r\n\r\n"

    def greeting(self) -> bytes:
        return f"LOGIN {self._name} AUTO {self._game}\r\n".encode()

    def encode_move(self, action: Any) -> bytes:
        return f"MOVE {json.dumps(action)}\r\n".encode()

    def hear(self, message: bytes, now: float) -> None:
        first, *lines = message.decode().split("\r\n")
        headers = dict(line.split(": ", 1) for line in lines)
        if first == "EVENT state" and self._name in headers["Turn"].split():
            board = headers["Board"]
            self._prompted({"view": json.loads(board) if board.startswith("{") else {"board": board}}, now)
        elif first == "EVENT start":
            self._started(Table(int(headers["Game"]), self._game, 0, [self._name, headers["Opponent"]], {}))
        elif first == "EVENT end":
            self._ended(headers["Result"], headers["Reason"])
        elif first == "EVENT bye" or first.endswith("ERROR"):
            self.fail("error_message", headers["Reason"])
