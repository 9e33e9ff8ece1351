"""Finding a hall by the address of its site. A stand-in for the site plays the proxies and the strangers."""

import json
import socket
import ssl
import subprocess
import threading
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, HTTPServer

import click
import pytest
import trustme
from click.testing import CliRunner

from gamehall.cli import main
from gamehall.options.api import takes_api
from gamehall.options.hall import host_option, port_option, suggested, takes_hall
from tests.support.halls import GAMEHALL, PATIENCE_S, gamehall

AUTHORITY = trustme.CA()


@click.command()
@click.option("--token", is_flag=True)
@takes_hall(host_option(), port_option("json_lines"))
def where(hall, token):
    host, port, tls = hall.address("json_lines", has_token=token)
    click.echo(f"{host} {port} {'tls' if tls else 'plain'}")


@click.command()
@takes_api(admin=True, required=False)
def token_for(api):
    click.echo(f"{api.host} {api.port} [{api.token}] {suggested('status')}")


def run(command, *words, **env):
    return CliRunner().invoke(command, list(map(str, words)), env=env, catch_exceptions=False)


@pytest.fixture
def ca(tmp_path):
    AUTHORITY.cert_pem.write_to_path(tmp_path / "ca")
    return tmp_path / "ca"


@pytest.fixture
def site():
    """Starts a site that describes a hall, and gives its URL."""
    with ExitStack() as stack:

        def start(scheme="http", *, status=200, tls=False, **ports):
            class Handler(BaseHTTPRequestHandler):
                def do_GET(self):
                    self.send_response_only(status)
                    self.end_headers()
                    self.wfile.write(json.dumps({"ports": {"web": server.server_port, **ports}, "tls": tls}).encode())

            server = stack.enter_context(HTTPServer(("127.0.0.1", 0), Handler))
            if scheme == "https":
                context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
                AUTHORITY.issue_cert("127.0.0.1").configure_cert(context)
                server.socket = context.wrap_socket(server.socket, server_side=True)
            threading.Thread(target=server.serve_forever, args=(0.01,)).start()
            stack.callback(server.shutdown)
            return f"{scheme}://127.0.0.1:{server.server_port}"

        yield start


def test_players_and_operators_find_a_real_hall_by_a_page_of_its_site(halls, monkeypatch):
    monkeypatch.setenv("HALL_URL", "ftp://the-hall-itself-ignores-this")
    hall = halls.serve({"house.max_games": 1})
    url = f"localhost:{hall.port('web')}/games?page=2"
    played = gamehall("bot", "--game=tictactoe", "--games=1", "--opponent=tictactoe-random", "--hall", url)
    assert played.returncode == 0, played.stderr
    assert gamehall("play", "--name=ann", "--hall", url, input="").returncode == 0
    assert "referee-" in run(main, "status", HALL_URL=url).stdout


def test_the_command_line_beats_the_environment(site):
    url = site(json_lines=9)
    assert run(where).output == "127.0.0.1 7406 plain\n"
    assert run(where, HALL_URL=url).output == "127.0.0.1 9 plain\n"
    assert run(where, "--port", 8, HALL_URL=url).output == "127.0.0.1 8 plain\n"
    assert run(where, "--hall", url, HALL_URL="not a URL").output == "127.0.0.1 9 plain\n"
    assert run(token_for, HALL_URL="localhost:8", HALL_HOST="gateway").output.startswith("localhost 8 ")


@pytest.mark.parametrize(
    "words",
    ["status --port 8", "bot --game go --host localhost", "clnt -p 8", "play localhost", "house --gateway here"],
)
def test_a_site_and_a_host_or_port_are_not_taken_together(words):
    result = run(main, *words.split(), "--hall", "localhost:8")
    assert (result.exit_code, "not both" in result.stderr) == (2, True)


def test_a_faulty_address_is_blamed_on_where_it_came_from():
    assert "HALL_URL: write a host" in run(where, HALL_URL="hall:web").stderr
    assert "--hall: write a host" in run(where, "--hall", "").stderr


def test_a_hall_with_a_certificate_is_dialled_with_tls(site, ca):
    url = site("https", tls=True, json_lines=9)
    assert run(where, "--token", "--hall", url, "--tls-ca", ca).output == "127.0.0.1 9 tls\n"


def test_behind_a_tls_proxy_a_guest_is_warned_of_the_plain_port(site, ca):
    result = run(where, "--hall", site("https", json_lines=9), "--tls-ca", ca)
    assert (result.stdout, "JSON port, 9, is not" in result.stderr) == ("127.0.0.1 9 plain\n", True)


@pytest.mark.parametrize(
    "words",
    [
        "bot --game go --token secret",
        "bot --game go --name ann#secret",
        "bot --game go --tls",
        "connect go --name ann --token secret",
        "play --name ann#secret",
        "chess --name ann#secret",
    ],
)
def test_behind_a_tls_proxy_no_token_goes_to_a_plain_port(site, ca, words):
    with socket.create_server(("127.0.0.1", 0)) as plain:
        url = site("https", **dict.fromkeys(("json_lines", "text", "chess"), plain.getsockname()[1]))
        result = run(main, *words.split(), "--hall", url, "--tls-ca", ca)
        assert (result.exit_code, "is encrypted, but" in result.stderr) == (1, True)
        plain.setblocking(False)
        with pytest.raises(BlockingIOError):
            plain.accept()


def test_a_forwarded_web_port_brings_a_warning_that_the_others_may_be_too(site):
    result = run(where, "--hall", site(web=7, json_lines=9))
    assert (result.stdout, "forwarded" in result.stderr) == ("127.0.0.1 9 plain\n", True)


@pytest.mark.parametrize(
    ("kind", "cause"),
    [
        ({}, "switched its Corral port off"),
        ({"corral": "any"}, "not the web port of a hall"),
        ({"status": 404}, "not the web port of a hall"),
        ({"status": 301}, "redirects"),
        ({"status": 502}, "502 Bad Gateway"),
        ({"scheme": "https"}, "certificate is not trusted"),
    ],
)
def test_a_site_that_leads_to_no_port_is_refused_with_the_cause(site, kind, cause):
    result = run(main, "clnt", "--hall", site(**kind))
    assert (result.exit_code, cause in result.stderr) == (1, True), result.stderr


def test_an_admin_token_that_was_merely_found_stays_on_this_machine(tmp_path):
    (tmp_path / "admin-token").write_text("found")
    folder = {"GAMEHALL_DATA_DIR": str(tmp_path)}
    assert "[found]" in run(token_for, HALL_URL="localhost", **folder).output
    assert "[]" in run(token_for, HALL_URL="hall.invalid", **folder).output
    assert "[found]" in run(token_for, "--data-dir", tmp_path, HALL_URL="hall.invalid").output
    assert "name its admin token" in run(main, "players", "list", HALL_URL="hall.invalid", **folder).stderr


def test_a_suggested_command_names_the_same_hall():
    assert run(token_for, "--hall", "LOCALHOST:8/games").output.endswith(" gamehall status --hall http://localhost:8\n")


def test_play_sends_no_typed_token_in_clear_to_a_hall_that_was_named_with_https(site, ca):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = site("https", text=listener.getsockname()[1])
        command = [*GAMEHALL, "play", "--hall", url, "--tls-ca", str(ca)]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as client:
            client.stdin.write("LOGIN ann#secret\nwho\n")
            client.stdin.close()
            listener.settimeout(PATIENCE_S)
            with listener.accept()[0] as connection, connection.makefile() as sent:
                assert sent.readline().strip() == "WHO"
            assert "to send a token in clear" in client.stderr.read()
