"""`gamehall go-admin`, against players as fragile as a course's: one `recv` is one message."""

import json
import os
import shutil
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import psutil
import pytest

from gamehall.go_admin.config import read_config, read_flags
from tests.support.halls import GAMEHALL, PATIENCE_S, ROOT, gamehall, port_block, wait_until

PASSER = "def move(stone, boards):\n    print('thinking')\n    return 'pass'\n"


class Course:
    """A folder with a go.config."""

    def __init__(self, folder, port):
        self.folder, self.port = folder, port
        self.configure()
        (folder / "player.py").write_text(PASSER)

    def configure(self, ip="localhost"):
        (self.folder / "go.config").write_text(json.dumps({"IP": ip, "port": self.port, "default-player": "player.py"}))

    @contextmanager
    def administrator(self, flags, **variables):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        command = [*GAMEHALL, "go-admin", *flags.split()]
        with subprocess.Popen(command, cwd=self.folder, env={**os.environ, **variables}, **pipes) as process:
            try:
                yield process
            finally:
                process.terminate()

    def run(self, flags, *players, **variables):
        """The ranking's lines. Each player is a dictionary of arguments for `play`."""
        with ThreadPoolExecutor(16) as threads, self.administrator(flags, **variables) as process:
            playing = [threads.submit(self.play, **player) for player in players]
            ranking = self.ranking_of(process)
            self.games = [each.result() for each in playing]
        return ranking

    def ranking_of(self, process):
        ranking, self.log = process.communicate(timeout=2 * PATIENCE_S)
        print(self.log)
        assert process.returncode == 0
        assert "Traceback" not in self.log
        return ranking.splitlines()

    def connect(self):
        with suppress(ConnectionRefusedError):
            return socket.create_connection(("127.0.0.1", self.port), timeout=PATIENCE_S)

    def play(self, name, stones=0, replies=None):
        """Put so many stones on its own edge, then pass: the most stones win. Returns its colour in each game."""
        colours = []
        with wait_until(self.connect) as connection:
            while data := connection.recv(2048):
                kind, *arguments = json.loads(data)
                if kind == "receive-stones":
                    colours += arguments
                    points = [f"{x + 1}-{1 if arguments == ['B'] else 9}" for x in range(stones)]
                elif kind in (replies or {}):
                    if replies[kind] is None:
                        break
                    connection.sendall(replies[kind])
                elif kind == "make-a-move":
                    connection.sendall(json.dumps(points.pop() if points else "pass").encode())
                else:
                    connection.sendall(json.dumps(name if kind == "register" else "OK").encode())
        return colours


@pytest.fixture
def course(tmp_path):
    with port_block() as port:
        yield Course(tmp_path, port)


def player(name, stones=0, **replies):
    return {"name": name, "stones": stones, "replies": {key.replace("_", "-"): value for key, value in replies.items()}}


def test_a_league_and_then_a_cup_run_on_the_same_port_with_names_as_sent(course):
    players = player("no name", 3), player("no name", 2), player("zoë\n1. x", 1)
    assert course.run("--league 3", *players) == ["1. no name", "2. no name", "3. zoë 1. x", "4. default-1"]
    assert all(len(colours) == 3 and set(colours) == {"B", "W"} for colours in course.games)
    assert "thinking" in course.log

    ranking = course.run("--cup 3", *players)
    assert [line[0] for line in ranking] == ["1", "2", "3", "3"]
    assert ranking[0] == "1. no name"
    assert "3. default-1" in ranking


def test_cheaters_of_every_kind_share_the_last_rank(course):
    cheaters = [
        player("off-board", make_a_move=b'"10-10"'),
        player("shapeless", make_a_move=b"[1, 2]"),
        player("babbler", make_a_move=b"}{ no"),
        player("leaver", make_a_move=None),
        player("nameless", register=b"42 "),
        player("impostor#token"),
        player("probe", register=None),
    ]
    ranking = course.run("--league 8", player("honest", 1), *cheaters)
    assert ranking[0] == "1. honest"
    assert {line.split()[0] for line in ranking[-7:]} == {f"{len(ranking) - 6}."}
    assert [line.endswith(" (cheated)") for line in ranking] == [False] * (len(ranking) - 7) + [True] * 7
    assert course.log.count(" cheated: ") == 7


def test_a_cup_winner_who_cheats_after_the_final_is_replaced(course):
    ranking = course.run("--cup 2", player("rude", 2, end_game=b"7 "), player("honest", 1))
    assert ranking == ["1. default-1", "2. honest", "3. rude (cheated)"]


def test_a_silent_player_and_a_hanging_default_player_are_cheaters(course):
    (course.folder / "player.py").write_text("def move(stone, boards):\n    while True: pass\n")
    ranking = course.run("--league 1", player("ann"), GAMEHALL_GO__MOVE_TIMEOUT_S="3")
    assert ranking == ["1. ann", "2. default-1 (cheated)"]

    (course.folder / "player.py").write_text(PASSER)
    ranking = course.run("--cup 1", player("mute", make_a_move=b""), GAMEHALL_GO__MOVE_TIMEOUT_S="3")
    assert ranking == ["1. default-1", "2. mute (cheated)"]


@pytest.mark.parametrize(("body", "cause"), [("return 1 / 0", "ZeroDivisionError"), ("return '0-0'", "illegal move")])
def test_a_faulty_default_player_is_replaced_by_the_built_in_one(course, body, cause):
    (course.folder / "player.py").write_text(f"def move(stone, boards):\n    {body}\n")
    ranking = course.run("--league 3", *(player(name) for name in "abc"))
    assert [line for line in ranking if "cheated" in line] == ["5. default-1 (cheated)"]
    assert any(line.endswith(". default-2") for line in ranking)
    assert cause in course.log


def test_the_example_player_plays_a_whole_game_by_the_rules(course):
    shutil.copy(ROOT / "examples/go-tournament/default_player.py", course.folder / "player.py")
    assert sorted(line[3:] for line in course.run("--cup 0")) == ["default-1", "default-2"]


def test_players_beyond_the_number_asked_for_change_nothing(course):
    ranking = course.run("--league 1", *[player("same", 1)] * 4)
    assert ranking == ["1. same", "2. default-1"]


def test_only_the_go_port_is_on_the_given_address_and_a_stop_leaves_no_process(course):
    course.configure(ip="127.0.0.2")
    with course.administrator("--cup 1") as process:
        assert "0 of 1 players" in process.stderr.readline()
        children = psutil.Process(process.pid).children(recursive=True)
        listening = {each.laddr for child in children for each in child.net_connections() if each.status == "LISTEN"}
        assert {address for address in listening if address.ip != "127.0.0.1"} == {("127.0.0.2", course.port)}
    assert process.returncode
    wait_until(lambda: not any(child.is_running() and child.status() != "zombie" for child in children))


@pytest.mark.parametrize(
    ("flags", "file", "content", "cause"),
    [
        ("", "other", "", "exactly one of"),
        ("--league 2 --cup 2", "other", "", "exactly one of"),
        ("--cup 257", "other", "", "at most 256"),
        ("--cup 2", "go.config", None, "cannot read"),
        ("--cup 2", "go.config", "{", "not JSON"),
        ("--cup 2", "go.config", '{"IP": "localhost", "port": 0}', "port"),
        ("--cup 2", "player.py", None, "is not a file"),
        ("--cup 2", "player.py", "def move(:", "SyntaxError"),
        ("--cup 2", "player.py", "", "no function move"),
    ],
)
def test_a_wrong_flag_or_file_is_one_line_and_a_failure(course, flags, file, content, cause):
    path = course.folder / file
    path.unlink() if content is None else path.write_text(content)
    done = gamehall("go-admin", *flags.split(), cwd=course.folder)
    [line] = done.stderr.splitlines()
    assert (done.returncode, done.stdout) == (1, "")
    assert cause in line


@pytest.mark.parametrize("flags", ["--cup 3", "-cup 3", "\u2013cup 3", "\u2014cup 3", "--cup=3"])
def test_a_flag_may_start_with_any_dash(flags):
    spec = read_flags(flags.split())
    assert (spec.format, spec.size) == ("cup", 3)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_config_may_be_as_windows_saves_it(course, monkeypatch, encoding):
    monkeypatch.chdir(course.folder)
    path = course.folder / "go.config"
    path.write_text('{"ip": "localhost",\r\n"Port": "8080", "default_player": "player.py"}\r\n', encoding=encoding)
    config = read_config(path)
    assert (config.ip, config.port, config.default_player.name) == ("localhost", 8080, "player.py")
