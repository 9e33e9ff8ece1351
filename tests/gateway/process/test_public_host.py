"""Real halls with TLS, a metrics token and limits per address."""

import json
import socket
import ssl
from contextlib import ExitStack, closing
from http.client import HTTPConnection

import pytest
import trustme

from gamehall_clients.sdk.api import Api
from tests.support.halls import PATIENCE_S, gamehall, wait_until

METRICS_TOKEN = "a-token-for-prometheus"
HELLO = b'{"do":"hello","version":1}\n'
LIMIT = 3
AUTHORITY = trustme.CA()
TRUST = ssl.create_default_context(cadata=AUTHORITY.cert_pem.bytes().decode())


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tls")
    AUTHORITY.cert_pem.write_to_path(folder / "ca")
    AUTHORITY.issue_cert("localhost").private_key_and_cert_chain_pem.write_to_path(folder / "hall")
    (folder / "token").write_text(f"\ufeff{METRICS_TOKEN}\r\n")
    return folder


@pytest.fixture(scope="module")
def hall(module_halls, files):
    """Its house comes from 127.0.0.1, which is not the certificate's name, and needs more than the limit."""
    settings = {
        "house.max_games": 2,
        "tls.certificate_file": files / "hall",
        "tls.handshake_timeout_s": 3,
        "access.metrics_token_file": files / "token",
        "per_address.max_connections": LIMIT,
        "per_address.exempt": "[]",
    }
    hall = module_halls.serve(settings)
    yield hall
    assert "Traceback" not in hall.log
    assert METRICS_TOKEN not in hall.log


@pytest.fixture
def connect(hall):
    """Each test has an address of its own, so that none is refused for another's connections."""
    with ExitStack() as stack:

        def make(protocol, source, tls=False):
            try:
                client = socket.create_connection(("127.0.0.1", hall.port(protocol)), PATIENCE_S, (source, 0))
            except OSError:
                pytest.skip("needs more than one loopback address")
            return stack.enter_context(TRUST.wrap_socket(client, server_hostname="localhost") if tls else client)

        yield make


def read_to_end(client):
    with client.makefile("rb") as stream:
        return stream.read()


def get(client, path, headers=None):
    with closing(HTTPConnection("localhost")) as connection:
        connection.sock = client
        connection.request("GET", path, headers=headers or {})
        response = connection.getresponse()
        return response.status, response.read().decode()


def status(hall, files, *flags):
    where = "--host", "localhost", "--port", hall.port("web"), "--tls-ca", files / "ca"
    return gamehall("status", *where, *flags, cwd=files)


def test_a_bot_plays_the_house_over_tls(hall, files):
    where = "--host", "localhost", "--port", hall.port("json_lines"), "--tls-ca", files / "ca"
    run = gamehall("bot", "--game", "tictactoe", "--games", 1, "--opponent", "tictactoe-random", *where)
    assert run.returncode == 0, run.stderr
    assert f"{hall.port('json_lines')} (TLS)" in hall.log


def test_a_load_plays_over_tls(hall, files):
    where = "--host", "localhost", "--port", hall.port("json_lines"), "--tls-ca", files / "ca"
    run = gamehall("load", "--game", "tictactoe", "--bots", 2, "--ramp-s", 0, "--duration-s", 2, "--json", *where)
    assert json.loads(run.stdout)["errors"] == {}


def test_status_and_metrics_show_a_draining_hall(hall, files, connect):
    admin_token = (hall.folder / "gamehall-data" / "admin-token").read_text().strip()
    api = Api("localhost", hall.port("web"), admin_token, TRUST)
    api.post("/api/drain")
    try:
        run = status(hall, files, "--data-dir", hall.folder / "gamehall-data")
        _, text = get(connect("web", "127.0.0.2", tls=True), "/metrics", {"Authorization": f"Bearer {METRICS_TOKEN}"})
    finally:
        api.post("/api/drain", {"draining": False})
    assert "no new game starts" in run.stdout
    assert "gamehall_draining 1" in text


@pytest.mark.parametrize("header", ["", "Bearer ", "Bearer wrong", "Bearer é", f"Basic {METRICS_TOKEN}"])
def test_the_metrics_and_the_status_are_refused_without_a_token_but_health_is_not(connect, header):
    for path, code in {"/metrics": 401, "/api/status": 401, "/healthz": 200, "/api/health": 200}.items():
        client = connect("web", f"127.0.3.{len(path)}", tls=True)
        assert get(client, path, {"Authorization": header})[0] == code


def test_the_status_command_takes_the_metrics_token_and_asks_for_it(hall, files):
    assert "referee-" in status(hall, files, "--metrics-token-file", files / "token").stdout
    refused = status(hall, files)
    assert (refused.returncode, "--metrics-token-file" in refused.stderr) == (1, True)


@pytest.mark.parametrize(("command", "protocol"), [("status", "web"), ("bot --game tictactoe", "json_lines")])
def test_a_command_without_tls_is_told_to_use_it(hall, command, protocol):
    run = gamehall(*command.split(), "--port", hall.port(protocol))
    assert (run.returncode, "this port speaks TLS" in run.stderr) == (1, True)


def test_a_stalled_handshake_is_ended(connect):
    silent = connect("json_lines", "127.0.0.4")
    stalled = [connect(protocol, "127.0.0.4") for protocol in ("json_lines", "web")]
    for client in stalled:
        client.sendall(b"\x16\x03\x01")
    assert [read_to_end(client) for client in [*stalled, connect("web", "127.0.0.4")]] == [b""] * 3
    assert "speaks TLS" in json.loads(read_to_end(silent))["message"]


def test_long_input_crosses_tls_whole_and_a_half_closed_client_gets_its_answers(connect):
    client = connect("json_lines", "127.0.0.5", tls=True)
    client.sendall(HELLO + b'{"do":"ping",%s"id":7}' % (b" " * 50_000))
    socket.socket.shutdown(client, socket.SHUT_WR)
    assert json.loads(read_to_end(client).splitlines()[1]) == {"id": 7, "ok": True}


def test_an_http_request_is_refused_inside_tls(connect):
    client = connect("json_lines", "127.0.0.5", tls=True)
    client.sendall(b"POST / HTTP/1.1\r\n\r\n" + HELLO)
    assert "does not speak HTTP" in json.loads(read_to_end(client))["message"]


def test_a_connection_switches_protocol_inside_tls(connect):
    client = connect("json_lines", "127.0.0.6", tls=True)
    with client.makefile("rb") as answers:
        client.sendall(HELLO + b'{"do":"switch","protocol":"json_lines","name":"ann"}\n')
        assert [json.loads(answers.readline())["ok"] for _ in "ab"] == [True, True]
        client.sendall(b'{"do":"ping"}\n')
        assert "begin with" in json.loads(answers.readline())["message"]


def test_an_address_over_its_limit_is_refused_in_its_own_protocol_until_it_closes_a_connection(connect):
    held = [connect("json_lines", "127.0.0.7", tls=True) for _ in range(LIMIT)]
    assert f"{LIMIT} at once" in json.loads(read_to_end(connect("json_lines", "127.0.0.7", tls=True)))["message"]
    assert b"too many connections" in read_to_end(connect("text", "127.0.0.7"))
    held[0].close()

    def gets_in():
        with connect("json_lines", "127.0.0.7", tls=True) as client:
            client.sendall(HELLO)
            return b'"ok":true' in client.recv(4096)

    wait_until(gets_in)


def test_the_web_port_answers_429_over_the_limit_and_counts_no_failed_handshake(connect):
    for _ in range(LIMIT):
        with connect("web", "127.0.0.8") as failing:
            failing.sendall(b"\x16 is no handshake")
            read_to_end(failing)
    held = [connect("web", "127.0.0.8", tls=True) for _ in range(LIMIT)]
    status, text = get(connect("web", "127.0.0.8", tls=True), "/healthz")
    assert (status, f"{LIMIT} at once" in text) == (429, True)
    assert get(held[0], "/healthz")[0] == 200
    wait_until(lambda: get(connect("web", "127.0.0.8", tls=True), "/healthz")[0] == 200)
