import json
import signal
import sys
from contextlib import closing
from http.client import HTTPConnection

import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.support.halls import GAMEHALL, PATIENCE_S, gamehall, play_corral, wait_until


def get(hall, path):
    with closing(HTTPConnection("127.0.0.1", hall.port("web"), timeout=PATIENCE_S)) as connection:
        connection.request("GET", path)
        response = connection.getresponse()
        return response.status, response.read().decode()


def wait_for_health(hall, code, text):
    wait_until(lambda: get(hall, "/healthz") == (code, f"{text}\n"), text)


def metrics(hall):
    families = text_string_to_metric_families(get(hall, "/metrics")[1])
    return {(each.name, *each.labels.values()): each.value for family in families for each in family.samples}


@pytest.fixture(scope="module")
def hall(module_halls):
    hall = module_halls.serve({"log.format": "json", "log.level": "DEBUG"})
    wait_for_health(hall, 200, "ok")
    return hall


def test_every_counter_is_there_at_0_before_its_first_event(hall):
    counts = {key: value for key, value in metrics(hall).items() if key[0].endswith("_total")}
    kinds = [
        (f"gamehall_games_{what}_total", kind) for what in ("started", "ended", "void") for kind in ("go", "chess")
    ]
    assert [counts[key] for key in [*kinds, ("gamehall_evictions_total",)]] == [0] * 7


def test_a_game_shows_in_the_metrics_and_the_json_log(hall):
    play_corral(hall.port())
    wait_until(lambda: metrics(hall)["gamehall_moves_total",], "moves to be counted")
    wait_until(lambda: metrics(hall).get(("gamehall_games_ended_total", "corral")) == 1, "the game to be counted")
    events = [json.loads(line) for line in hall.log.splitlines() if line.startswith("{")]
    started, ended = (event["message"] for event in events if event.get("games") == [1])
    assert started.startswith("corral started at referee-")
    assert ended.startswith("ended")


def test_status_lists_every_node_as_a_table_or_as_json(hall):
    status = json.loads(gamehall("status", "--port", hall.port("web"), "--json").stdout)
    assert [node["role"] for node in status["nodes"]] == ["matchmaker", "gateway", "referee", "web"]
    assert status["hand_overs"] == 0
    table = gamehall("status", "--port", hall.port("web"))
    assert table.returncode == 0
    assert all(node["name"] in table.stdout for node in status["nodes"])


def test_status_says_when_there_is_no_hall_or_it_is_the_wrong_port(hall):
    for port, cause in {hall.base_port + 8: "cannot connect to", hall.port("corral"): "not the web port"}.items():
        run = gamehall("status", "--port", port)
        [line] = run.stderr.splitlines()
        assert (run.returncode, cause in line) == (1, True)


def test_a_client_that_speaks_no_http_is_told_so_and_leaves_no_traceback(hall):
    with hall.connect("web") as client:
        client.sendall(b"\x01\x02 hello\r\n\r\n")
        assert b" 400 " in client.recv(4096)
    assert "Traceback" not in hall.log


def test_health_names_a_silent_matchmaker_and_recovers(hall):
    [matchmaker] = hall.processes("matchmaker")
    matchmaker.suspend()
    try:
        code, cause = get(hall, "/healthz")
        assert (code, "the matchmaker" in cause) == (503, True)
        assert "the matchmaker" in gamehall("status", "--port", hall.port("web")).stderr
    finally:
        matchmaker.resume()
    wait_for_health(hall, 200, "ok")


def test_a_hall_whose_nodes_are_all_up_is_unhealthy_while_a_new_matchmaker_rebuilds(halls):
    hall = halls.serve({"bus.silence_s": 600})  # Rebuilding takes that long.
    wait_for_health(hall, 200, "ok")
    hall.processes("matchmaker")[0].kill()
    wait_until(lambda: hall.log.count(" joined") == 6, "the three nodes to join again")
    wait_for_health(hall, 503, "the matchmaker has just started, and is collecting the nodes' reports")


@pytest.mark.skipif(sys.platform != "linux", reason="needs more than one loopback address")
def test_the_web_port_can_have_an_interface_of_its_own(halls):
    hall = halls.serve({"referees": 0, "host": "127.0.0.2", "web_host": "127.0.0.1"})
    wait_for_health(hall, 503, "no referee is up")
    with pytest.raises(ConnectionRefusedError):
        hall.connect("corral")


def test_a_killed_web_worker_is_replaced(hall):
    [worker] = hall.processes("web-worker")
    worker.kill()
    hall.wait_for_log(f"process id {worker.pid} ended")
    wait_for_health(hall, 200, "ok")


def test_a_hall_without_referees_says_that_nobody_can_play(halls):
    hall = halls.serve({"referees": 0})
    assert f"web 127.0.0.1:{hall.port('web')}" in " ".join(hall.log.split())
    assert "nobody can play" in hall.log
    wait_for_health(hall, 503, "no referee is up")
    run = gamehall("status", "--port", hall.port("web"))
    assert (run.returncode, run.stderr) == (1, "Error: nobody can play: no referee is up\n")


def test_ctrl_c_is_quiet(halls):
    hall = halls.serve()
    wait_for_health(hall, 200, "ok")
    before = hall.log
    assert hall.stop(signal.SIGINT) == 0
    assert hall.log == before


def test_srvr_has_no_web_worker(halls):
    base_port = halls.base_port()
    hall = halls.start([*GAMEHALL, "srvr", "-p", base_port + 1, "--referees=0", "--host=127.0.0.1"], base_port)
    assert hall.processes("web-worker") == []
