import re
import shlex
import subprocess

import pytest

from tests.support.halls import GAMEHALL, require_program, wait_until


class Terminal:
    """`gamehall play` in a tmux session."""

    def __init__(self, tmux, name):
        self._tmux, self._name = tmux, name

    @property
    def screen(self):
        return self._tmux("capture-pane", "-p", "-t", self._name).rstrip()

    def press(self, *keys):
        self._tmux("send-keys", "-t", self._name, *keys)

    def enter(self, line):
        self.press(line, "Enter")

    def sees(self, pattern):
        return wait_until(lambda: re.search(pattern, self.screen), f"{pattern!r} on {self._name}'s screen")


@pytest.fixture
def hall(halls):
    require_program("tmux")
    return halls.serve()


@pytest.fixture
def terminal(hall, tmp_path_factory, tmp_path):
    server = ["tmux", "-f", "/dev/null", "-S", tmp_path_factory.mktemp("tmux") / "s"]

    def tmux(*arguments):
        return subprocess.run([*server, *arguments], check=True, capture_output=True, text=True).stdout

    def open_terminal(name, *options):
        play = shlex.join([*GAMEHALL, "play", "127.0.0.1", str(hall.port("text")), *options])
        script = f"XDG_CONFIG_HOME={shlex.quote(str(tmp_path))} {play}; echo status $?; cat"
        tmux("new-session", "-d", "-s", name, "-x", "100", "-y", "100", "sh", "-c", script)
        return Terminal(tmux, name)

    yield open_terminal
    tmux("kill-server")


def test_two_people_play_while_a_third_watches_and_types(terminal, hall):
    ann, bob, eve = (terminal(name, "--name", name) for name in ("ann", "bob", "eve"))
    for person in ann, bob, eve:
        person.sees(r">$")
    ann.press("pla", "y b", "Tab")
    ann.sees("ann> play bob$")
    ann.press("Enter")
    game = bob.sees(r"Game (\d+): tictactoe against ann")[1]
    eve.press("obs", "Tab")
    eve.sees("eve> observe$")
    eve.press("Space", "Tab")
    eve.sees(f"eve> observe {game}$")
    eve.press("Enter")
    eve.sees(r"(?s)ann to move.*eve>$")
    eve.press("comment half")
    eve.sees("comment half$")

    ann.enter("place 5")
    eve.sees(r"(?s)4 \| X \| 6.*bob to move\.\neve> comment half$")
    eve.enter(" typed")
    eve.sees("eve: half typed")

    bob.enter("exit")
    bob.sees("Goodbye.\nstatus 0")
    ann.sees("bob left. You win")
    eve.sees("Won by ann")
    hall.stop()
    ann.sees(r"\nError: [^\n]*hall[^\n]*\nstatus 1")


def test_history_outlives_the_client_and_never_holds_a_token(terminal, tmp_path):
    first = terminal("first")
    first.sees(">$")
    first.enter("games")
    first.sees(r"(?s)log in first.*>$")
    first.enter("login ann#secret")
    first.sees(r"(?s)secret\nError.*>$")
    first.press("C-d")
    first.sees("status 0")
    assert (tmp_path / "gamehall" / "history").read_text() == "games\n"

    second = terminal("second")
    second.sees(">$")
    second.press("Up")
    second.sees("> games$")
