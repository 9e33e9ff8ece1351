import logging

import pytest

from gamehall_bus import sockets
from gamehall_bus.errors import StartupError
from gamehall_bus.process.logs import Throttle
from gamehall_bus.sockets import KeyPair, ZmqNetwork
from tests.support.turning import on_loop, turn_until

SECRET = b"the secret of this hall"


class Peer:
    def __init__(self, loop, secret):
        self.loop = loop
        self.heard = []
        self.network = ZmqNetwork(secret)
        self.network.receiver = self

    def receive(self, route, frame):
        self.heard.append((route, frame))

    def disconnected(self, route):
        self.heard.append((route, None))

    def listen(self, port=0):
        return on_loop(self.loop, self.network.listen, "127.0.0.1", port)

    def greet(self, port, host="127.0.0.1"):
        on_loop(self.loop, self.network.dial, b"route", f"{host}:{port}")
        assert self.network.send(b"route", b"hello")


@pytest.fixture
def peer(loop, monkeypatch):
    monkeypatch.setattr(sockets, "_trouble", Throttle(logging.getLogger()))
    peers = []

    def make(secret=SECRET):
        peers.append(Peer(loop, secret))
        return peers[-1]

    yield make
    for each in peers:
        each.network.close()


@pytest.fixture
def linked(loop, peer):
    listener, dialler = peer(), peer()
    dialler.greet(listener.listen(), host="localhost")
    turn_until(loop, lambda: listener.heard)
    assert listener.heard.pop() == (b"route", b"hello")
    return listener, dialler


def test_a_burst_arrives_whole_and_in_order_both_ways(loop, linked):
    frames = [b"%d" % number for number in range(900)] + [bytes((1 << 20) + 16)]
    for each in linked:
        assert all(each.network.send(b"route", frame) for frame in frames)
    turn_until(loop, lambda: all(len(each.heard) == len(frames) for each in linked))
    assert linked[0].heard == linked[1].heard == [(b"route", frame) for frame in frames]


def test_nodes_of_one_process_talk_without_a_socket_until_one_hangs_up(loop, peer):
    listener, dialler = peer(), peer()
    dialler.network.in_process["127.0.0.1:1"] = listener.network
    dialler.network.dial(b"route", "127.0.0.1:1")
    for frame in (b"first", b"second"):
        assert all(on_loop(loop, each.network.send, b"route", frame) for each in (dialler, listener))
    turn_until(loop, lambda: len(dialler.heard) == 2)
    assert listener.heard == dialler.heard == [(b"route", b"first"), (b"route", b"second")]

    dialler.network.hang_up(b"route")
    assert not any(each.network.send(b"route", b"late") for each in (dialler, listener))


def test_a_peers_last_words_come_before_the_news_that_it_is_gone(loop, linked):
    listener, dialler = linked
    listener.network.send(b"route", b"goodbye")
    listener.network.close()
    turn_until(loop, lambda: len(dialler.heard) == 2)
    assert dialler.heard == [(b"route", b"goodbye"), (b"route", None)]


def test_sending_fails_once_the_dialler_hangs_up(loop, linked):
    listener, dialler = linked
    dialler.network.hang_up(b"route")
    assert not dialler.network.send(b"route", b"anyone?")
    turn_until(loop, lambda: not listener.network.send(b"route", b"anyone?"))


def test_the_queue_for_a_peer_that_reads_nothing_is_bounded(linked):
    assert not all(linked[1].network.send(b"route", bytes(4096)) for _ in range(20_000))


def test_a_dial_waits_for_a_listener_that_starts_later(loop, peer, halls):
    listener, dialler, port = peer(), peer(), halls.base_port()
    dialler.greet(port)
    listener.listen(port)
    turn_until(loop, lambda: listener.heard)
    assert dialler.heard == []


def test_a_wrong_secret_is_refused_and_both_ends_say_so_once(loop, peer, caplog):
    listener, dialler = peer(), peer(b"the secret of another hall")
    dialler.greet(listener.listen())
    turn_until(loop, lambda: "another secret" in caplog.text and "same secret" in caplog.text)
    assert len(caplog.records) == 2
    assert listener.heard == dialler.heard == []


def test_knowing_the_listeners_public_key_is_not_enough(loop, peer, caplog):
    listener, dialler = peer(), peer()
    dialler.network._dialler_keys = KeyPair.derive(b"a guess", b"dialler")
    dialler.greet(listener.listen())
    turn_until(loop, lambda: "refused a connection" in caplog.text)
    assert listener.heard == []


def test_a_port_in_use_is_named(peer):
    port = peer().listen()
    with pytest.raises(StartupError, match=f"127.0.0.1:{port}: Address already in use"):
        peer().listen(port)
