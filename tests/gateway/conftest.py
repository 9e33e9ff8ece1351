import pytest

from tests.support.lobby_clients import JsonClient, TextClient
from tests.system.simulation.world import World


@pytest.fixture(params=[1, 2], ids=["one gateway", "two gateways"])
def world(request):
    return World.hall(gateways=request.param)


@pytest.fixture
def text_game(world):
    """Ann, who is to move, Bob, and their game's number. Neither has anything unread."""
    ann, bob = TextClient.login(world, "ann"), TextClient.login(world, "bob", -1)
    ann.do("PLAY bob")
    ann.messages()
    return ann, bob, bob.events("start")[0]["Game"]


@pytest.fixture
def json_game(world):
    """Ann, who is to move, Bob, and Ann's start event. Neither has anything unread."""
    ann, bob = JsonClient.login(world, "ann"), JsonClient.login(world, "bob", -1)
    ann.do("play", opponent="bob")
    bob.messages()
    return ann, bob, ann.events("start")[0]
