import json

import pytest

from gamehall_bus.settings import Settings
from tests.deploy.stacks import docker, running_stack
from tests.halls import play_corral

pytestmark = pytest.mark.timeout(600)  # The first test builds the image.


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    with running_stack(tmp_path_factory.mktemp("stack"), {"corral.size": 17}) as stack:
        yield stack


def test_games_are_played_on_the_published_port_with_the_operators_settings(stack):
    assert "17 x 17" in play_corral(stack.port())


def test_only_client_ports_are_published(stack):
    published = {port for container in stack.containers() for port in container["HostConfig"]["PortBindings"] or ()}
    assert published == {f"{port}/tcp" for port in Settings().open_ports().values()}


def test_no_node_runs_as_root(stack):
    users = {docker("exec", container["Id"], "id", "--user", "--name").strip() for container in stack.containers()}
    assert users == {"gamehall"}


def test_referees_added_by_scaling_carry_the_load_profile_alone(stack):
    first = [referee["Id"] for referee in stack.containers("referee")]
    stack.up(referee=4)
    docker("stop", *first)
    assert len(stack.containers("referee")) == 2

    summary = json.loads(
        stack.compose("run", "--rm", "--no-deps", "-T", "load", "--bots=50", "--duration-s=2", "--json")
    )

    assert summary["games"] > 0
    assert not summary["errors"]


def test_a_node_that_loses_the_hall_is_unhealthy_until_it_is_back(stack):
    [matchmaker] = stack.containers("matchmaker")
    referee = stack.containers("referee")[0]

    docker("stop", matchmaker["Id"])
    stack.wait_for_health(referee, "unhealthy")
    docker("start", matchmaker["Id"])
    stack.wait_for_health(referee, "healthy")

    assert play_corral(stack.port())
