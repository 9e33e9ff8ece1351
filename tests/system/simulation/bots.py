"""Simulated players. Each checks what it is told, and a few misbehave."""

from gamehall_clients.corral.strategies import play_randomly
from gamehall_proto.corral import Codec, Dialect, Kind
from tests.system.simulation.world import Connection

CODEC = Codec(Dialect())


class Bot:
    """Plays game after game, and comes back at some gateway whenever its connection ends."""

    token = None

    def __init__(self, world, audit):
        self.world = world
        self.audit = audit
        self.retiring = False
        self.connection = None
        self.in_game = False
        self.world.later(world.random.uniform(0, 1), self.dial)

    def needs_to_dial(self):
        return not self.retiring

    def dial(self):
        gateways = self.world.with_role("gateway")
        if not self.needs_to_dial():
            return
        if not gateways:
            self.world.later(0.5, self.dial)
            return
        self.in_game = False
        self.connection = Connection(self.world.random.choice(gateways), self.protocol, self.on_data)
        self.connected()

    def redial(self):
        self.connection.disconnect()
        self.connection, self.in_game = None, False
        self.world.later(self.world.random.uniform(0, 0.3), self.dial)

    def think(self, action, *arguments):
        """Act after a while, unless the connection has ended by then."""
        connection = self.connection
        delay_s = self.world.random.choice([0, 0.01, 0.3, 1.5]) * self.world.random.random()
        self.world.later(delay_s, lambda: connection is self.connection and action(*arguments))


class CorralBot(Bot):
    protocol = "corral"

    def connected(self):
        self.at_fault = False
        self.connection.send(CODEC.play)

    def on_data(self):
        connection = self.connection
        while connection is self.connection and (message := CODEC.decode(connection.unread)):
            kind, body, end = message
            connection.unread = connection.unread[end:]
            self.handle(kind, body)
        if connection is self.connection and connection.closed:
            assert not connection.gateway.alive, "a bot was dropped without a word"
            self.redial()

    def handle(self, kind, body):
        if kind is Kind.GAME:
            assert not self.in_game, "a second game began during the first"
            self.in_game, self.size, self.sent = True, body[0], None
        elif kind is Kind.MOVE:
            assert self.in_game
            self.check_position(body)
            self.think(self.move, body)
        elif kind is Kind.WIN:
            assert self.in_game, "a win outside a game"
            self.in_game = False
        elif kind is Kind.LOSE:
            assert self.sent is not None and not self.outside_barn(self.sent), "a loss with knights still out"
            self.redial()
        else:
            assert self.at_fault or self.audit.may_fail(self.connection.gateway), f"a bot got an error: {body}"
            self.redial()

    def move(self, squares):
        mischief = self.world.random.random()
        if mischief < 0.01:
            self.redial()
        elif mischief < 0.02:
            self.at_fault = True
            self.connection.send(CODEC.move(squares))
        elif mischief < 0.025 and self.in_game:
            self.at_fault = True
        else:
            self.sent = play_randomly(self.size, squares, self.world.random)
            self.connection.send(CODEC.move(b"") * (mischief > 0.9) + CODEC.move(self.sent))

    def check_position(self, squares):
        """Each knight is one move from one that this bot moved last, so no move was lost or doubled."""
        if self.sent is not None:
            steps = [(-2, 1), (-2, -1), (-1, 2), (1, 2)]
            reachable = {(x + dx, y + dy) for x, y in self.outside_barn(self.sent) for dx, dy in steps}
            assert set(self.outside_barn(squares)) <= reachable, "a position does not follow from the last"

    def outside_barn(self, squares):
        return [(x, y) for x, y in zip(squares[::2], squares[1::2], strict=True) if x > 1 or y < self.size - 2]
