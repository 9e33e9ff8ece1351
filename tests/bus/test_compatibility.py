"""Nodes of different releases."""

import hashlib
import logging

import pytest

from gamehall_bus import node
from gamehall_bus.compatibility import BUS_VERSION, RELEASE
from gamehall_proto import bus_pb2, journal_pb2, lobby_pb2, status_pb2
from tests.support.lobby_clients import JsonClient
from tests.support.request_types import REQUEST_TYPES
from tests.system.simulation.world import World


def saying(monkeypatch, name, **fields):
    """The node whose name begins so has other fields in its hello."""

    def hello(**usual):
        return bus_pb2.Hello(**usual | (fields if usual["name"].startswith(name) else {}))

    hello.FromString = bus_pb2.Hello.FromString
    monkeypatch.setattr(node, "Hello", hello)


@pytest.mark.needs_source
def test_a_referee_of_another_release_with_the_same_bus_gets_games(monkeypatch):
    saying(monkeypatch, "referee", release="99.0")
    world = World.hall()
    ann, _ = JsonClient.login(world, "ann"), JsonClient.login(world, "bob")
    assert ann.do("play", opponent="bob")["game"]


@pytest.mark.needs_source
@pytest.mark.parametrize(
    ("fields", "it_runs"),
    [
        ({"release": "99.0", "bus_version": 99}, "release 99.0 with bus version 99"),
        ({"release": "", "bus_version": 0}, "an earlier release with bus version 1"),
    ],
)
@pytest.mark.parametrize("role", ["referee", "gateway"])
def test_a_node_with_another_bus_is_refused_in_one_line_and_harms_no_game(monkeypatch, caplog, role, fields, it_runs):
    world = World.hall()
    ann, _ = JsonClient.login(world, "ann"), JsonClient.login(world, "bob")
    ann.do("play", opponent="bob")
    saying(monkeypatch, role, **fields)
    members = set(world.matchmaker.node.nodes.members)
    with caplog.at_level(logging.WARNING):
        stranger = getattr(world, f"start_{role}")()
        world.run(30)
    assert caplog.messages == [
        f"refusing {stranger.name}: it runs {it_runs}, and this node runs release {RELEASE} with bus version"
        f" {BUS_VERSION}; give every node the same release"
    ]
    assert set(world.matchmaker.node.nodes.members) == members
    ann.do("move", action=5, position=1)


def test_whoever_changes_a_message_or_a_query_decides_about_the_bus_version():
    """Could a node of the last release misread the change? Then raise `BUS_VERSION`. Either way, renew the digest."""
    files = [module.DESCRIPTOR.serialized_pb for module in (bus_pb2, journal_pb2, lobby_pb2, status_pb2)]
    queries = sorted((each.topic, *sorted(each.model_fields)) for each in REQUEST_TYPES)
    assert (BUS_VERSION, hashlib.sha256(repr((files, queries)).encode()).hexdigest()[:12]) == (2, "ec341c5dc40b")
