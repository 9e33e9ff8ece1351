"""What only real sockets can show."""

import re
import socket
from contextlib import ExitStack

import pytest

from tests.support.halls import wait_until


@pytest.fixture(scope="module")
def hall(module_halls):
    return module_halls.serve({"gateway.max_unsent_bytes": 4096})


def ask(client, line, until=b"200 OK"):
    client.sendall(line + b"\n")
    data = b""
    while until not in data or not data.endswith(b"\r\n\r\n"):
        data += (more := client.recv(65536))
        assert more, data
    return data


def test_requests_before_a_half_close_are_all_answered(hall):
    with hall.connect("text") as client, client.makefile("rb") as replies:
        client.sendall(b"LOGIN piped\nGAMES\nWHO")
        client.shutdown(socket.SHUT_WR)
        data = replies.read()
    assert data.count(b"200 OK") == 3
    assert b"Player: piped\r\n" in data


def test_a_spectator_who_does_not_read_is_dropped_and_the_game_goes_on(hall):
    def is_dropped():
        """The responses to HELP fill the kernel's buffers sooner than any game would."""
        try:
            deaf.sendall(b"HELP\n" * 500)
        except ConnectionError:
            return True

    with ExitStack() as stack:
        ann, bob, deaf = (stack.enter_context(hall.connect("text")) for _ in range(3))
        for client, name in [(ann, b"ann"), (bob, b"bob"), (deaf, b"deaf")]:
            ask(client, b"LOGIN " + name)
        ask(bob, b"WHO", b"Player: bob")
        game = re.search(rb"Game: (\d+)", ask(ann, b"PLAY bob", b"EVENT state"))[1]
        ask(deaf, b"OBSERVE " + game)
        wait_until(is_dropped, "the spectator to be dropped")
        assert b"Board: ....X...." in ask(ann, b"PLACE 5", b"EVENT state")
