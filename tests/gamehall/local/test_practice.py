"""An entrant's evening: a practice hall, and a relay in front of it."""

import asyncio
import json
import os
import signal
import socket
import subprocess
from contextlib import contextmanager

import chess
import pytest

from gamehall.local.practice import practice_settings
from gamehall_clients import Turn, play
from gamehall_clients.players.seeded import seeded
from gamehall_clients.sdk.bots import ask
from gamehall_games.catalog import game_names, load_game
from gamehall_proto.corral import Dialect
from tests.support.halls import GAMEHALL, PATIENCE_S, gamehall, wait_until


@pytest.fixture(scope="module")
def hall(module_halls):
    base_port = module_halls.base_port()
    flags = ["--seed", 7, "--no-clock", "--option", "size=5", "--base-port", base_port]
    return module_halls.start([*GAMEHALL, "practice", "go", *flags], base_port)


def settings_for(game, *assignments, no_clock=False):
    choices = {"dialect": Dialect(), "seed": None, "base_port": 30000}
    with practice_settings(game, assignments=assignments, no_clock=no_clock, **choices) as settings:
        return settings


@contextmanager
def relay(hall, output, *flags):
    """Gives the port of a running `gamehall connect`."""
    command = [*GAMEHALL, "connect", *flags, "--port", str(hall.port("json_lines"))]
    with output.open("w") as file, subprocess.Popen(command, stdout=file, stderr=file) as process:
        try:
            wait_until(lambda: "\n" in output.read_text(), "the relay to listen")
            yield int(output.read_text().split()[3].rstrip(","))
        finally:
            process.terminate()


def test_a_seed_repeats_the_whole_game_and_no_clock_runs(hall):
    def game():
        turns = []

        def first_legal(turn):
            turns.append((turn.seat, turn.players[1], turn.time_ms, turn.view["moves"]))
            return turn.legal[0]

        play(first_legal, "go", port=hall.port("json_lines"))
        return turns

    first = game()
    assert len(first) > 5
    assert first[0] == (0, "go-random", None, "")
    assert game() == first


def test_a_bot_can_practise_in_the_second_seat(halls):
    base_port, seats = halls.base_port(), set()
    hall = halls.start([*GAMEHALL, "practice", "tictactoe", "--second", "--base-port", base_port], base_port)

    def first_legal(turn):
        seats.add(turn.seat)
        return turn.legal[0]

    play(first_legal, "tictactoe", port=hall.port("json_lines"))
    assert seats == {1}


def test_a_bot_can_practise_with_any_number_of_seats_that_the_game_allows(halls):
    base_port, game = halls.base_port(), "openspiel.kuhn_poker"
    hall = halls.start([*GAMEHALL, "practice", game, "--seats", 5, "--base-port", base_port], base_port)
    [result] = play(lambda turn: turn.legal[0], game, port=hall.port("json_lines"))
    assert len(result.places) == 5
    assert "go is a game for 2, not 3" in gamehall("practice", "go", "--seats", "3").stderr


def test_a_battle_has_no_second_seat_to_ask_for():
    assert "--second does not apply to battle" in gamehall("practice", "battle", "--second").stderr


def test_a_traced_player_learns_why_it_was_disconnected(hall, tmp_path):
    output = tmp_path / "trace"
    with (
        relay(hall, output, "go", "--name", "ann", "--trace") as port,
        socket.create_connection(("127.0.0.1", port), PATIENCE_S) as player,
        player.makefile("rb") as messages,
    ):
        for message in messages:
            player.sendall({"register": b'"ignored"', "make-a-move": b'"3-3"'}.get(json.loads(message)[0], b""))
        player.shutdown(socket.SHUT_WR)
        wait_until(lambda: "has ended" in output.read_text(), "the hall's account")
    conversation, _, account = output.read_text().partition("The hall's account")
    assert conversation.count('bot  > "3-3"') == 2
    assert "3-3 is occupied" in account


def test_a_wrong_token_is_one_line_at_the_start(hall):
    flags = ["--name", "ann", "--port", hall.port("json_lines")]
    done = gamehall("connect", "go", *flags, env={**os.environ, "HALL_TOKEN": "wrong"})
    assert (done.returncode, done.stdout, done.stderr) == (1, "", "Error: that is not the token of ann\n")


def test_ctrl_c_leaves_no_process(hall):
    assert hall.stop(signal.SIGINT) == 130
    assert hall.processes() == []
    assert "Traceback" not in hall.log


@pytest.mark.parametrize("game", game_names())
def test_no_clock_suits_every_game(game):
    options = load_game(game).options_type.model_validate(settings_for(game, no_clock=True).games[game])
    assert (options.move_timeout_s, options.clock_s) == (0, 0)


def test_practice_keeps_away_from_a_real_hall_that_the_environment_names(monkeypatch):
    monkeypatch.setenv("GAMEHALL_RECORD__URL", "postgresql://127.0.0.1/real")
    monkeypatch.setenv("GAMEHALL_HOST", "0.0.0.0")
    settings = settings_for("battle")
    assert (settings.record.url, settings.host) == ("", "127.0.0.1")
    assert list(settings.open_ports()) == ["web", "battle", "json_lines"]


def test_a_seeded_blue_answers_alike():
    turn = Turn(1, "chess", 1, ["ann", "blue"], {"fen": chess.STARTING_FEN}, {"moves": "e2e4"}, None, None, None)
    assert len({asyncio.run(ask(seeded("chess", "blue", 7), turn)) for _ in range(3)}) == 1
