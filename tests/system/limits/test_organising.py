import pytest

from gamehall_matchmaker.players.presence import Account
from gamehall_proto.errors import HallError
from tests.support.lobby_clients import JsonClient
from tests.system.limits.sides import check_in_a_hall, limits
from tests.system.simulation.world import World

HASH = "0" * 64


def names(count):
    return [f"n{number}" for number in range(count)]


def create(world, **spec):
    return world.organise("tournament.create", spec={"game": "chess", **spec})["id"]


def roster(world, count):
    create(world, roster=names(count))


def field_size(world, count):
    create(world, size=count)


def latecomer(world, place):
    world.organise("tournament.admit", tournament=create(world, roster=names(place - 1)), name="late")


def games_per_pairing(world, count):
    create(world, size=2, games_per_pairing=count)


def games(world, rounds):
    """Each round has 5,000."""
    create(world, size=100, format="swiss", rounds=rounds, games_per_pairing=100)


def games_through_a_latecomer(world, place):
    """A league of 32 has 49,600."""
    tournament = create(world, roster=names(place - 1), games_per_pairing=100)
    world.organise("tournament.admit", tournament=tournament, name="late")


def title(world, length):
    create(world, size=2, title="é" * length)


def wait(world, seconds):
    create(world, size=2, absent_wait_s=seconds)


def unfinished_tournaments(world, count):
    for _ in range(count):
        create(world, size=2)


def muted_names(world, count):
    world.matchmaker.node.durable_state.set_muted(names(count - 1))
    world.organise("players.mute", name="last")


def register_beside(world, others, *newcomers):
    world.matchmaker.node.players.accounts |= {name: Account(name, HASH) for name in names(others)}
    return world.organise("players.register", hashes=dict.fromkeys(newcomers, HASH), reissue=False)["issued"]


def registered_names(world, count):
    assert register_beside(world, count - 1, "n0", "last") == ["n0", "last"]


@limits(
    (roster, 256, "roster: .*at most 256"),
    (field_size, 256, "size: .*256"),
    (latecomer, 256, "256"),
    (games_per_pairing, 100, "games_per_pairing: .*100"),
    (games, 10, "at most 50000"),
    (games_through_a_latecomer, 32, "at most 50000"),
    (title, 100, "title: .*100 characters"),
    (wait, 7 * 24 * 3600, "absent_wait_s: .*604800"),
    (unfinished_tournaments, 32, "32 unfinished"),
    (muted_names, 1000, "at most 1000 names"),
    (registered_names, 100_000, "at most 100000 names"),
)
def test_an_organiser_may_reach_a_limit_and_not_pass_it(attempt, limit, cause):
    check_in_a_hall(attempt, limit, cause)


def test_a_tournament_takes_1000_interventions_and_can_then_still_be_ended():
    world = World.hall()
    tournament = create(world, roster=names(2))
    world.organise("tournament.start", tournament=tournament)
    for action in ["pause", "resume"] * 500:
        world.organise(f"tournament.{action}", tournament=tournament)
    with pytest.raises(HallError, match="at most 1000 interventions"):
        world.organise("tournament.pause", tournament=tournament)
    assert world.organise("tournament.cancel", tournament=tournament)["status"] == "cancelled"


def test_a_page_has_50_tournaments():
    world = World.hall()
    for _ in range(51):
        world.organise("tournament.cancel", tournament=create(world, size=2))
    pages = [world.organise("tournaments", page=page) for page in (1, 2)]
    assert [(len(page["tournaments"]), page["more"]) for page in pages] == [(50, 2), (1, None)]


def test_a_response_too_long_to_be_left_unread_is_refused_and_the_connection_stays():
    world = World.hall(gateway={"max_unsent_bytes": 4096})
    small, large = create(world, roster=names(2)), create(world, roster=names(50))
    ann = JsonClient.login(world, "ann")
    refusal = ann.ask("tournament", tournament=large)
    assert refusal["error"] == "too_large" and "HTTP" in refusal["message"]
    ann.do("tournament", tournament=small)
