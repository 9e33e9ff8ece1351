import socket
import subprocess
from contextlib import ExitStack

import pytest

from tests.support.halls import GAMEHALL, PATIENCE_S, gamehall


@pytest.fixture(scope="module")
def port(module_halls):
    return module_halls.serve().port("text")


@pytest.fixture
def start():
    """Starts a client, gives it some commands, and leaves its input open."""
    with ExitStack() as stack:

        def start(port, *options, script=""):
            command = [*GAMEHALL, "play", "127.0.0.1", str(port), *options]
            pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
            client = stack.enter_context(subprocess.Popen(command, encoding="utf-8", **pipes))
            stack.callback(client.kill)
            client.stdin.write(script)
            client.stdin.flush()
            return client

        yield start


def read_until(client, text):
    return next(line for line in client.stdout if text in line)


def finish(client):
    client.stdin.close()
    return client.stdout.read(), client.stderr.read(), client.wait(PATIENCE_S)


def test_two_scripts_take_turns_until_one_has_three_in_a_row(port, start):
    ann = start(port, "--auto", "--name", "ann", script="place 1\nplace 2\nplace 3\n")
    read_until(ann, "Waiting for an opponent")
    bob = start(port, "--auto", script="\ufeffLOGIN bob\r\n\r\nplace 5\r\nPlace 9\r\n")
    read_until(ann, "You lose")
    output = ""
    while "You win" not in output:
        output += next(bob.stdout)
    bob.stdin.write("exit\n")  # At the end of its input it would wait for its turn in the rematch.
    _, errors, status = finish(bob)
    assert "  X | X | X\n ---+---+---\n  4 | O | 6\n ---+---+---\n  7 | 8 | O\n" in output
    assert (errors, status) == ("", 0)


def test_a_piped_observer_stays_to_the_end_of_the_game(port, start):
    cat = start(port, "--name", "cat")
    read_until(cat, "Logged in")
    dan = start(port, "--name", "dan", script="play cat\n")
    game = read_until(dan, "against cat").split()[1].rstrip(":")
    eve = start(port, "--name", "eve", script=f"observe {game}\ncomment go dan\n")
    eve.stdin.close()
    read_until(eve, "Options: move_timeout_s=300.0")
    read_until(eve, "s left for this move.")
    read_until(eve, "eve: go dan")
    assert finish(dan)[2] == 0
    assert "dan left. Won by cat." in finish(eve)[0]


def test_refusals_go_to_stderr_and_the_script_goes_on(port):
    done = gamehall("play", "127.0.0.1", port, input="who\nfay#secret\nlogin fay\nplay nobody\nplace 1\nwho\nhelp\n")
    first, second, _, fourth = done.stderr.splitlines()
    assert (first, second) == ("Error: log in first", "Error: there is no command fay; try help")
    assert fourth == "Error: you are not in a game"
    assert "  fay\n" in done.stdout and "observe ID" in done.stdout
    assert done.returncode == 3


def test_no_hall_is_one_line(halls):
    done = gamehall("play", "127.0.0.1", halls.base_port(), input="")
    [line] = done.stderr.splitlines()
    assert "cannot connect to 127.0.0.1" in line
    assert done.returncode == 1


@pytest.mark.parametrize(
    ("sent", "shown", "error"),
    [
        (b"EVENT comment\r\nFrom: a\x07\r\nText: \x1b]0;b\xc2\x9b\rc\r\n\r\n", "a: ]0;bc\n", "was lost"),
        (b"EVENT state\r\nGame: 1\r\nBoard: a new game\r\nTurn: \r\n\r\n", "\na new game\n\n", "was lost"),
        (b"EVENT bye\r\nReason: closing time\r\n\r\n", "", "closing time"),
        (b"HTTP/1.1 400 Bad Request\r\n\r\n", "", "check the port"),
    ],
    ids=["control characters", "unknown game", "goodbye", "another protocol"],
)
def test_a_server_is_shown_as_plain_text_and_its_going_is_one_line_while_the_input_is_idle(start, sent, shown, error):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(PATIENCE_S)
        client = start(server.getsockname()[1])
        with server.accept()[0] as connection:
            connection.sendall(sent)
    assert client.wait(PATIENCE_S) == 1
    output, errors, _ = finish(client)
    [line] = errors.splitlines()
    assert output == shown
    assert error in line
