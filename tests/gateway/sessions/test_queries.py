import pytest

from gamehall_gateway.sessions.queries import PATIENCE_S
from gamehall_proto.errors import HallError
from gamehall_proto.queries.hall import CheckAdminToken
from gamehall_proto.queries.players import ListAvailablePlayers
from tests.system.simulation.world import ADMIN_TOKEN, World


def ask(world, request, admin_token=None):
    """The list that will get the answer, or the error."""
    [gateway], replies = world.with_role("gateway"), []
    gateway.call(gateway.node.queries.ask_encoded, request, replies.append, replies.append, admin_token)
    return replies


@pytest.mark.parametrize(("admin_token", "is_refused"), [(ADMIN_TOKEN, False), ("a guess", True), (None, True)])
def test_an_admin_token_goes_with_the_request(admin_token, is_refused):
    world = World.hall()
    replies = ask(world, CheckAdminToken(), admin_token)
    world.run(1)
    assert [isinstance(reply, HallError) for reply in replies] == [is_refused]


def test_a_query_is_answered_once_by_a_matchmaker_that_has_restarted():
    world = World.hall()
    world.matchmaker.kill()
    replies = ask(world, ListAvailablePlayers())
    world.start_matchmaker()
    world.run(2 * PATIENCE_S)
    assert [type(reply) for reply in replies] == [bytes]


def test_a_query_fails_when_no_matchmaker_comes():
    world = World.hall()
    world.matchmaker.kill()
    replies = ask(world, ListAvailablePlayers())
    world.run(PATIENCE_S + 1)
    assert [reply.code for reply in replies] == ["unavailable"]
