from contextlib import ExitStack, closing
from types import SimpleNamespace

import pytest

from gamehall_bus.link import Link
from gamehall_bus.sockets import MAX_FRAME_BYTES, ZmqNetwork
from tests.support.turning import on_loop, turn_until

ROUTE = b"route"
CURVE_ENVELOPE_BYTES = 33


@pytest.fixture
def undialled(loop):
    """A listener, a dialler and the listener's address. Each end notes the frames it hears, and `None` for a loss."""

    def end():
        network = stack.enter_context(closing(ZmqNetwork(b"the secret of this hall")))
        network.heard = heard = []
        network.receiver = SimpleNamespace(
            receive=lambda _route, frame: heard.append(frame), disconnected=lambda _route: heard.append(None)
        )
        return network

    with ExitStack() as stack:
        listener, dialler = end(), end()
        port = on_loop(loop, listener.listen, "127.0.0.1", 0)
        yield listener, dialler, f"127.0.0.1:{port}"


@pytest.fixture
def ends(loop, undialled):
    """The listener and the dialler, which may or may not have connected yet."""
    listener, dialler, address = undialled
    on_loop(loop, dialler.dial, ROUTE, address)
    return listener, dialler


@pytest.mark.parametrize(("size", "count"), [(1 << 20, 1), ((1 << 20) + 1, 2)])
def test_a_batch_of_more_than_1_mib_is_cut_into_frames_that_the_network_takes(loop, ends, size, count):
    (listener, dialler), body, receiver = ends, b"b" * size, Link(ROUTE, 0)
    assert [dialler.send(ROUTE, frame) for frame in Link(ROUTE, 0).frames(body)] == [True] * count
    turn_until(loop, lambda: len(listener.heard) == count)
    assert [receiver.accept(frame) for frame in listener.heard] == [b""] * (count - 1) + [body]


def test_a_frame_beyond_the_limit_is_not_heard_and_ends_the_connection(loop, ends):
    (listener, dialler), largest = ends, bytes(MAX_FRAME_BYTES - CURVE_ENVELOPE_BYTES)
    dialler.send(ROUTE, largest)
    turn_until(loop, lambda: listener.heard)
    dialler.send(ROUTE, largest + b"\0")
    turn_until(loop, lambda: dialler.heard)
    assert (listener.heard, dialler.heard) == ([largest], [None])


def test_2000_frames_wait_for_a_dial_and_none_is_lost_to_a_reader_that_holds_256(loop, undialled):
    (listener, dialler, address), frames = undialled, [b"%d" % number for number in range(2001)]

    def dial_and_send():
        """In one turn of the loop, so that the dial cannot get through first."""
        dialler.dial(ROUTE, address)
        return [dialler.send(ROUTE, frame) for frame in frames]

    assert on_loop(loop, dial_and_send) == [True] * 2000 + [False]
    turn_until(loop, lambda: len(listener.heard) == 2000)
    assert listener.heard == frames[:2000]


def test_2000_frames_wait_for_a_peer_that_is_away(loop, halls):
    with closing(ZmqNetwork(b"the secret of this hall")) as dialler:
        on_loop(loop, dialler.dial, ROUTE, f"127.0.0.1:{halls.base_port()}")
        turn_until(loop, lambda: dialler._dials[ROUTE].dealer)
        assert [on_loop(loop, dialler.send, ROUTE, b"frame") for _ in range(2001)] == [True] * 2000 + [False]
