import json
import socket
from contextlib import ExitStack
from pathlib import Path

import pytest

from gamehall_bus.config.settings import Settings
from gamehall_clients import ClientError
from gamehall_clients.sdk.api import Api
from tests.support.halls import PATIENCE_S, play_corral
from tests.system.deploy.stacks import docker, running_stack

pytestmark = pytest.mark.timeout(900)  # The first test builds the image.


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    with running_stack(tmp_path_factory.mktemp("stack"), {"corral.size": 17}) as stack:
        yield stack


def test_games_are_played_on_the_published_port_with_the_operators_settings(stack):
    assert "17 x 17" in play_corral(stack.port())


def test_the_site_gives_the_ports_as_they_are_published(stack):
    ports = Api("127.0.0.1", stack.port("web")).get("/api/hall")["ports"]
    assert ports == {protocol: stack.port(protocol) for protocol in Settings().open_ports()}


def test_only_client_ports_are_published(stack):
    published = {port for container in stack.containers() for port in container["HostConfig"]["PortBindings"] or ()}
    assert published == {f"{port}/tcp" for port in Settings().open_ports().values()}


def test_the_ports_are_on_loopback_and_the_hall_knows_that_and_says_how_to_open_them(stack):
    [ports] = stack.containers("ports")
    assert {each["HostIp"] for port in ports["HostConfig"]["PortBindings"].values() for each in port} == {"127.0.0.1"}
    assert "HALL_ADDRESS=0.0.0.0" in stack.compose("logs", "gateway")
    admin_token = stack.operate("admin-token", "show").strip()
    among_guests = {"spec": {"game": "tictactoe", "roster": ["di", "ed"]}}
    assert Api("127.0.0.1", stack.port("web"), admin_token).post("/api/tournaments", among_guests)["status"] == "open"


def test_the_web_port_can_be_published_apart_from_the_game_ports(stack):
    variables = {"HALL_ADDRESS": "0.0.0.0", "HALL_WEB_ADDRESS": "127.0.0.1"}
    services = json.loads(stack.compose("config", "--format=json", variables=variables))["services"]
    assert [port["host_ip"] for port in services["ports"]["ports"]] == ["127.0.0.1", *["0.0.0.0"] * 6]
    told = [services["gateway"]["environment"][f"GAMEHALL_PUBLISHED__{name}"] for name in ("HOST", "WEB_HOST")]
    assert told == list(variables.values())


def test_the_monitoring_profile_stays_on_loopback_and_mounts_files_that_exist(stack):
    config = stack.compose("--profile=monitoring", "config", "--format=json", variables={"HALL_ADDRESS": "0.0.0.0"})
    monitors = [json.loads(config)["services"][name] for name in ("prometheus", "grafana")]
    assert [port["host_ip"] for each in monitors for port in each["ports"]] == ["127.0.0.1"] * 2
    files = [Path(mount["source"]) for each in monitors for mount in each["volumes"] if mount["type"] == "bind"]
    assert [file.is_file() for file in files] == [True] * 5


def test_what_a_game_needs_is_replaced_after_the_ports_and_stopped_after_the_gateways(stack):
    services = json.loads(stack.compose("config", "--format=json"))["services"]

    def needs(name):
        return {each for direct in services[name].get("depends_on", ()) for each in (direct, *needs(direct))}

    for name in ("matchmaker", "referee", "house"):
        assert "ports" in needs(name) and name in needs("gateway")


def test_no_node_runs_as_root(stack):
    users = {docker("exec", container["Id"], "id", "--user", "--name").strip() for container in stack.containers()}
    assert users == {"gamehall"}


def test_the_image_has_the_compiled_build_and_no_compiler(stack):
    assert "(compiled, Python 3." in stack.operate("--version")
    assert not stack.compose("exec", "-T", "matchmaker", "sh", "-c", "command -v cc gcc || true")


def test_no_container_has_a_capability_or_is_unconfined(stack):
    for container in stack.containers():
        host = container["HostConfig"]
        assert (host["CapAdd"], host["SecurityOpt"]) == (None, ["no-new-privileges:true"])


def test_every_log_is_bounded(stack):
    logs = [container["HostConfig"]["LogConfig"]["Config"] for container in stack.containers()]
    assert logs
    assert all(log == {"max-size": "10m", "max-file": "3"} for log in logs)


def test_an_outside_game_in_the_image_is_played(stack):
    with ExitStack() as players:
        for name in ("ann", "bob", "cy"):
            player = players.enter_context(
                socket.create_connection(("127.0.0.1", stack.port("json_lines")), PATIENCE_S)
            )
            players.callback(player.sendall, b'{"do": "exit"}\n')  # Or the next test's drain would wait for it.
            requests = (
                {"do": "hello", "version": 1},
                {"do": "login", "name": name},
                {"do": "seek", "game": "sealed_bids"},
            )
            player.sendall("".join(f"{json.dumps(request)}\n" for request in requests).encode())
        assert any(json.loads(line).get("event") == "start" for line in players.enter_context(player.makefile()))


def test_a_hall_is_drained_backed_up_and_restored_to_new_volumes(stack, tmp_path):
    operate = stack.operate
    play_corral(stack.port())
    old, new = operate("admin-token", "show").strip(), operate("admin-token", "rotate").strip()
    assert "Drained" in operate("drain")
    api = Api("127.0.0.1", stack.port("web"), new)
    games = api.get("/api/games")["games"]
    with (tmp_path / "hall.backup").open("wb") as file:
        operate("backup", "-", stdout=file)

    stack.compose("down", "--volumes", "--timeout=0")
    with (tmp_path / "hall.backup").open("rb") as file:
        stack.compose("run", "--rm", "--no-deps", "-T", "matchmaker", "restore", "-", stdin=file)
    stack.up()

    assert api.get("/api/games")["games"] == games != []
    assert play_corral(stack.port())
    assert not api.post("/api/drain", {"draining": False})["draining"]
    with pytest.raises(ClientError, match="not the hall's admin token"):
        Api("127.0.0.1", stack.port("web"), old).post("/api/drain")


def test_referees_added_by_scaling_carry_the_load_profile_alone(stack):
    first = [referee["Id"] for referee in stack.containers("referee")]
    stack.up(referee=4)
    docker("stop", *first)
    added = {referee["Id"] for referee in stack.containers("referee")}

    flags = "--bots=50", "--ramp-s=0", "--duration-s=4", "--json"
    summary = json.loads(stack.compose("run", "--rm", "-T", "load", *flags))

    assert summary["games"] > 0
    assert not summary["errors"]
    assert {referee["Id"] for referee in stack.containers("referee")} == added
    assert len(added) == 2


def test_a_node_that_loses_the_hall_is_unhealthy_until_it_is_back(stack):
    [matchmaker] = stack.containers("matchmaker")
    referee = stack.containers("referee")[0]

    docker("stop", matchmaker["Id"])
    stack.wait_for_health(referee, "unhealthy")
    docker("start", matchmaker["Id"])
    stack.wait_for_health(referee, "healthy")

    assert play_corral(stack.port())
