"""`gamehall runner` for a real hall, with programs in a real sandbox."""

import ctypes
import hashlib
import os
import signal
import socket
from contextlib import suppress

import psutil
import pytest

from gamehall_clients.sdk.api import Api
from gamehall_proto.arena.archive import pack
from gamehall_proto.arena.files import File
from tests.support.halls import GAMEHALL, PATIENCE_S, gamehall, require_program, wait_until
from tests.support.other_users import as_user, needs_root

_PIDFD_OPEN, _PIDFD_GETFD = 434, 438
NAMES = ("ann", "bob", "cy")
FIRST_LEGAL = r"""while read -r turn; do %s legal=${turn#*'"legal":['}; echo "${legal%%%%[],]*}"; done"""
LOGIN = 'send(do="hello", version=1); send(do="login")'
PASSING_ENGINE = r"""while read -r command _; do
  case $command in genmove) printf '= pass\n\n';; quit) exit;; *) printf '=\n\n';; esac
done"""
CLIENT = """
import json, os, socket
hall = socket.create_connection((os.environ["HALL_HOST"], int(os.environ["HALL_PORT"]))).makefile("rw")
def send(**request): print(json.dumps(request), file=hall, flush=True)
%s
for message in map(json.loads, hall):
    if message.get("your_turn"):
        %s
        send(do="move", position=message["position"], action=message["legal"][0])
"""
DODGER = """
import json, socket, sys, time
sender, receiver = socket.socketpair()
for turn in map(json.loads, sys.stdin):
    if "bob" in turn["players"]:
        for _ in range(2):
            socket.send_fds(sender, [b"x"], [0] * 200)
        time.sleep(2)
        raise SystemExit(1)
    print(turn["legal"][0], flush=True)
"""


def stdio(each_turn="", **bot_toml):
    return shell(FIRST_LEGAL % each_turn, **bot_toml)


def shell(script, **bot_toml):
    lines = (f"{key} = '{value}'\n" for key, value in {"run": "sh bot.sh", **bot_toml}.items())
    return {"bot.sh": script, "bot.toml": "".join(lines)}


def client(login=LOGIN, on_turn='print("my turn")'):
    return shell(CLIENT % (login, on_turn), run="python3 -S bot.sh", protocol="json")


class Arena:
    def __init__(self, api, game="tictactoe", **spec):
        self._api = api
        created = api.post("/api/arenas", {"spec": {"game": game, "games": 2, **spec}, "roster": NAMES})
        self._path = f"/api/arenas/{created['id']}"

    def get(self, what, **query):
        return self._api.get(f"{self._path}{what}", **query)

    def submit(self, name, files):
        archive = pack({path: File(text.encode()) for path, text in files.items()})
        self._api.upload(f"{self._path}/versions", archive.data, name=name)

    def verdict(self, name):
        """Of its latest version."""

        def decided():
            version = self.get("/own", name=name)["versions"][0]
            return version["status"] in ("accepted", "failed") and version

        return wait_until(decided, f"the trial of {name}")

    def settled_games(self, name):
        wait_until(lambda: self.get("")["is_settled"], "the ladder to settle")
        return wait_until(lambda: self.get("/games", name=name, purpose="ladder")["games"], "the games on record")

    def run(self, name, game):
        return self.get("/run", name=name, game=game)["run"]


class Runners:
    """One at a time. Programs can see `gates`, and wait until a file is there."""

    def __init__(self, halls, hall):
        self._halls, self._hall = halls, hall
        self.gates, self.work, self.token_file = hall.folder / "gates", hall.folder / "work", hall.folder / "token"
        self.gates.mkdir(0o755)
        self.start()

    def start(self):
        where = ["--hall", f"http://127.0.0.1:{self._hall.port('web')}", "--token-file", self.token_file]
        command = [*GAMEHALL, "runner", *where, "--work-dir", self.work, "--share", self.gates, "--cores", 2]
        self.current = self._halls.start(command, 0, wait=False)
        self.process = psutil.Process(self.current.supervisor.pid)

    def start_as_user(self, uid, folder):
        command = [*as_user(uid, folder), *GAMEHALL, "runner", "--port", self._hall.port("web"), "--work-dir", folder]
        return self._halls.start(command, 0, wait=False, env={"HALL_RUNNER_TOKEN": self.token_file.read_text()})

    def waiting_at(self, gate):
        return f"until [ -e {self.gates / gate} ]; do sleep 0.0123; done;"

    def break_connection_of_seat(self):
        """Behind the runner's back, through a copy of its socket."""
        [seat] = [each for each in self.process.net_connections() if each.raddr[1:] == (self._hall.port("json_lines"),)]
        syscall = ctypes.CDLL(None).syscall
        with os.fdopen(syscall(_PIDFD_OPEN, self.process.pid, 0)) as runner:
            copy = syscall(_PIDFD_GETFD, runner.fileno(), seat.fd, 0)
        with socket.socket(fileno=copy) as connection:
            connection.shutdown(socket.SHUT_RDWR)

    def program_at_gate(self):
        def find():
            for process in self.process.children(recursive=True):
                with suppress(psutil.Error):
                    if process.cmdline() == ["sleep", "0.0123"]:
                        return process.parent()
            return None

        return wait_until(find, "a program to wait at its gate")


@pytest.fixture(scope="module")
def hall(module_halls):
    require_program("bwrap")
    return module_halls.serve(
        {
            "house.max_games": 20,
            "runners.local": False,
            "runners.silence_s": 2,
            "data_dir": "data",
            "extra_games": '["openspiel.kuhn_poker"]',
        }
    )


@pytest.fixture(scope="module")
def api(hall):
    api = Api("127.0.0.1", hall.port("web"), (hall.folder / "data" / "admin-token").read_text().strip())
    api.post("/api/players", {"hashes": {name: hashlib.sha256(name.encode()).hexdigest() for name in NAMES}})
    return api


@pytest.fixture(scope="module")
def runners(module_halls, hall, api):
    runners = Runners(module_halls, hall)
    runners.current.wait_for_log("waiting for the token file")
    give_token(api, runners, "first")
    return runners


def give_token(api, runners, name):
    api.post("/api/runners", {"name": name, "hash": hashlib.sha256(f"token-{name}".encode()).hexdigest()})
    (new := runners.token_file.with_suffix(".new")).write_text(f"token-{name}")
    new.replace(runners.token_file)


def failures_in(games):
    return [seat["failure"] for game in games for seat in game["seats"] if seat["failure"]]


def test_client_plays_a_stdio_program_and_each_has_its_own_log(api, runners):
    arena = Arena(api)
    arena.submit("ann", client())
    arena.submit("bob", stdio("echo $PWD >&2;"))
    assert [arena.verdict(name)["status"] for name in ("ann", "bob")] == ["accepted"] * 2
    assert not failures_in(games := arena.settled_games("ann"))
    assert "my turn" in arena.run("ann", games[0]["game"])["log"]
    assert "/program" in arena.run("bob", games[0]["game"])["log"]


def test_engine_plays(api, runners):
    arena = Arena(api, "go", options={"size": 5})
    arena.submit("ann", shell(PASSING_ENGINE, protocol="gtp"))
    assert arena.verdict("ann")["status"] == "accepted"


def test_table_of_three_plays_on_two_cores(api, runners):
    arena = Arena(api, "openspiel.kuhn_poker", seats=3, games=3)
    for name in NAMES:
        arena.submit(name, stdio())
    assert {arena.verdict(name)["status"] for name in NAMES} == {"accepted"}
    assert not failures_in(games := arena.settled_games("cy"))
    assert any({seat["name"] for seat in game["seats"]} == set(NAMES) for game in games)


def test_programs_own_failures_count_and_its_log_stays_private(api, runners):
    arena = Arena(api, options={"move_timeout_s": 0.5})
    arena.submit("ann", stdio("echo my secret >&2; kill -9 $$;"))
    arena.submit("bob", stdio("sleep 60;"))
    arena.submit("cy", client("raise SystemExit(3)"))
    crashed, slept, absent = map(arena.verdict, NAMES)
    assert "crashed" in crashed["problem"] and "hung" in slept["problem"] and "status 3" in absent["problem"]
    assert "my secret" in arena.run("ann", crashed["trial_game"])["log"]
    assert "my secret" not in str([api.get(f"/api/games/{crashed['trial_game']}"), arena.get("/games", name="ann")])


def test_client_answers_for_hanging_up_and_for_making_the_hall_hang_up(api, runners):
    arena = Arena(api)
    arena.submit("ann", client(on_turn="break"))
    arena.submit("bob", client(LOGIN.replace("version=1", "version=1, heartbeat_s=1"), on_turn="continue"))
    left, dropped = map(arena.verdict, ("ann", "bob"))
    assert (left["status"], dropped["status"]) == ("failed", "failed")
    assert api.get(f"/api/games/{dropped['trial_game']}")["reason"] == "dropped"
    assert "broke on the way" not in runners.current.log


def test_game_of_a_client_whose_connection_breaks_is_played_again(api, runners):
    arena, gate = Arena(api), runners.gates / "broken"
    arena.submit("ann", client(on_turn=f"os.system('{runners.waiting_at(gate.name)}')"))
    runners.program_at_gate()
    runners.break_connection_of_seat()
    wait_until(lambda: "broke on the way" in runners.current.log or gate.touch(), "the game to be given back")
    assert arena.verdict("ann")["status"] == "accepted"


def test_nobody_is_blamed_for_a_runner_that_is_frozen_or_killed(api, runners):
    arena = Arena(api)
    arena.submit("ann", stdio(runners.waiting_at("move"), build=runners.waiting_at("build")))
    for gate in ("build", "move"):
        frozen = runners.program_at_gate()
        assert frozen.nice() >= 10 and runners.process.nice() >= 5
        runners.process.suspend()
        wait_until(lambda: not any(each["runners"] for each in api.get("/api/runners")["tokens"]), "no runner")
        runners.process.resume()
        wait_until(lambda frozen=frozen: not frozen.is_running(), "the job to be dropped")
        killed = runners.program_at_gate()
        runners.current.stop(signal.SIGKILL)
        wait_until(lambda killed=killed: not killed.is_running(), "the program to end with its runner")
        (runners.gates / gate).touch()
        runners.start()
    assert arena.verdict("ann")["status"] == "accepted"
    assert len(arena.get("/games", name="ann")["games"]) == len(list(runners.work.iterdir())) == 1


def test_game_in_which_the_runner_was_stopped_for_a_moment_is_played_again(api, runners):
    arena = Arena(api)
    arena.submit("ann", stdio(runners.waiting_at("moment")))
    runners.program_at_gate()
    runners.process.suspend()
    runners.process.resume()
    (runners.gates / "moment").touch()
    assert arena.verdict("ann")["status"] == "accepted"
    assert "giving back a game job" in runners.current.log


@needs_root
def test_program_that_crashes_in_a_shortage_of_its_own_making_escapes_no_loss(api, runners, tmp_path):
    runners.current.stop()
    shared = runners.start_as_user(10003, tmp_path)
    arena = Arena(api)
    arena.submit("ann", shell(DODGER, run="python3 -S bot.sh"))
    arena.submit("bob", stdio())
    wait_until(lambda: "No connected runner can run version 1 of ann" in arena.get("")["waiting_for"], "the refusal")
    assert "start a runner as root" in shared.log
    assert (arena.get("")["games"], arena.get("")["is_settled"]) == (0, False)
    for process in shared.processes("runner"):
        process.terminate()
    runners.start()
    assert failures_in(arena.settled_games("ann")) == ["crash"] * 2


def test_runner_gives_its_jobs_back_as_it_stops_and_ends_when_it_is_revoked(hall, api, runners):
    Arena(api).submit("ann", stdio(runners.waiting_at("never")))
    runners.program_at_gate()
    assert runners.current.stop() == 0
    assert "the runner is stopping" in hall.log and not list(runners.work.iterdir())
    runners.start()
    runners.program_at_gate()
    api.post("/api/runners/revoke", {"name": "first"})
    assert runners.current.supervisor.wait(PATIENCE_S) == 1
    assert "token has been revoked" in runners.current.log


def test_runner_without_a_sandbox_says_what_to_install(hall, tmp_path):
    done = gamehall(
        "runner",
        "--port",
        hall.port("web"),
        "--work-dir",
        tmp_path,
        env={"PATH": str(tmp_path), "HALL_RUNNER_TOKEN": "x"},
    )
    assert done.returncode == 1 and "apt install bubblewrap" in done.stderr and "--no-sandbox" not in done.stderr
