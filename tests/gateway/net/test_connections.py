import itertools
import socket
import struct
import sys
from contextlib import ExitStack, suppress
from types import SimpleNamespace

import pytest

from gamehall_gateway.net import connections as module
from gamehall_gateway.net.connections import Connections
from gamehall_gateway.net.wire import FAILED, UNREAD
from tests.support.turning import on_loop, turn_until

MAX_UNSENT_BYTES = 1 << 20


class Session:
    def __init__(self):
        self.events = []

    def attach(self, wire):
        self.wire = wire
        return self

    def received(self, data):
        if data == b"fault":
            raise RuntimeError("a bug in the session")
        self.events.append(data)

    def ended(self):
        self.events.append("ended")

    def lost(self, why_dropped=""):
        self.events.append(why_dropped or "lost")


@pytest.fixture
def connections(loop):
    return on_loop(loop, lambda: Connections(MAX_UNSENT_BYTES, lambda: None, on_departure=lambda _: None))


@pytest.fixture
def connect(connections):
    with ExitStack() as stack, socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 16_384)

        def make():
            client, session = stack.enter_context(socket.create_connection(listener.getsockname())), Session()
            connections.adopt(stack.enter_context(listener.accept()[0]), session.attach)
            return client, session

        yield make


def read_to_end(loop, client):
    chunks = [b"start"]

    def ended():
        with suppress(BlockingIOError):
            chunks.append(client.recv(1 << 20, socket.MSG_DONTWAIT))
        return not chunks[-1]

    turn_until(loop, ended)
    return b"".join(chunks[1:])


def test_the_last_words_arrive_despite_unread_input(loop, connections, connect):
    client, session = connect()
    words = bytes(range(256)) * 2000
    client.sendall(bytes(10_000))
    session.wire.write(words)
    session.wire.close()
    session.wire.write(b"too late")
    assert read_to_end(loop, client) == words
    client.close()
    turn_until(loop, lambda: connections.count == 0)
    assert session.events == []


def test_a_client_that_half_closes_still_gets_its_answer(loop, connections, connect):
    client, session = connect()
    client.sendall(b"question")
    client.shutdown(socket.SHUT_WR)
    turn_until(loop, lambda: session.events == [b"question", "ended"])
    session.wire.write(b"answer")
    session.wire.close()
    assert read_to_end(loop, client) == b"answer"
    assert connections.count == 0


def test_a_paused_client_is_written_to_but_not_read(loop, connect):
    (client, session), (other, bystander) = connect(), connect()
    session.wire.set_paused(True)
    client.sendall(b"flood")
    session.wire.write(bytes(500_000))
    other.sendall(b"move")

    def has_all():
        with suppress(BlockingIOError):
            client.recv(1 << 20, socket.MSG_DONTWAIT)
        return not session.wire.unsent

    turn_until(loop, lambda: has_all() and bystander.events)
    assert session.events == []
    session.wire.set_paused(False)
    turn_until(loop, lambda: session.events == [b"flood"])


def test_a_client_that_never_closes_is_let_go(loop, connections, connect, monkeypatch):
    monkeypatch.setattr(module, "LINGER_S", 0.01)
    connect()[1].wire.close()
    assert connections.count == 1
    turn_until(loop, lambda: connections.count == 0)


def test_a_client_that_never_reads_is_cut_off_but_not_from_within_write(loop, connections, connect):
    _client, session = connect()
    for _ in range(64):
        session.wire.write(bytes(MAX_UNSENT_BYTES // 8))
    assert (connections.count, session.events) == (0, [])
    turn_until(loop, lambda: session.events == [UNREAD])


def test_a_fault_in_one_session_ends_only_that_connection(loop, connect, caplog):
    (unlucky, faulty), (bystander, healthy) = connect(), connect()
    unlucky.sendall(b"fault")
    assert read_to_end(loop, unlucky) == b""
    bystander.sendall(b"move")
    turn_until(loop, lambda: (faulty.events, healthy.events) == ([FAILED], [b"move"]))
    assert "a bug in the session" in caplog.text


def test_dialling_back_never_takes_the_descriptors_that_are_kept_for_the_bus(loop, connections, connect):
    _, session = connect()
    connections.capacity = 2
    with socket.create_server(("127.0.0.1", 0)) as listener:
        first, second = (session.wire.dial_back(listener.getsockname()[1], Session()) for _ in range(2))
        turn_until(loop, first.peer)
        first.abort()
    assert second is None


def test_clients_are_heard_while_input_gathers_and_after_it_has_stopped(loop, connections, connect):
    client, session = connect()
    for gather_s, data in [(0.01, b"a"), (0.01, b"b"), (0, b"c"), (0, b"d")]:
        connections.gather_s = lambda gather_s=gather_s: gather_s
        client.sendall(data)
        turn_until(loop, lambda data=data: data in session.events)
    assert session.events == [b"a", b"b", b"c", b"d"]


@pytest.fixture
def crowd(monkeypatch, connect):
    """Three turns' worth of clients."""
    if sys.platform != "linux":
        pytest.skip("only epoll lists some of the sockets that are ready")
    monkeypatch.setattr(module, "SOCKETS_PER_TURN", 2)
    return [connect() for _ in range(6)]


def test_input_that_a_turn_has_no_room_for_does_not_wait_for_more_to_gather(loop, connections, crowd):
    connections.gather_s = lambda: 3600
    for client, _ in crowd:
        client.sendall(b"move")
    turn_until(loop, lambda: all(session.events == [b"move"] for _, session in crowd))
    assert [session.events for _, session in crowd] == [[b"move"]] * 6


@pytest.mark.needs_source
def test_the_time_for_which_input_was_passed_over_is_reported_up_to_one_round_of_all(
    loop, connections, crowd, monkeypatch
):
    seconds, waits = itertools.count(), []
    monkeypatch.setattr(module, "time", SimpleNamespace(monotonic=seconds.__next__))  # A poll takes a second.
    connections.on_queue = waits.append
    for client, _ in crowd:
        client.sendall(bytes(2 * module.READ_BYTES))
    turn_until(loop, lambda: all(len(session.events) == 2 for _, session in crowd))
    client, session = crowd[0]
    client.sendall(b"after the rush")
    turn_until(loop, lambda: len(session.events) == 3)
    assert waits == [1, 2, 3, 3, 3, 3]


def test_a_fault_outside_any_session_does_not_end_the_reading_of_gathered_input(loop, connect, connections, caplog):
    def fail(_connection):
        raise RuntimeError("a bug in the worker")

    connections.gather_s, connections._on_departure = lambda: 0.001, fail
    (leaver, _), (stayer, session) = connect(), connect()
    leaver.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    leaver.close()
    turn_until(loop, lambda: "a bug in the worker" in caplog.text)
    stayer.sendall(b"move")
    turn_until(loop, lambda: session.events)
    assert session.events == [b"move"]
