import socket
from random import Random

import pytest
from click.testing import CliRunner

from gamehall.cli import main
from gamehall_clients.corral.player import Lost, Player, Started, Turn, Won
from gamehall_clients.corral.strategies import play_randomly
from gamehall_proto.corral import Codec, Dialect

CODEC = Codec(Dialect())
# On a 3 x 3 board a knight on (0,0) has one move, into the barn.
DOOMED = CODEC.game(3) + CODEC.move(b"\0\0")
# On a 10 x 10 board a knight on (0,0) has one move, to (1,2).
OPENED = CODEC.game(10) + CODEC.move(b"\0\0")


def clnt(port, *arguments, env=None):
    return CliRunner().invoke(main, ["clnt", "-h", "127.0.0.1", "-p", str(port), *arguments], env=env)


def test_clnt_stays_on_after_a_win_and_exits_0_on_losing(scripted):
    port, _ = scripted(CODEC.game(5) + CODEC.win + DOOMED + CODEC.lose)
    result = clnt(port, "--strategy", "perfect")
    assert (result.exit_code, result.stderr) == (0, "")
    assert "I move to  (1,2)" in result.stdout
    assert result.stdout.endswith("Games won: 1.\n")


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        (b"\x63", "unknown tag 99"),
        (CODEC.game(31), "board size 31"),
        (CODEC.win, "unexpected win message before a game began"),
        (CODEC.move(b"\0\0"), "unexpected move message"),
        (CODEC.game(5) * 2, "unexpected game message"),
        (CODEC.game(5) + CODEC.play, "unexpected play message"),
        (CODEC.game(5) + CODEC.move(b""), "no knights"),
        (CODEC.game(5) + CODEC.move(b"\5\0"), "(5,0) is off the 5 x 5 board"),
        (CODEC.game(5) + CODEC.move(b"\1\3"), "(1,3) is in the barn"),
        (OPENED + CODEC.move(b"\1\2"), "no knight can reach (1,2)"),
        (OPENED + CODEC.move(b"\0\4\0\4"), "1 knights became 2"),
        (OPENED + CODEC.lose, "unexpected lose message"),
        (CODEC.game(10) + CODEC.move(b"\0\0\0\0") + CODEC.move(b"\0\4"), "no knight can reach the barn"),
    ],
)
def test_clnt_tells_a_faulty_server_and_its_user_the_cause(scripted, script, cause):
    port, heard = scripted(script)
    result = clnt(port)
    [line] = result.stderr.splitlines()
    assert result.exit_code == 1
    assert cause in line
    assert heard().endswith(CODEC.error(line.partition("protocol: ")[2]))


def test_clnt_reports_an_error_and_does_not_answer_it(scripted):
    port, heard = scripted(CODEC.error("the hall is full"))
    result = clnt(port)
    assert (result.exit_code, result.stderr) == (1, "Error: the server reports: the hall is full\n")
    assert heard() == CODEC.play


def test_clnt_fails_when_the_server_hangs_up_in_a_game(scripted):
    port, _ = scripted(CODEC.game(5) + b"\3\1")
    result = clnt(port)
    assert (result.exit_code, result.stderr) == (1, "Error: the server closed the connection without a result\n")


def test_clnt_says_when_nobody_listens():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        result = clnt(unused.getsockname()[1])
    assert result.exit_code == 1
    assert "cannot connect to 127.0.0.1" in result.stderr


def test_clnt_takes_its_dialect_from_options_and_then_from_variables(scripted):
    codec = Codec(Dialect(move_tag=7, play_tag=9, coordinate_width=2))
    port, heard = scripted(codec.game(3) + codec.move(b"\0\0"))
    variables = {"GAMEHALL_CORRAL_WIRE__COORDINATE_WIDTH": "2", "GAMEHALL_CORRAL_WIRE__MOVE_TAG": "8"}
    clnt(port, "--set", "move_tag=7", "--set", "corral_wire.play_tag=9", env=variables)
    assert heard() == b"\x09\7\1\0\1\0\2"


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("mov_tag=7", "mean move_tag?"),
        ("move_tag", "KEY=VALUE"),
        ("size_width=3", "1, 2 or 4"),
        ("win_tag=0", "both 0"),
    ],
)
def test_a_wrong_setting_is_one_line(setting, cause):
    result = clnt(1, "--set", setting)
    [line] = result.stderr.splitlines()
    assert result.exit_code == 1
    assert cause in line


def test_a_player_reads_a_byte_at_a_time_and_still_owes_its_move_after_an_early_win():
    player = Player(CODEC, play_randomly, Random(1))
    events = [event for byte in OPENED + CODEC.win + DOOMED for event in player.receive(bytes([byte]))]
    assert events == [Started(10), Turn((0,)), Won(early=True, owed=CODEC.move(b"\1\2")), Started(3), Turn((0,))]
    assert player.move() == CODEC.move(b"\1\2")
    assert list(player.receive(CODEC.lose)) == [Lost()]
