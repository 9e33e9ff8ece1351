import shlex
import signal
import socket
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from gamehall_clients import ClientError
from gamehall_clients.sdk.api import Api
from tests.support.halls import GAMEHALL, gamehall, play_corral, wait_until


def only_line_of_refusal(*arguments, cwd):
    run = gamehall("serve", *arguments, cwd=cwd)
    assert run.returncode == 1
    [line] = (run.stdout + run.stderr).splitlines()
    return line


@pytest.fixture(scope="module")
def hall(module_halls):
    """A test that kills one of its processes waits until it is whole again."""
    return module_halls.serve()


def test_a_hall_is_a_process_for_each_role_and_says_where_to_connect(halls):
    hall = halls.serve({"referees": 3, "gateways": 2, "corral.size": 17})

    roles = {"matchmaker": 1, "referee": 3, "gateway": 1, "gateway-worker": 2}
    assert {role: len(hall.processes(role)) for role in roles} == roles
    assert f"127.0.0.1:{hall.port()}" in hall.log
    assert "17 x 17" in play_corral(hall.port())


@pytest.mark.parametrize("role", ["matchmaker", "referee", "gateway"])
def test_a_killed_process_is_replaced_and_play_goes_on(hall, role):
    [victim] = hall.processes(role)
    orphans = victim.children()

    victim.kill()

    hall.wait_for_log(f"{role} {victim.pid} was killed")
    wait_until(lambda: hall.processes(role) and not {victim, *orphans} & set(hall.processes()), "its replacement")
    wait_until(lambda: hall.processes("gateway-worker"), "the gateway to listen")
    assert play_corral(hall.port())


def test_every_process_that_hangs_is_replaced_and_play_goes_on(halls):
    hall = halls.serve({"bus.hang_s": 3})
    roles = ("matchmaker", "referee", "gateway-worker", "web-worker")
    wait_until(lambda: answers_on_the_web(hall), "the web worker to run")
    victims = [process for role in roles for process in hall.processes(role)]

    for victim in victims:
        victim.suspend()

    for victim in victims:
        hall.wait_for_log(f"{victim.pid} has hung for 3 s")
    assert play_corral(hall.port())
    wait_until(lambda: answers_on_the_web(hall), "a new web worker")
    assert not set(victims) & set(hall.processes())


def answers_on_the_web(hall):
    with suppress(ClientError):
        return Api("127.0.0.1", hall.port("web")).get("/api/status")


def test_a_process_that_keeps_dying_is_restarted_ever_more_slowly(halls):
    hall = halls.serve()
    for _ in range(4):
        [victim] = wait_until(lambda: hall.processes("referee"), "a referee")
        victim.kill()
        hall.wait_for_log(f"referee {victim.pid} was killed")
    assert "restarting it in 0.2 s" in hall.log
    assert "restarting it in 0.4 s" in hall.log


@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_every_process_cleanly(halls, signal_number):
    hall = halls.serve()
    hall.processes("referee")[0].suspend()

    assert hall.stop(signal_number) == 0

    assert hall.processes() == []
    assert "Traceback" not in hall.log
    assert "did not stop" not in hall.log


def test_only_client_ports_are_on_the_chosen_interface_and_a_killed_supervisor_leaves_nothing_behind(halls):
    hall = halls.serve({"host": "127.0.0.2"})
    connections = [connection for process in hall.processes() for connection in process.net_connections()]
    listening = {connection.laddr for connection in connections if connection.status == psutil.CONN_LISTEN}

    public = {port for host, port in listening if host != "127.0.0.1"}
    assert hall.port() in public
    assert public <= set(range(hall.base_port, hall.base_port + 9))

    hall.stop(signal.SIGKILL)
    wait_until(lambda: not hall.processes(), "its processes to end")


def test_a_port_in_use_is_one_line(halls, tmp_path):
    base_port = halls.base_port()
    with socket.create_server(("127.0.0.1", base_port + 1)):
        line = only_line_of_refusal("--base-port", base_port, cwd=tmp_path)
    assert f"port {base_port + 1}: Address already in use" in line


def test_a_host_that_is_no_name_is_one_line(tmp_path):
    assert "not a host name" in only_line_of_refusal("--host", "bücher..example", cwd=tmp_path)


@pytest.mark.parametrize("program", [GAMEHALL, [Path(sys.executable).with_name("gamehall")]], ids=["module", "script"])
def test_the_suggested_command_plays_though_gamehall_is_not_on_the_path(halls, monkeypatch, tmp_path, program):
    monkeypatch.setenv("PATH", str(tmp_path))
    hall = halls.serve(program=program)
    suggestion = hall.log.partition("two other terminals: ")[2].splitlines()[0]
    assert "I lose" in play_corral(hall.port(), clnt=shlex.split(suggestion))


def test_srvr_keeps_to_a_host_given_as_a_setting(halls):
    base_port = halls.base_port()
    hall = halls.start([*GAMEHALL, "srvr", "-p", base_port + 1, "--referees=0", "--set=host=127.0.0.2"], base_port)
    [gateway] = hall.processes("gateway")
    assert {each.laddr.ip for each in gateway.net_connections() if each.status == psutil.CONN_LISTEN} == {"127.0.0.2"}


def test_a_wrong_setting_is_one_line(tmp_path):
    assert "did you mean 'corral.size'" in only_line_of_refusal("--set", "corral.sise=9", cwd=tmp_path)


def test_a_database_that_is_refused_is_no_loss_of_results(halls, tmp_path):
    refused = gamehall("serve", f"--base-port={halls.base_port()}", "--set=record.url=nonsense", cwd=tmp_path)
    assert (refused.returncode, refused.stderr.splitlines()[-1]) == (1, "Error: the matchmaker could not start")
    assert "the database's URL must be" in refused.stderr
    assert "may be lost" not in refused.stderr


def test_two_halls_cannot_share_a_data_folder(hall, halls):
    assert "another hall is using" in only_line_of_refusal("--base-port", halls.base_port(), cwd=hall.folder)


def test_roles_started_by_hand_in_any_order_make_a_hall(halls, tmp_path):
    base_port = halls.base_port()
    settings = [f"--set=base_port={base_port}", f"--set=bus.matchmaker=127.0.0.1:{base_port + 8}"]
    nodes = [
        halls.start([*GAMEHALL, role, *settings, "--data-dir", tmp_path], base_port, wait=False)
        for role in ("gateway", "referee", "matchmaker")
    ]
    wait_until(lambda: nodes[0].processes("gateway-worker"), "the gateway to listen")
    assert play_corral(nodes[0].port())
