"""A result that a player was told gets on record, in a whole hall on the fake clock."""

from itertools import permutations

import pytest

from gamehall_proto.journal_pb2 import Ending
from tests.support.lobby_clients import JsonClient
from tests.system.simulation.world import World

ROLES = ["matchmaker", "referee", "gateway"]


def play(world, names=("ann", "bob")):
    """Start a game. Returns the function that ends it, which returns the game and the winners that were told."""
    first, second = (JsonClient.login(world, name) for name in names)
    first.do("play", opponent=names[1])
    first.messages()

    def finish():
        first.do("resign")
        [end] = second.events("end")
        return {end["game"]: end["winners"]}

    return finish


def record(world):
    return {game: list(Ending.FromString(result.ending).winners) for game, result in world.database.results.items()}


def stop(world, role):
    [process] = world.with_role(role)
    process.stop()
    world.run(world.settings.bus.drain_s + 1)
    assert not process.alive


def start_what_is_missing(world):
    world.database.is_up = True
    for role in ROLES:
        if not world.with_role(role):
            getattr(world, f"start_{role}")()
    world.run(10)


@pytest.mark.parametrize("shares_spool", [True, False], ids=["one machine", "three machines"])
@pytest.mark.parametrize("order", list(permutations(ROLES)), ids=" ".join)
@pytest.mark.parametrize("absent", ["matchmaker", "database"])
def test_a_result_is_stored_after_clean_stops_in_any_order(absent, order, shares_spool):
    world = World.hall()
    world.shares_spool, finish = shares_spool, play(world)
    if absent == "matchmaker":
        stop(world, "matchmaker")
    world.database.is_up = False
    told = finish()
    for role in order:
        if role != absent:
            stop(world, role)
    assert not record(world)
    start_what_is_missing(world)
    assert record(world) == told
    assert not any(file for files in world.spools.values() for file in files)


@pytest.mark.parametrize("victim", ROLES)
def test_a_result_outlives_one_crash_and_then_clean_stops_while_the_matchmaker_hangs(victim):
    world = World.hall()
    finish = play(world)
    world.matchmaker.freeze()
    told = finish()
    world.with_role(victim)[0].kill()
    for role in {"referee", "gateway"} - {victim}:
        stop(world, role)
    if victim != "matchmaker":
        world.matchmaker.thaw()
    start_what_is_missing(world)
    assert record(world) == told


def test_results_go_to_disk_while_the_database_fails_and_the_other_nodes_then_forget_them():
    world = World.hall()
    world.database.is_up = False
    told = play(world)()
    world.run(5)
    assert len(world.database.spool) == 1
    assert not any(process.node.unstored.by_game for process in world.processes if process.role != "matchmaker")
    for process in list(world.processes):
        process.kill()
    start_what_is_missing(world)
    assert record(world) == told


def test_with_no_room_on_disk_a_full_backlog_stops_new_games_and_loses_no_result():
    world = World.hall(record={"max_backlog": 2})
    world.database.is_up, world.database.disk_is_full = False, True
    endings = [play(world, (f"ann{number}", f"bob{number}")) for number in range(3)]
    told = {game: winners for finish in endings for game, winners in finish().items()}
    seekers = [JsonClient.login(world, name, auto="tictactoe") for name in ("cat", "dan")]
    world.run(5)
    assert seekers[0].kinds() == ["wait"]
    world.database.is_up = True
    world.run(5)
    assert (record(world), len(told)) == (told, 3)
    assert seekers[0].kinds() == ["start", "state"]
