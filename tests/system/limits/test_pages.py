"""Lists that come in pages, or that keep only their latest rows."""

from datetime import UTC, datetime

import pytest

from gamehall_matchmaker.record.stored_game import StoredGame
from gamehall_proto.journal import EXTEND, HEADER
from tests.support.entrants import hall, log_of, login, speak
from tests.support.journals import result
from tests.support.lobby_clients import JsonClient
from tests.system.simulation.world import World


def test_a_page_has_100_players():
    world = World.hall()
    for number in range(100):
        JsonClient.login(world, f"n{number}")
    assert world.organise("players", page=1)["more"] is None
    JsonClient.login(world, "last")
    pages = [world.organise("players", page=page) for page in (1, 2)]
    assert [(len(page["players"]), page["more"]) for page in pages] == [(100, 2), (1, None)]


@pytest.mark.parametrize(("steps", "more"), [(1000, None), (1001, 1000)])
def test_a_page_of_a_replay_has_1000_steps(steps, more):
    game = result(1, "tictactoe", [])
    game.entries[1:1] = [HEADER.pack(EXTEND, 0, number, 0) for number in range(1, steps - 1)]
    page = StoredGame(game.SerializeToString(), datetime.now(UTC), rated=False).replay(0)
    assert (len(page["steps"]), page["more"]) == (1000, more)


@pytest.mark.parametrize(
    ("name", "kept", "visit"),
    [
        ("ann", 20, lambda world: login(world, "ann").do("exit")),
        ("#unnamed", 100, lambda world: speak(world, "go", b"?")),
    ],
    ids=["registered", "unnamed"],
)
def test_the_connection_log_drops_its_oldest_row_only_beyond_the_limit(name, kept, visit):
    world = hall()
    for _ in range(kept):
        visit(world)
    full = log_of(world, name)
    visit(world)
    assert (len(full), log_of(world, name)[1:]) == (kept, full[:-1])
