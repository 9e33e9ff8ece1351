"""Faults in one stack with four referees and three gateway containers."""

import re
from contextlib import closing, suppress
from functools import partial

import pytest

from gamehall_clients import ClientError
from gamehall_clients.corral.player import ErrorReceived
from gamehall_clients.sdk.api import Api
from gamehall_proto.protocols import PROTOCOLS
from tests.support.halls import wait_until
from tests.system.deploy.stacks import docker, running_stack
from tests.system.failover.players import BOARD, Duel, Guest, unharmed_crowd

pytestmark = pytest.mark.timeout(900)  # The first test builds the image.

GATEWAYS = 3
UNHURRIED = {"corral.move_timeout_s": 600, "gateway.finish_s": 600}
"""A game stands still while containers start and stop, which takes long on a busy machine."""


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    with running_stack(tmp_path_factory.mktemp("stack"), BOARD | UNHURRIED, referee=4, gateway=GATEWAYS) as stack:
        yield stack


@pytest.fixture
def api(stack):
    return Api("127.0.0.1", stack.port("web"))


@pytest.fixture
def referee(stack):
    return stack.containers("referee")[0]


def status(api):
    """Empty if it was asked at a gateway that was just leaving."""
    with suppress(ClientError):
        return api.get("/api/status")
    return {}


def joinings(stack):
    return stack.compose("logs", "matchmaker").count(" joined")


def test_opponents_at_different_gateway_containers_play_on_when_every_referee_is_killed(stack):
    referees = [referee["Id"] for referee in stack.containers("referee")]
    networks = [each["NetworkSettings"]["Networks"][f"{stack.name}_default"] for each in stack.containers("gateway")]
    guest_at = partial(Guest, PROTOCOLS["corral"].default_port)
    with closing(guest_at(networks[0]["IPAddress"])) as one, closing(guest_at(networks[1]["IPAddress"])) as another:
        duel = Duel(one, another)
        assert duel.move()
        docker("kill", *referees)
        docker("start", referees[0])
        duel.finish()
    stack.up(referee=4, gateway=GATEWAYS)


def test_a_killed_referee_costs_no_game(stack, referee):
    with unharmed_crowd(stack.port(), bots=100):
        docker("kill", referee["Id"])
    stack.up(referee=4, gateway=GATEWAYS)


def test_a_paused_referee_costs_no_game_then_or_when_it_wakes(stack, referee):
    with unharmed_crowd(stack.port(), bots=100) as load:
        docker("pause", referee["Id"])
        load.resumed()
        joined = joinings(stack)
        docker("unpause", referee["Id"])
        wait_until(lambda: joinings(stack) > joined, "the referee to rejoin")


def test_a_referee_taken_off_the_network_costs_no_game_and_comes_back(stack, referee):
    [network] = referee["NetworkSettings"]["Networks"]
    with unharmed_crowd(stack.port(), bots=100) as load:
        docker("network", "disconnect", network, referee["Id"])
        load.resumed()
        joined = joinings(stack)
        docker("network", "connect", network, referee["Id"])
        wait_until(lambda: joinings(stack) > joined, "the referee to rejoin")


def test_scaling_from_four_referees_to_one_costs_no_game(stack):
    with unharmed_crowd(stack.port(), bots=100):
        assert len(stack.containers("referee")) == 4
        stack.up(referee=1, gateway=GATEWAYS)
        assert len(stack.containers("referee")) == 1


def test_gateways_are_replaced_behind_the_published_port_while_a_game_there_finishes(stack, api):
    old = [gateway["Id"] for gateway in stack.containers("gateway")]
    assert len(old) == GATEWAYS
    with closing(Guest(stack.port())) as one, closing(Guest(stack.port())) as another:
        duel = Duel(one, another)
        stack.up(referee=1, gateway=GATEWAYS + 1)
        docker("kill", "--signal=TERM", *old)
        wait_until(lambda: [node for node in status(api).get("nodes", ()) if node["stopping"]], "a stopping gateway")
        with closing(Guest(stack.port())) as third, closing(Guest(stack.port())) as fourth:
            Duel(third, fourth).finish()
        duel.finish()
        with pytest.raises(ErrorReceived, match="this gateway is stopping"):
            duel.other.hear()
    docker("wait", *old)


def test_nobody_is_blamed_when_the_published_ports_die(stack, api):
    [ports] = stack.containers("ports")
    with closing(Guest(stack.port())) as one, closing(Guest(stack.port())) as another:
        assert Duel(one, another).move()
        game = api.get("/api/live")["games"][0]["game"]
        docker("kill", ports["Id"])
    # Docker is restarting the gateway. If `up` scaled it away just then, the signal to stop could reach no process.
    docker("start", ports["Id"])
    wait_until(lambda: status(api).get("games") == 0, "the game to end")
    with closing(Guest(stack.port())) as one, closing(Guest(stack.port())) as another:
        Duel(one, another).finish()
    wait_until(lambda: api.get("/api/games")["games"][0]["game"] > game, "a later game to be stored")
    reasons = [each["reason"] for each in api.get("/api/games")["games"] if each["game"] == game]
    is_void = re.search(rf"void \(the hall lost .*\b{game}\b", stack.compose("logs", "matchmaker"))
    assert reasons == ([] if is_void else ["hall_fault"])


def test_results_that_players_were_told_are_on_record_after_a_stop_that_begins_with_the_matchmaker(stack, api):
    with closing(Guest(stack.port())) as one, closing(Guest(stack.port())) as another:
        duel = Duel(one, another)
        game = api.get("/api/live")["games"][0]["game"]
        stack.compose("stop", "matchmaker")
        duel.finish()
    stack.compose("down")
    assert not docker("ps", "--all", "--quiet", f"--filter=label=com.docker.compose.project={stack.name}")

    stack.up(referee=1)

    [stored] = wait_until(lambda: [each for each in api.get("/api/games")["games"] if each["game"] == game])
    assert len(stored["winners"]) == 1
