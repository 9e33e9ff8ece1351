"""Tries a limit from both sides. The numbers are written as the docs give them, so the docs are held to the code."""

import pytest

from gamehall_proto.errors import HallError
from tests.support.lobby_clients import JsonClient
from tests.system.simulation.world import World


def limits(*rows):
    """Each row has a function that attempts something of a given size, the limit, and words of the error above it."""
    return pytest.mark.parametrize(("attempt", "limit", "cause"), rows, ids=[row[0].__name__ for row in rows])


def check_in_a_hall(attempt, limit, cause):
    """An attempt is refused by raising `HallError`. Either way a game beside it must go on, and be recorded."""
    with_bystanders(lambda world: attempt(world, limit))

    def above(world):
        with pytest.raises(HallError, match=cause):
            attempt(world, limit + 1)

    with_bystanders(above)


def with_bystanders(act):
    world = World.hall()
    first, second = JsonClient.login(world, "first"), JsonClient.login(world, "second")
    game = first.do("play", opponent="second")["game"]
    act(world)
    first.do("move", action=1, position=1)
    second.do("resign")
    assert first.events("end")[0]["result"] == "win"
    world.run(2)
    assert game in world.database.results
