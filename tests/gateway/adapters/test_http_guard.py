"""A web page cannot give commands by posting to a protocol's port."""

import pytest

from gamehall_proto.names import UNNAMED
from tests.support.entrants import PLAY, log_of, speak, switch
from tests.system.simulation.world import World

BODIES = {
    "battle": b"connect - 0\n",
    "chess": b"page\n",
    "corral": PLAY,
    "go": b'"page"',
    "json_lines": b'{"do":"hello","version":1}\n{"do":"login","name":"page"}\n',
    "text": b"LOGIN page\n",
}


def post(body, path=b"/"):
    return b"POST %b HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n%b" % (path, body)


@pytest.mark.parametrize("protocol", BODIES)
@pytest.mark.parametrize("path", [b"/", b"/" + b"x" * 70_000], ids=["short", "longer than a line"])
def test_an_http_request_is_refused_before_its_body_is_read(protocol, path):
    world, faults = World.hall(), []
    matchmaker = world.matchmaker.node
    matchmaker.tournament_manager.player_failed = lambda *fault: faults.append(fault)
    assert speak(world, protocol, post(BODIES[protocol], path)).closed
    assert not (matchmaker.players.present or matchmaker.offers.open or faults)


@pytest.mark.parametrize("cut", range(1, 8))
def test_it_is_refused_however_it_is_cut_and_is_told_why(cut):
    world, request = World.hall(), post(BODIES["text"])
    page = speak(world, "text", request[:cut])
    page.send(request[cut:])
    assert b"does not speak HTTP" in page.read() and page.closed
    assert [row["reason"] for row in log_of(world, UNNAMED)] == ["bad_request"]


def test_it_is_refused_through_a_relay():
    page = switch(World.hall(), "text", "eve")
    page.send(post(BODIES["text"]))
    assert b"200 OK" not in page.read() and page.closed


@pytest.mark.parametrize("name", ["P", "POST", "GETTY"])
def test_a_name_may_begin_like_a_method(name):
    world = World.hall()
    speak(world, "chess", name.encode()).send(b"\n")
    world.run(0.1)
    assert [row["name"] for row in log_of(world, name)] == [name]
