"""Two clients send a simulated hall whatever they like, while two bystanders play."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gamehall_proto.journal_pb2 import Ending
from tests.support.entrants import PLAY, switch
from tests.support.lobby_clients import JsonClient
from tests.system.fuzz.inputs import among, as_json, cuts, mostly, pieces, spoilt
from tests.system.fuzz.messages import MESSAGES, PROTOCOLS, kinds
from tests.system.simulation.audit import Audit
from tests.system.simulation.world import World

_GAMES = {"battle": {"width": 12, "height": 12, "start_after": 0}, "corral": {"size": 7, "knights": 2}}
_TIME_OF_DAY = re.compile(rb'"\d{4}-\d\d-\d\dT[^"]*"|\d{10}\.\d+')


def handshake(protocol, name, kind):
    """What leads into a game, if that is known."""
    hello = {"do": "hello", "version": 1, "observer": name == "eve"}
    return {
        "battle": b"connect - 0\n",
        "chess": name.encode() + b"\n",
        "corral": PLAY,
        "go": as_json(name),
        "json_lines": b"%b\n%b\n" % (as_json(hello), as_json({"do": "login", "name": name, "auto": kind})),
        "text": f"LOGIN {name} AUTO {kind}\n".encode(),
    }.get(protocol)


def visit(protocol, switched, kind, script, cut):
    """What the two clients are told. With no `kind`, they begin before any handshake."""
    world = World.hall(games=_GAMES, lobby={"resume_grace_s": 0.5})
    ann, bob = JsonClient.login(world, "ann"), JsonClient.login(world, "bob")
    game = ann.do("play", opponent="bob")["game"]
    clients = [switch(world, protocol, name) if switched else world.connect(protocol) for name in ("eve", "fay")]
    if kind and handshake(protocol, "eve", kind):
        for client, name in zip(clients, ("eve", "fay"), strict=True):
            client.send(handshake(protocol, name, kind))
        world.run(0.3)
        assert len(world.matchmaker.node.directory.games) == (1 if (protocol, kind) == ("text", "battle") else 2)

    for who, message, places, pause_s in script:
        for piece in pieces(message, places if cut else ()):
            clients[who].send(piece)
        world.run(pause_s)
    world.run(0.2)
    told = [(_TIME_OF_DAY.sub(b"", client.read()), client.closed) for client in clients]

    ann.do("move", action=5, position=1)
    bob.do("resign")
    for connection in (*clients, *clients[0].dialled.values(), *clients[1].dialled.values()):
        connection.disconnect()
    ann.do("exit"), bob.do("exit")
    world.run(3)
    ending = Ending.FromString(world.database.results[game].ending)
    assert (ending.winners, ending.reason) == ([0], "resigned")
    Audit(world).check_nothing_is_left()
    assert not clients[0].gateway.node.logins.sessions and not clients[0].gateway.node.timers.heartbeats
    return told


@pytest.mark.parametrize("protocol", PROTOCOLS)
@given(data=st.data(), switched=st.booleans(), kind=mostly(kinds, st.none()))
def test_no_client_harms_the_hall_and_how_its_bytes_are_cut_changes_nothing(protocol, data, switched, kind):
    message = mostly(MESSAGES[protocol], spoilt(MESSAGES[protocol]))
    script = data.draw(st.lists(st.tuples(among(0, 1), message, cuts, among(0.02, 0, 0.2)), min_size=3, max_size=10))
    assert visit(protocol, switched, kind, script, cut=True) == visit(protocol, switched, kind, script, cut=False)
