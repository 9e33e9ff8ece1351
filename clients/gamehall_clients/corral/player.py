"""The client's half of the Corral protocol, with no I/O: bytes in, events out.

It trusts nothing. Each message must come in its place, each position must follow from the player's own last move,
and a loss must be deserved.
"""

from collections.abc import Iterator
from enum import Enum
from random import Random
from typing import NamedTuple

from gamehall_clients.corral.strategies import Strategy
from gamehall_games.corral.board import board_of, unpack
from gamehall_games.game import IllegalAction
from gamehall_proto.corral import Codec, CorralError, Kind


class ErrorReceived(Exception):
    """The server sent an error message, which must not be answered."""


class ServerFault(Exception):
    """The server broke the protocol, and is owed an error message."""


class IllegalPosition(ServerFault):
    """The server sent knights that cannot be where they are."""


class Started(NamedTuple):
    size: int


class Turn(NamedTuple):
    """Answer it with `Player.move`."""

    knights: tuple[int, ...]


class Won(NamedTuple):
    early: bool
    """The opponent cannot have moved the last knight into the barn, so it left or was sent away."""
    owed: bytes
    """The answer to an unanswered turn, if there is one. The server waits for it before pairing the winner again."""


class Lost(NamedTuple):
    pass


Event = Started | Turn | Won | Lost


class _State(Enum):
    UNPAIRED = "before a game began"
    WATCHING = "during the opponent's turn"
    ON_TURN = "during this player's turn"
    FINISHED = "after the last knight reached the barn"
    OUT = "after the game was lost"


class Player:
    """One connection's view of its games. Send `codec.play` first."""

    __slots__ = ("_board", "_codec", "_rng", "_squares", "_state", "_strategy", "_unread", "left_outside", "targets")

    def __init__(self, codec: Codec, strategy: Strategy, rng: Random) -> None:
        self._codec = codec
        self._strategy = strategy
        self._rng = rng
        self._state = _State.UNPAIRED
        self._unread = b""
        self._squares = b""
        self.targets: tuple[int, ...] = ()
        """Where the last move took the knights."""
        self.left_outside: list[int] = []
        """Those of `targets` outside the barn. Empty until the player's first move of a game."""

    def receive(self, data: bytes) -> Iterator[Event]:
        """The events in the server's next bytes. Raises `ErrorReceived` or `ServerFault`."""
        data, start = self._unread + data, 0
        try:
            while message := self._codec.decode(data, start):
                kind, body, start = message
                yield self._handle(kind, body)
        except CorralError as error:
            raise ServerFault(str(error)) from None
        except IllegalAction as error:
            raise IllegalPosition(f"illegal position: {error}") from None
        self._unread = data[start:]

    def move(self) -> bytes:
        """The message that answers the present turn."""
        squares = self._strategy(self._board.size, self._squares, self._rng)
        self.targets = unpack(squares)
        self.left_outside = self._board.outside_barn(self.targets)
        self._state = _State.WATCHING if self.left_outside else _State.FINISHED
        return self._codec.move(squares)

    def _handle(self, kind: Kind, body: bytes) -> Event:
        state = self._state
        if kind is Kind.MOVE and state is _State.WATCHING:
            return self._take_turn(body)
        if kind is Kind.GAME and state is _State.UNPAIRED:
            self._board = board_of(body[0])
            self.left_outside = []
            self._state = _State.WATCHING
            return Started(body[0])
        if kind is Kind.WIN and state not in (_State.UNPAIRED, _State.OUT):
            return self._win()
        if kind is Kind.LOSE and state is _State.FINISHED:
            self._state = _State.OUT
            return Lost()
        if kind is Kind.ERROR:
            raise ErrorReceived(body.decode())
        raise ServerFault(f"unexpected {kind.value} message {state.value}")

    def _take_turn(self, squares: bytes) -> Turn:
        knights = unpack(squares)
        if self.left_outside:
            self._board.check_sequel(self.left_outside, knights)
        else:
            self._board.check_position(knights)
        self._squares = squares
        self._state = _State.ON_TURN
        return Turn(knights)

    def _win(self) -> Won:
        early = self._state is not _State.WATCHING or not self._board.can_finish(self.left_outside)
        owed = self.move() if self._state is _State.ON_TURN else b""
        self._state = _State.UNPAIRED
        return Won(early, owed)
