"""Players for a hall in trouble: a crowd that plays by itself, and single ones that move when a test says so."""

import select
import socket
from collections import deque
from contextlib import ExitStack, closing, contextmanager
from random import Random

from gamehall_clients.corral.player import Lost, Player, Started, Turn, Won
from gamehall_clients.corral.strategies import play_randomly
from gamehall_clients.load import Plan
from gamehall_clients.load.background import background_load
from gamehall_proto.corral import Codec, Dialect
from tests.support.halls import PATIENCE_S, wait_until

BOARD = {"corral.size": 30, "corral.knights": 4}


def crowd(port, bots=200, think_ms=50):
    return background_load(Plan(port=port, bots=bots, think_ms=think_ms, ramp_s=0.3, duration_s=3600, stall_s=40))


@contextmanager
def unharmed_crowd(*ports, **options):
    """A crowd at each port, whose games must all go on after the block with no error, drop or early win."""
    with ExitStack() as stack:
        loads = [stack.enter_context(crowd(port, **options)) for port in ports]
        yield loads[0]
        for load in loads:
            load.resumed()
        # Counted before any crowd leaves, since that gives the others early wins.
        assert [load.count().error_examples for load in loads] == [{}] * len(loads)


class Guest:
    """A client that has asked for a game."""

    def __init__(self, port, host="127.0.0.1"):
        codec = Codec(Dialect())
        self.player = Player(codec, play_randomly, Random(0))
        self.socket = socket.create_connection((host, port), timeout=PATIENCE_S)
        self.socket.sendall(codec.play)
        self._events = deque()

    def close(self):
        self.socket.close()

    def hear(self):
        while not self._events:
            data = self.socket.recv(4096)
            assert data, "the hall closed the connection"
            self._events.extend(self.player.receive(data))
        return self._events.popleft()

    def has_news(self):
        return bool(self._events or select.select([self.socket], [], [], 0)[0])

    def move(self):
        self.socket.sendall(self.player.move())


class Duel:
    """Two guests in one game. Each position must be exactly what the opponent's last move left."""

    def __init__(self, *guests):
        assert [type(guest.hear()) for guest in guests] == [Started, Started]
        [self.mover] = wait_until(lambda: [guest for guest in guests if guest.has_news()], "the first turn")
        [self.other] = set(guests) - {self.mover}
        assert isinstance(self.mover.hear(), Turn)

    def move(self):
        """Play one move, and return whether the game goes on."""
        self.mover.move()
        left = self.mover.player.left_outside
        if not left:
            assert (self.mover.hear(), self.other.hear()) == (Lost(), Won(early=False, owed=b""))
            return False
        assert sorted(self.other.hear().knights) == sorted(left)
        self.mover, self.other = self.other, self.mover
        return True

    def finish(self):
        while self.move():
            pass


@contextmanager
def duels(port, count):
    """Games that stand still until the end of the block, where each must play its next move."""
    with ExitStack() as stack:
        games = [Duel(*(stack.enter_context(closing(Guest(port))) for _ in "ab")) for _ in range(count)]
        yield
        assert all(game.move() for game in games)
