"""The battle's line protocol on real sockets."""

import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from threading import Event

import pytest

from tests.support.battle_clients import Updates
from tests.support.halls import PATIENCE_S, unavailable

SETTINGS = {
    "battle.start_after": 0,
    "battle.width": 64,  # One such board is more than a narrow connection and the gateway will hold.
    "battle.height": 64,
    "gateway.max_unsent_bytes": 16_384,
    "battle_wire.dial_timeout_s": 1,
}


class Player(Updates):
    def __init__(self, commands, line="connect - 0", listener=None):
        super().__init__()
        self.commands = self.updates = commands
        self.send(line)
        self.slot = int(commands.recv(2, socket.MSG_WAITALL))
        if listener:
            self.updates = listener.accept()[0]
            self.updates.settimeout(PATIENCE_S)

    def send(self, line):
        self.commands.sendall(line.encode() + b"\n")

    def read_until(self, condition):
        while not condition():
            data = self.updates.recv(1 << 16)
            assert data, f"closed after {self.news}"
            self.feed(data)

    def read_ticks(self, count):
        self.read_until(lambda: self.cells)
        tick = self.tick
        self.read_until(lambda: self.tick >= tick + count)

    def leave(self):
        """Waits for the hall to close, so that the next test finds an empty table."""
        with self.commands, self.updates, suppress(ConnectionError):
            self.send("disconnect")
            rest_of(self.commands)


@pytest.fixture(scope="module")
def hall(module_halls):
    return module_halls.serve(SETTINGS)


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def sit(stack):
    def sit(*arguments):
        player = Player(*arguments)
        stack.callback(player.leave)
        return player

    return sit


@pytest.fixture
def listener(stack):
    return listen(stack, "127.0.0.1")


def listen(stack, host, port=0, **options):
    try:
        listener = stack.enter_context(socket.create_server((host, port), **options))
    except OSError as error:
        unavailable(f"the loopback address {host} ({error})")
    listener.settimeout(PATIENCE_S)
    return listener


def connect_line(listener):
    return "connect {} {}".format(*listener.getsockname())


def rest_of(connection):
    return b"".join(iter(lambda: connection.recv(1 << 16), b""))


@pytest.mark.parametrize(("own", "named"), [("127.0.0.1", "127.0.0.2"), ("127.0.0.2", "127.0.0.1")])
def test_the_hall_dials_the_clients_own_address_whatever_host_it_names(hall, stack, sit, own, named):
    listener = listen(stack, own)
    decoy = listen(stack, named, listener.getsockname()[1])
    commands = socket.create_connection(("127.0.0.1", hall.port("battle")), PATIENCE_S, (own, 0))
    player, other = sit(commands, connect_line(decoy), listener), sit(hall.connect("battle"))
    player.read_ticks(2)
    assert (player.slot, other.slot, player.news) == (0, 1, ["new-board"])
    decoy.setblocking(False)
    with pytest.raises(BlockingIOError):
        decoy.accept()


def test_a_player_acts_on_one_connection_sees_it_on_the_other_and_hears_shut_down_on_both(hall, sit, listener):
    player, other = sit(hall.connect("battle"), connect_line(listener), listener), sit(hall.connect("battle"))
    player.read_ticks(1)
    home, x, y = player.home(player.slot)
    player.send(f"key {ord('7')} {x} {y}")
    player.read_until(lambda: player.reserve(home) == 7)
    player.send("disconnect")
    player.feed(rest_of(player.updates))
    assert (player.words[-1], rest_of(player.commands)) == ("shut-down", b"shut-down\n")
    other.read_until(lambda: f"game-over {other.slot}" in other.news)


def test_a_port_that_refuses_the_dial_back_frees_the_slot(hall, sit):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        player = sit(hall.connect("battle"), connect_line(unheard))
        assert rest_of(player.commands) == b"error the update connection was refused, lost or not read\nshut-down\n"
    assert sit(hall.connect("battle")).slot == player.slot


def test_a_port_that_hangs_is_given_up_while_a_game_goes_on(hall, stack, sit):
    bystander, _ = sit(hall.connect("battle")), sit(hall.connect("battle"))
    bystander.read_ticks(1)
    full = listen(stack, "127.0.0.1", backlog=0)
    stack.enter_context(socket.create_connection(full.getsockname()))
    player = sit(hall.connect("battle"), connect_line(full))
    bystander.read_ticks(3)
    assert (
        rest_of(player.commands) == b"error port %d did not answer the dial-back\nshut-down\n" % full.getsockname()[1]
    )


def test_a_client_that_stops_reading_is_cut_off_and_loses(hall, sit, listener):
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, 256)
    deaf, other = sit(hall.connect("battle"), connect_line(listener), listener), sit(hall.connect("battle"))
    assert rest_of(deaf.commands).endswith(b"not read\nshut-down\n")
    other.read_until(lambda: f"game-over {other.slot}" in other.news)


def test_ticks_and_others_inputs_go_on_through_a_flood_of_clicks_that_is_not_kept(hall, sit):
    flooder, other = sit(hall.connect("battle")), sit(hall.connect("battle"))
    other.read_ticks(1)
    nodes, stop = hall.processes("gateway-worker") + hall.processes("referee"), Event()
    before = [node.memory_info().rss for node in nodes]

    def flood():
        while not stop.is_set():
            flooder.commands.sendall(b"mouse 16 14\n" * 5000)

    with ThreadPoolExecutor() as pool:
        flooding = pool.submit(flood)
        try:
            other.read_ticks(10)
            home, x, y = other.home(other.slot)
            other.send(f"key {ord('7')} {x} {y}")
            other.read_until(lambda: other.reserve(home) == 7)
        finally:
            stop.set()
        flooding.result()
    assert max(node.memory_info().rss - rss for node, rss in zip(nodes, before, strict=True)) < 20_000_000


def test_a_stopping_hall_sends_shut_down_to_those_who_play_and_those_who_wait(hall, sit, listener):
    """This one stops the hall, so it comes last."""
    players = [sit(hall.connect("battle"), connect_line(listener), listener), sit(hall.connect("battle"))]
    players[0].read_ticks(1)
    players.append(sit(hall.connect("battle")))
    assert hall.stop() == 0
    for player in players:
        player.feed(rest_of(player.updates))
    assert [player.words[-1] for player in players] == ["shut-down"] * 3
    assert rest_of(players[0].commands) == b"error the hall is stopping\nshut-down\n"
    assert "Traceback" not in hall.log
