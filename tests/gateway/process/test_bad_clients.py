"""Clients that misbehave, against a real hall in which other games go on."""

import resource
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from random import Random
from threading import Event

import pytest

from gamehall_clients.load import Plan, run_load
from tests.support.halls import PATIENCE_S, unavailable, wait_until


@pytest.fixture(scope="module")
def hall(module_halls):
    return module_halls.serve({"corral_wire.play_timeout_s": 3, "corral.move_timeout_s": PATIENCE_S})


@pytest.fixture(autouse=True)
def bystanders(hall):
    """Bots that play throughout a test, and must notice nothing."""
    stop, counts = Event(), [0]
    plan = Plan(port=hall.port(), bots=20, think_ms=20, ramp_s=0, duration_s=600, stall_s=PATIENCE_S)
    with ThreadPoolExecutor() as pool:
        load = pool.submit(run_load, plan, lambda summary: counts.append(summary.moves), stop)
        try:
            wait_until(lambda: counts[-1], "the bystanders to play")
            yield
            before = counts[-1]
            wait_until(lambda: counts[-1] > before, "the bystanders to play on")
        finally:
            stop.set()
        assert load.result().errors == {}


def last_words(client):
    data = b"".join(iter(lambda: client.recv(4096), b""))
    assert data[:2] == bytes([0, len(data) - 2])
    return data[2:].decode()


def memory_bytes(hall):
    return sum(worker.memory_info().rss for worker in hall.processes("gateway-worker"))


def test_garbage_gets_an_error_that_the_close_does_not_destroy(hall):
    with hall.connect() as client:
        client.sendall(b"Good day\r\n" + Random(1).randbytes(100_000))
        assert last_words(client) == "unknown tag 71"


def test_half_a_message_times_out(hall):
    with hall.connect() as client:
        client.sendall(b"\x03\x05\x01")
        assert "no play message" in last_words(client)


def test_a_flood_from_a_client_that_never_reads_is_cut_off_and_not_kept(hall):
    before = memory_bytes(hall)
    with hall.connect() as client, pytest.raises(ConnectionError):
        for _ in range(1_000_000):
            client.sendall(b"\x03\x00" * 32768)
    assert memory_bytes(hall) - before < 20_000_000


def test_10000_silent_connections_each_get_an_error(hall):
    hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    if 0 <= hard < 11_000:
        unavailable("11,000 descriptors")
    resource.setrlimit(resource.RLIMIT_NOFILE, (11_000, hard))
    before = memory_bytes(hall)
    with ExitStack() as stack:
        clients = [stack.enter_context(hall.connect()) for _ in range(10_000)]
        assert {last_words(client) for client in clients} == {"time-out: no play message within 3 s"}
        assert memory_bytes(hall) - before < 50_000_000


def test_a_client_that_half_closes_is_let_go(hall):
    with hall.connect() as client:
        client.shutdown(socket.SHUT_WR)
        assert client.recv(1) == b""
