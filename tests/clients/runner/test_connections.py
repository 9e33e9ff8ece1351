"""What becomes of a TCP client's forfeit, by who or what ended its connection. The hall is a bare socket."""

import asyncio
import ctypes
import socket
import struct
from contextlib import ExitStack

import pytest

from gamehall_clients.relay.end import End
from gamehall_clients.runner.fairness.connections import Connections

_SO_ATTACH_FILTER = 26


class Line:
    def __init__(self, loop, stack, connections):
        self._wait = loop.run_until_complete
        with socket.create_server(("127.0.0.1", 0)) as server:
            self.relay = End(*self._wait(asyncio.open_connection(*server.getsockname())))
            self.hall = stack.enter_context(server.accept()[0])
        stack.callback(self.relay.writer.close)
        connections.add(self.relay)

    def read_to_the_end(self, then=lambda: None):
        async def read():
            asyncio.get_running_loop().call_soon(then)
            while await self.relay.receive():
                pass

        self._wait(read())

    def reset(self):
        self.hall.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        self.hall.close()

    def drop_packets(self):
        return_zero = ctypes.create_string_buffer(struct.pack("HBBI", 6, 0, 0, 0))
        self.hall.setsockopt(socket.SOL_SOCKET, _SO_ATTACH_FILTER, struct.pack("HP", 1, ctypes.addressof(return_zero)))


@pytest.fixture
def connections():
    return Connections()


@pytest.fixture
def connect(loop, connections):
    with ExitStack() as stack:
        yield lambda: Line(loop, stack, connections)


@pytest.fixture
def excused(loop, connections):
    async def among(reasons):
        explained = await asyncio.gather(*map(connections.explain, reasons))
        return {reason for reason, is_explained in zip(reasons, explained, strict=True) if is_explained}

    return lambda: loop.run_until_complete(among(["disconnected", "timeout", "dropped", "protocol_error"]))


def test_reset_on_the_way_excuses_the_client_although_it_then_leaves(connect, excused):
    line = connect()
    line.read_to_the_end(then=line.reset)
    line.relay.close()
    assert excused() == {"disconnected", "timeout"}


def test_client_that_hangs_up_first_is_not_excused_by_the_reset_that_follows(connect, excused):
    line = connect()
    line.relay.half_close()
    line.read_to_the_end(then=line.reset)
    assert excused() == set()


def test_client_that_hangs_up_is_not_excused_by_another_of_its_connections(connect, excused):
    connect().relay.close()
    other = connect()
    other.read_to_the_end(then=other.reset)
    assert excused() == set()


def test_reset_from_which_a_client_has_recovered_excuses_no_loss_on_time(connect, excused):
    first = connect()
    first.read_to_the_end(then=first.reset)
    second = connect()
    second.read_to_the_end(then=second.hall.close)
    assert "timeout" not in excused()


def test_reset_that_a_client_brought_about_by_not_reading_excuses_no_loss_on_time(connect, connections, excused, loop):
    line = connect()
    line.reset()
    with pytest.raises(ConnectionResetError):
        loop.run_until_complete(line.relay.writer.wait_closed())
    connections.add(line.relay)  # A connection can be gone by the time that it is handed over.
    line.read_to_the_end()
    assert "timeout" not in excused()


def test_sound_connection_excuses_no_loss_on_time(connect, excused):
    connect()
    assert excused() == {"disconnected"}


@pytest.mark.parametrize("move", [b"", b"e2e4\n"])
def test_connection_that_swallows_packets_excuses_a_loss_on_time(connect, excused, loop, move):
    line = connect()
    line.drop_packets()
    loop.run_until_complete(line.relay.send(move))
    assert excused() == {"disconnected", "timeout", "dropped"}
