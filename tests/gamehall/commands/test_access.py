"""The operator's and the entrant's commands, against a real hall."""

import json
import os
import subprocess

import pytest

from gamehall_clients.organiser.tokens import read_tokens
from tests.support.halls import GAMEHALL, PATIENCE_S, gamehall, wait_until

OFF = ("corral", "text", "go", "battle")


@pytest.fixture(scope="module")
def hall(module_halls):
    return module_halls.serve({**{f"ports.{protocol}": "off" for protocol in OFF}})


def run(hall, *arguments, **options):
    return gamehall(*arguments, "--port", hall.port("web"), **{"cwd": hall.folder, **options})


def ask(lines, **request):
    lines.write(json.dumps(request) + "\n")
    lines.flush()
    return next(message for message in map(json.loads, lines) if "ok" in message)


@pytest.mark.parametrize("protocol", OFF)
def test_nothing_listens_on_a_port_that_is_off(hall, protocol):
    with pytest.raises(ConnectionRefusedError):
        hall.connect(protocol)


def test_the_other_ports_can_be_off_too(halls):
    hall = halls.serve({"referees": 0, "ports.chess": "off", "ports.json_lines": "off", "ports.web": "off"})
    hall.connect("corral").close()
    for protocol in ("chess", "json_lines", "web"):
        with pytest.raises(ConnectionRefusedError):
            hall.connect(protocol)


def test_an_entrant_and_the_admin_read_why_a_connection_closed(hall, tmp_path):
    (tmp_path / "roster.csv").write_text("name\nann\n")
    run(hall, "players", "import", tmp_path / "roster.csv", "--tokens", tmp_path / "tokens.csv")
    token = read_tokens(tmp_path / "tokens.csv")["ann"]["token"]
    with hall.connect("chess") as chess:
        chess.sendall(b"ann#mistyped\n")
        assert chess.makefile().read() == "-1\n"
    refused = run(hall, "connections", "--name", "ann", cwd=tmp_path)
    assert (refused.returncode, refused.stderr) == (1, "Error: ann is registered: give its token\n")
    own = run(hall, "connections", "--name", "ann", cwd=tmp_path, env={**os.environ, "HALL_TOKEN": token}).stdout
    assert "that is not the token of ann (bad_token)" in own and "mistyped" not in own
    assert run(hall, "connections", "--name", "ann").stdout == own


def test_another_halls_admin_token_does_not_hide_a_guests_connections(hall, tmp_path):
    (tmp_path / "gamehall-data").mkdir()
    (tmp_path / "gamehall-data" / "admin-token").write_text("that of another hall\n")
    done = run(hall, "connections", "--name", "guest", cwd=tmp_path)
    assert (done.stdout, done.stderr) == ("The hall remembers no such connection.\n", "")


def test_a_kicked_bot_stops_with_the_reason(hall):
    command = [*GAMEHALL, "bot", "--game=tictactoe", "--name=pest", "--wait", f"--port={hall.port('json_lines')}"]
    with (
        subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as bot,
        hall.connect("json_lines") as opponent,
        opponent.makefile("rw") as lines,
    ):
        try:
            ask(lines, do="hello", version=1)
            ask(lines, do="login", name="eve")
            wait_until(lambda: ask(lines, do="play", opponent="pest")["ok"], "the game")
            assert run(hall, "players", "kick", "pest", "--reason", "enough").stdout == "pest is kicked\n"
            assert "kicked by the operator: enough" in bot.communicate(timeout=PATIENCE_S)[1]
        finally:
            bot.kill()
    assert bot.returncode == 1


def test_mute_and_unmute_say_what_they_did(hall):
    assert run(hall, "players", "mute", "zed").stdout == "zed is muted, though nobody has that name just now\n"
    assert run(hall, "players", "unmute", "zed").stdout == "zed is no longer muted\n"
