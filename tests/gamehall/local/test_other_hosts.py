"""Systems and networks that differ from a plain Linux machine with IPv4."""

import shutil
import socket
from contextlib import ExitStack

import pytest

from gamehall_bus.addresses import unmapped
from gamehall_gateway.process.ports import listen
from tests.support.halls import PATIENCE_S, ROOT, Client, posing_as_another_system, unavailable

MACOS = """
import resource, socket
plain_bind, plain_setrlimit = socket.socket.bind, resource.setrlimit

def bind(self, address):
    "SO_REUSEADDR does not let two sockets hold one address and port."
    plain_bind(self, address)
    self.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, False)

def setrlimit(which, limits):
    if which == resource.RLIMIT_DATA or limits[0] > 2000:
        raise ValueError("current limit exceeds maximum limit")
    plain_setrlimit(which, limits)

plain_setrlimit(resource.RLIMIT_NOFILE, (256, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
socket.socket.bind, resource.setrlimit = bind, setrlimit
"""


def test_a_hall_and_a_plug_in_start_under_the_rules_of_macos(halls, tmp_path):
    shutil.copy(ROOT / "examples/sealed-bids/sealed_bids.py", tmp_path)
    shutil.copy(ROOT / "examples/sealed-bids/sealed_bids.js", tmp_path)
    (info := tmp_path / "bids-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: bids\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[gamehall.games]\nbids = sealed_bids:SealedBids\n")

    hall = halls.serve(env=posing_as_another_system(tmp_path, MACOS))

    with ExitStack() as stack:
        players = [Client(stack, hall) for _ in "abc"]
        for player in players:
            player.tell("seek", game="bids")
        assert all(player.next("state") for player in players)


@pytest.mark.parametrize("ip", ["127.0.0.1", "::1"])
def test_a_port_on_every_ipv6_interface_takes_both_families(ip):
    if not socket.has_dualstack_ipv6():
        unavailable("IPv6")
    with listen("text", "::", 0) as listener, socket.create_connection((ip, listener.getsockname()[1]), PATIENCE_S):
        client, (address, *_) = listener.accept()
        client.close()
    assert unmapped(address) == ip


def test_a_quiet_client_is_probed_before_a_nat_forgets_it():
    idle = getattr(socket, "TCP_KEEPIDLE", None) or socket.TCP_KEEPALIVE
    with (
        listen("web", "127.0.0.1", 0) as listener,
        socket.create_connection(listener.getsockname(), PATIENCE_S),
        listener.accept()[0] as client,
    ):
        assert client.getsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE)
        assert client.getsockopt(socket.IPPROTO_TCP, idle) <= 120
