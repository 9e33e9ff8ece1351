"""Plays Corral on one connection until it loses, and tells the story."""

import socket
import time
from collections.abc import Callable
from contextlib import suppress
from random import Random

from gamehall_clients.corral.player import ErrorReceived, Lost, Player, ServerFault, Started, Turn, Won
from gamehall_clients.corral.strategies import Strategy
from gamehall_clients.sdk.dial import ClientError, dial
from gamehall_games.corral.board import format_squares
from gamehall_proto.corral import Codec, Dialect

_READ_BYTES = 65536
_CLOSING_S = 1.0


def play_until_lost(
    host: str, port: int, dialect: Dialect, strategy: Strategy, rng: Random, say: Callable[[str], None]
) -> None:
    """Return on losing a game; any other end raises `ClientError`. An interrupt sends quit on its way out."""
    codec = Codec(dialect)
    with dial(host, port) as connection:
        try:
            _send(connection, codec.play)
            say(f"Connected to {host} port {port}. Waiting for an opponent.")
            _play(connection, Player(codec, strategy, rng), say)
        except ErrorReceived as error:
            raise ClientError(f"the server reports: {error}") from None
        except ServerFault as fault:
            _send_last(connection, codec.error(str(fault)))
            raise ClientError(f"the server broke the protocol: {fault}") from None
        except KeyboardInterrupt:
            _send_last(connection, codec.quit)
            raise


def _play(connection: socket.socket, player: Player, say: Callable[[str], None]) -> None:
    wins = 0
    while True:
        # Replies wait for the end of the read, so that none goes out after an error that came with it.
        replies = b""
        for event in player.receive(_read(connection)):
            match event:
                case Started(size):
                    say(f"Game {wins + 1}, on a {size} x {size} board.")
                case Turn(knights):
                    replies += player.move()
                    say(f"  Knights on {format_squares(*knights)}\n  I move to  {format_squares(*player.targets)}")
                case Won(early):
                    wins += 1
                    say(f"I win{': the opponent left' if early else ''}. Waiting for the next opponent.")
                case Lost():
                    say(f"I lose: I moved the last knight into the barn. Games won: {wins}.")
                    return
        _send(connection, replies)


def _read(connection: socket.socket) -> bytes:
    try:
        data = connection.recv(_READ_BYTES)
    except OSError as error:
        raise ClientError(f"the connection was lost: {error.strerror}") from None
    if not data:
        raise ClientError("the server closed the connection without a result")
    return data


def _send(connection: socket.socket, data: bytes) -> None:
    # The next read reports a failure, after whatever the server said before it closed.
    with suppress(OSError):
        connection.sendall(data)


def _send_last(connection: socket.socket, message: bytes) -> None:
    """Closing with input unread would reset the connection, and could destroy the message."""
    deadline = time.monotonic() + _CLOSING_S
    with suppress(OSError):
        connection.settimeout(_CLOSING_S)
        connection.sendall(message)
        connection.shutdown(socket.SHUT_WR)
        while connection.recv(_READ_BYTES) and time.monotonic() < deadline:
            pass
