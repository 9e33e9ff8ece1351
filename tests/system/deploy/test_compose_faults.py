"""Faults in one stack with four referees and two gateway containers."""

from contextlib import closing

import pytest

from gamehall_clients.sdk.api import Api
from gamehall_proto.protocols import PROTOCOLS
from tests.support.halls import wait_until
from tests.system.deploy.stacks import docker, running_stack
from tests.system.failover.players import BOARD, Duel, Guest, unharmed_crowd

pytestmark = pytest.mark.timeout(900)  # The first test builds the image.

EXTRA = {"extra-gateway": 1}


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    with running_stack(tmp_path_factory.mktemp("stack"), BOARD, referee=4, **EXTRA) as stack:
        yield stack


@pytest.fixture(scope="module")
def ports(stack):
    """The Corral port of each gateway container."""
    published = stack.compose("port", "extra-gateway", PROTOCOLS["corral"].default_port)
    return stack.port(), int(published.rpartition(":")[2])


@pytest.fixture
def referee(stack):
    return stack.containers("referee")[0]


def joinings(stack):
    return stack.compose("logs", "matchmaker").count(" joined")


def test_opponents_at_different_gateway_containers_play_on_when_every_referee_is_killed(stack, ports):
    referees = [referee["Id"] for referee in stack.containers("referee")]
    with closing(Guest(ports[0])) as one, closing(Guest(ports[1])) as another:
        duel = Duel(one, another)
        assert duel.move()
        docker("kill", *referees)
        docker("start", referees[0])
        duel.finish()
    stack.up(referee=4, **EXTRA)


def test_a_killed_referee_costs_no_game(stack, ports, referee):
    with unharmed_crowd(*ports, bots=100):
        docker("kill", referee["Id"])
    stack.up(referee=4, **EXTRA)


def test_a_paused_referee_costs_no_game_then_or_when_it_wakes(stack, ports, referee):
    with unharmed_crowd(*ports, bots=100) as load:
        docker("pause", referee["Id"])
        load.resumed()
        joined = joinings(stack)
        docker("unpause", referee["Id"])
        wait_until(lambda: joinings(stack) > joined, "the referee to rejoin")


def test_a_referee_taken_off_the_network_costs_no_game_and_comes_back(stack, ports, referee):
    [network] = referee["NetworkSettings"]["Networks"]
    with unharmed_crowd(*ports, bots=100) as load:
        docker("network", "disconnect", network, referee["Id"])
        load.resumed()
        joined = joinings(stack)
        docker("network", "connect", network, referee["Id"])
        wait_until(lambda: joinings(stack) > joined, "the referee to rejoin")


def test_scaling_from_four_referees_to_one_costs_no_game(stack, ports):
    with unharmed_crowd(*ports, bots=100):
        assert len(stack.containers("referee")) == 4
        stack.up(referee=1, **EXTRA)
        assert len(stack.containers("referee")) == 1


def test_results_that_players_were_told_are_on_record_after_a_stop_that_begins_with_the_matchmaker(stack, ports):
    api = Api("127.0.0.1", stack.port("web"))
    with closing(Guest(ports[0])) as one, closing(Guest(ports[1])) as another:
        duel = Duel(one, another)
        game = api.get("/api/live")["games"][0]["game"]
        stack.compose("stop", "matchmaker")
        duel.finish()
    stack.compose("down")
    assert not docker("ps", "--all", "--quiet", f"--filter=label=com.docker.compose.project={stack.name}")

    stack.up(referee=1)

    [stored] = wait_until(lambda: [each for each in api.get("/api/games")["games"] if each["game"] == game])
    assert len(stored["winners"]) == 1
