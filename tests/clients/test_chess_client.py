import subprocess

import chess
import pytest

from gamehall_clients.numeric.moves import read_move
from tests.support.halls import GAMEHALL, PATIENCE_S, gamehall


def client(port, *arguments):
    command = [*GAMEHALL, "chess", "127.0.0.1", str(port), "--name", *arguments]
    pipe = subprocess.PIPE
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT, text=True)


@pytest.mark.parametrize("text", ["g1f3", "G1-F3", "g1:f3", "g1 f3", "Nf3", "nf3", "NF3", "Nf3!"])
def test_move_is_read_however_it_is_written(text):
    assert read_move(chess.Board(), text).uci() == "g1f3"


@pytest.mark.parametrize(("text", "move"), [("a7a8", "a7a8q"), ("a8", "a7a8q"), ("a7a8N", "a7a8n"), ("o-o", "e1g1")])
def test_promotion_is_to_a_queen_unless_named_and_castling_is_the_kings_move(text, move):
    assert read_move(chess.Board("4k3/P7/8/8/8/8/8/4K2R w K - 0 1"), text).uci() == move


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("h4h5", "no piece on h4"),
        ("e8e7", "rook on e8 is not yours"),
        ("e2d3", "king would be in check"),
        ("b1b3", "knight on b1 cannot go to b3"),
        ("b1c3q", "only a pawn"),
        ("Nd2", "more than one piece"),
        ("Qh5", "no such move"),
        ("--", "write a move"),
    ],
)
def test_refused_move_comes_with_its_reason(text, reason):
    with pytest.raises(ValueError, match=reason):
        read_move(chess.Board("k3r3/8/8/8/8/8/4B3/1N2KN2 w - - 0 1"), text)


@pytest.mark.parametrize(
    ("script", "status", "last_words"),
    [
        ("0\n0\n1\n", 0, "You lose."),
        ("0\n0\n0\n", 0, "You win."),
        ("1\n0\n1\n", 0, "You win."),
        ("1\n0\ne2:e4\n1\n2\n", 0, "Draw"),
        ("-1\n", 1, "turned you away"),
        ("0\n", 1, "without a result"),
        ("0\n0\n-1\n", 1, "called the game off"),
        ("1\n0\ne2:e4\n", 1, "without a result"),
        ("Welcome\n", 1, "does not speak"),
    ],
)
def test_end_is_noticed_while_the_input_is_idle(scripted, script, status, last_words):
    with client(scripted(script.encode())[0], "ann") as ann:
        assert ann.wait(PATIENCE_S) == status
        assert last_words in ann.stdout.read().splitlines()[-1]


def test_player_asks_for_the_house_and_can_resign(scripted):
    port, heard = scripted(b"0\n0\n", hang_up=False)
    with client(port, "ann", "--vs", "blue", "--fen") as ann:
        output = ann.communicate("resign\n", PATIENCE_S)[0]
    assert heard() == b"ann vs blue\n"
    assert output.splitlines()[-2:] == [chess.STARTING_FEN, "You resign."]


@pytest.fixture(scope="module")
def port(module_halls):
    return module_halls.serve({"ports.web": "off"}).port("chess")


def test_two_pipes_play_a_game_to_mate(port):
    moves = {"You are White.\n": "\ufefff3\r\n\r\ng2g5\r\nG2-G4\r\n", "You are Black.\n": "e5\nQh4#"}
    with client(port, "ann") as ann, client(port, "bob") as bob:
        for player in (ann, bob):
            player.stdout.readline()
            player.stdin.write(moves[player.stdout.readline()])
            player.stdin.close()
        outputs = [player.stdout.read() for player in (ann, bob)]
    assert ann.returncode == bob.returncode == 0
    assert all("2... Qh4#" in output and "Black wins by checkmate" in output for output in outputs)
    assert "the pawn on g2 cannot go to g5" in "".join(outputs)


def test_computer_plays_until_its_opponent_resigns(port):
    with (
        client(port, "deep", "--ai", "--clock-s", "2", "--increment-s", "0", "--fen") as deep,
        client(port, "ann") as ann,
    ):
        ann.communicate("a3\na6\nresign\n", PATIENCE_S)
        lines = deep.communicate(timeout=PATIENCE_S)[0].splitlines()
    assert lines[-1].endswith("You win.")
    assert any(line.startswith("1... ") for line in lines)


def test_personality_without_the_computer_is_an_error():
    assert "needs --ai" in gamehall("chess", "--name", "ann", "--personality", "balanced").stderr
