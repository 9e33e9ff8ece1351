"""The matchmaker's wiring is complete, and each request gets the access that its type states."""

import pytest
from pydantic_core import from_json

from gamehall_matchmaker.queries.dispatcher import LISTING_WORK, Route
from gamehall_proto.errors import HallError
from gamehall_proto.lobby_pb2 import Query
from gamehall_proto.queries.arenas import GetOwnReport, ReadArenaFile
from gamehall_proto.queries.matches import ReadMatchProgram
from tests.support.organiser import register
from tests.support.request_types import REQUEST_TYPES
from tests.system.simulation.world import ADMIN_TOKEN, RUNNER_TOKEN, World


class Gateway:
    """The matchmaker's end of a link, which keeps what is sent on it."""

    peer, muted = "a gateway", False

    def __init__(self):
        self.sent = []

    def send(self, message):
        self.sent.append(message)


def refusal_of(query):
    matchmaker, link = World.hall().matchmaker.node, Gateway()
    matchmaker.peers[link.peer] = link
    matchmaker.dispatcher.on_query(link, query)
    matchmaker.dispatcher.answer_some()
    [answer] = link.sent
    return answer.error, from_json(answer.body)


def test_every_type_of_request_has_a_handler_but_those_that_only_the_matchmaker_makes():
    routes = World.hall().matchmaker.node.dispatcher.routes
    assert {route.request for route in routes.values()} == set(REQUEST_TYPES) - {ReadArenaFile, ReadMatchProgram}


@pytest.mark.parametrize("topic", [each.topic for each in REQUEST_TYPES if each.access == "admin"])
def test_an_admin_request_without_the_token_is_refused_before_it_is_read(topic):
    assert refusal_of(Query(topic=topic, arguments=b'{"nonsense":1}')) == ("bad_token", "give the admin token")


@pytest.mark.parametrize("topic", [each.topic for each in REQUEST_TYPES if each.access == "runner"])
def test_so_is_a_runners_request(topic):
    assert refusal_of(Query(topic=topic, arguments=b'{"nonsense":1}')) == ("bad_token", "give a runner's token")


def test_an_owners_request_needs_the_token_of_its_name_or_the_admin_token():
    world = World.hall()
    register(world, "ann", "hers")
    register(world, "bob", "his")
    route = Route(GetOwnReport, lambda asker, _: asker.is_organiser, LISTING_WORK)
    world.matchmaker.node.dispatcher.routes[GetOwnReport.topic] = route
    assert [world.ask(token, "arena.own", arena=1, name="ANN") for token in ("hers", ADMIN_TOKEN)] == [False, True]
    for token, name in [("his", "ann"), ("", "ann"), (RUNNER_TOKEN, "ann"), ("", "unregistered")]:
        with pytest.raises(HallError, match=f"not the token of {name}"):
            world.ask(token, "arena.own", arena=1, name=name)


def test_a_request_that_does_not_fit_its_type_is_refused_with_the_cause():
    code, message = refusal_of(Query(topic="who", arguments=b'{"page":0}'))
    assert (code, message) == ("bad_request", "page: Input should be greater than or equal to 1")
