"""The runner of a local match, with a real hall and real programs."""

import asyncio
import re
from contextlib import closing
from dataclasses import replace
from functools import partial

import psutil
import pytest

from gamehall_clients import ClientError
from gamehall_clients.match.local_player import LocalPlayer
from gamehall_clients.match.local_runner import LocalRunner
from gamehall_clients.match.packing import snapshot_of
from gamehall_clients.programs.folder import program_in
from gamehall_clients.programs.program import Program
from gamehall_clients.programs.sandbox import Limits, Sandbox
from gamehall_clients.runner.local.notices import LONG_WAIT_S, Notices
from gamehall_clients.runner.local.preflight import protocol_advice
from gamehall_clients.runner.seats.turns import Turns
from gamehall_clients.sdk.api import Api
from gamehall_clients.sdk.threads import in_thread
from gamehall_proto.match.progress import MatchProgress
from gamehall_proto.match.terms import SearchLimits, TimeControl
from tests.support.halls import PATIENCE_S, require_program, wait_until
from tests.support.stdio_programs import FIRST_LEGAL, python

FOOL = """#!/bin/sh
echo $$ >> "$0.pids"
while read -r line; do
  case "$line" in
    uci) echo "option name Threads type spin default 1 min 1 max 8"; echo uciok;;
    isready) echo readyok;;
    quit) exit;;
    position*) case "$line" in *g2g4) move=d8h4;; *e7e5) move=g2g4;; *f2f3) move=e7e5;; *) move=f2f3;; esac;;
    go*) eval "$1"; echo "bestmove $move";;
  esac
done
"""
"""Black mates in two. Its argument is run before each move."""
CLIENT = """
import json, os, socket
hall = socket.create_connection((os.environ["HALL_HOST"], os.environ["HALL_PORT"]))
say = lambda do, **more: hall.sendall(json.dumps({"do": do, **more}).encode() + b"\\n")
say("hello", version=1), say("login"), say("seek", game="tictactoe")
for line in map(json.loads, hall.makefile()):
    if line.get("your_turn"): say("move", action=line["legal"][0], position=line["position"])
"""
SHORT_OF_TIME = SearchLimits(time_control=TimeControl(base_s=0.1))


@pytest.fixture(scope="module")
def hall(module_halls):
    return module_halls.serve({"runners.local": "false"})


@pytest.fixture
def engine(tmp_path):
    def make(name, before_move=":", search=None, **options):
        (tmp_path / name).write_text(FOOL)
        (tmp_path / name).chmod(0o755)
        return LocalPlayer(
            Program(name, "uci", (f"./{name}", before_move), tmp_path), options, search or SearchLimits()
        )

    return make


def pids(tmp_path, name):
    return list(map(int, (tmp_path / f"{name}.pids").read_text().split()))


def admin(hall):
    return Api("127.0.0.1", hall.port("web"), (hall.folder / "gamehall-data/admin-token").read_text().strip())


async def play(hall, players, game="chess", games=2, concurrency=1, launcher=None, warn=print):
    """The meeting of the two, once the match is over."""
    api = admin(hall)
    terms = [{"limits": each.search.model_dump(), "digest": 64 * "0"} for each in players]
    terms = {"players": terms, "games": games, "is_local": True}
    spec = {"game": game, "roster": [each.program.name for each in players], "match": terms}
    number = api.post("/api/tournaments", {"spec": spec})["id"]
    post = lambda action, **body: api.post(f"/api/tournaments/{number}/{action}", body)  # noqa: E731
    progress = MatchProgress.model_validate(post("feed", openings=[{}] * (games // 2), concurrency=concurrency))
    post("start")
    token = (hall.folder / "gamehall-data/runner-token").read_text().strip()
    async with LocalRunner(players, concurrency, launcher, warn=warn) as runner, asyncio.timeout(PATIENCE_S):
        running = asyncio.create_task(
            runner.run((api.host, api.port), (api.host, hall.port("json_lines")), token, number)
        )
        while progress.status != "finished":
            if running.done():
                post("cancel", nonce=32 * "a")
                running.result()
            answer = await in_thread(partial(post, "feed", concurrency=concurrency, revision=progress.revision))
            progress = MatchProgress.model_validate(answer)
            assert progress.status != "paused", progress.waiting_for
        running.cancel()
        await asyncio.wait([running])
    return progress.tally.meetings[0]


def test_engine_has_one_process_for_each_game_at_once_and_none_is_left(loop, hall, engine, tmp_path):
    meeting = loop.run_until_complete(play(hall, [engine("new"), engine("old")], games=12, concurrency=2))
    assert meeting.pentanomial == (0, 0, 6, 0, 0) and meeting.forfeits == ({}, {})
    for name in ("new", "old"):
        assert len(pids(tmp_path, name)) <= 2 and not any(map(psutil.pid_exists, pids(tmp_path, name)))


def test_engine_that_crashes_loses_that_game_and_is_replaced(loop, hall, engine, tmp_path):
    players = [engine("new", "mkdir crashed 2>&- && exit 3"), engine("old")]
    told = []
    assert loop.run_until_complete(play(hall, players, games=4, warn=told.append)).forfeits == ({"crash": 1}, {})
    assert re.fullmatch(r"new forfeited game (\d+): .*exit status 3.* gamehall games log \1 --as new", *told)
    assert [len(pids(tmp_path, name)) for name in ("new", "old")] == [2, 1]


def test_bot_whose_move_is_refused_forfeits_with_the_halls_reason(loop, hall, tmp_path):
    new = Program("new", "stdio", ("sh", "-c", "while read -r turn; do echo 1; done"), tmp_path)
    players, told = [LocalPlayer(new), LocalPlayer(replace(new, name="old"))], []
    meeting = loop.run_until_complete(play(hall, players, "tictactoe", warn=told.append))
    assert meeting.forfeits == ({"illegal_move": 1}, {"illegal_move": 1})
    assert told and all("cell 1 is taken" in line for line in told)


def watched(player):
    return replace(player, snapshot=snapshot_of(player))


def test_engine_plays_on_with_changed_files_until_it_must_be_started_again(loop, hall, engine):
    edit = 'echo "#" >> "$0"'
    assert loop.run_until_complete(play(hall, [watched(engine("new", edit)), engine("old")], games=4)).pairs == 2
    with pytest.raises(ClientError, match="/new has changed"):
        loop.run_until_complete(play(hall, [watched(engine("new", f"{edit}; exit 3")), engine("old")]))


def test_bot_may_write_new_files_and_touch_its_own_but_not_change_them(loop, hall, tmp_path):
    def match(first_line):
        (tmp_path / "bot.py").write_text(f"{first_line}\n{FIRST_LEGAL}")
        bot = watched(LocalPlayer(Program("new", "stdio", ("python3", "-S", "bot.py"), tmp_path), is_folder=True))
        other = LocalPlayer(replace(bot.program, name="old"))
        return loop.run_until_complete(play(hall, [bot, other], "tictactoe"))

    assert match("import os; os.utime('bot.py'); open('cache', 'a').write('x')").pairs == 1
    (tmp_path / "cache").unlink()
    with pytest.raises(ClientError, match=r"bot\.py has changed"):
        match("import os; os.path.exists('cache') and open('bot.py', 'a').write('#'); open('cache', 'a')")


def test_long_wait_for_a_player_is_told_once():
    told = []
    notices = Notices(told.append, None)
    for waited_s in (1, LONG_WAIT_S, 2 * LONG_WAIT_S):
        notices.tell_wait("new", waited_s)
    assert len(told) == 1 and told[0].startswith("still waiting for new to move, after 30 s")


@pytest.mark.parametrize(("command", "advice"), [("gnugo", "--mode gtp"), ("./bot", "protocol=stdio")])
def test_engine_that_does_not_answer_in_its_protocol_gets_advice(tmp_path, command, advice):
    program = Program("new", "gtp", (command,), tmp_path)
    assert advice in protocol_advice(program, "did not answer in GTP within 30 s")
    assert not protocol_advice(program, "cannot be started")


def test_engine_that_never_answers_loses_on_time(loop, hall, engine):
    players = [engine("new", "read -r stop", SHORT_OF_TIME), engine("old")]
    assert loop.run_until_complete(play(hall, players)).forfeits == ({"timeout": 2}, {})


def test_game_is_played_again_if_a_clock_ran_out_while_the_runner_stood_still(loop, hall, engine, monkeypatch):
    def stand_still(_turns, _state):
        monkeypatch.undo()
        wait_until(lambda: not admin(hall).get("/api/live")["games"], "the flag to fall")

    monkeypatch.setattr(Turns, "follow", stand_still)
    players, warnings = [engine("new", search=SHORT_OF_TIME), engine("old")], []
    meeting = loop.run_until_complete(play(hall, players, warn=warnings.append))
    assert "is played again" in warnings[0] and meeting.pairs == 1


def test_folder_is_built_once_and_plays_a_client(loop, hall, tmp_path):
    (tmp_path / "bot.py").write_text(FIRST_LEGAL)
    (tmp_path / "bot.toml").write_text('run = "python3 -S bot.py"\nbuild = "echo built >> builds"')
    folder = LocalPlayer(program_in(tmp_path, "tictactoe", "new"), is_folder=True)
    client = LocalPlayer(Program("old", "json", tuple(python(CLIENT)), tmp_path))
    meeting = loop.run_until_complete(play(hall, [folder, client], "tictactoe", games=4))
    assert (meeting.wins, meeting.losses, meeting.forfeits) == (2, 2, ({}, {}))
    assert (tmp_path / "builds").read_text() == "built\n"


def test_command_in_the_sandbox_sees_only_the_files_that_it_names(loop, hall, engine, tmp_path_factory):
    require_program("bwrap")
    players = [engine("new", "[ -e old ] && exit 3"), engine("old")]
    with closing(Sandbox(Limits(), tmp_path_factory.mktemp("work"))) as sandbox:
        meeting = loop.run_until_complete(play(hall, players, launcher=sandbox))
    assert (meeting.wins, meeting.losses, meeting.forfeits) == (1, 1, ({}, {}))


def refusal(loop, *players, launcher=None):
    with pytest.raises(ClientError) as error:
        loop.run_until_complete(LocalRunner(players, 1, launcher).__aenter__())
    return str(error.value)


@pytest.mark.parametrize(
    ("protocol", "words", "build", "problem"),
    [
        ("uci", ["./missing"], [], "the engine of old cannot be started: No such file or directory"),
        ("stdio", ["./missing"], [], "the program of old cannot be started: ./missing: No such file"),
        ("json", ["./missing"], [], "the program of old cannot be started: ./missing: No such file"),
        ("gtp", ["sh", "-c", "echo no net >&2; exit 4"], [], "when it was addressed in GTP; it printed: no net"),
        ("stdio", ["sh", "-c", "echo no net >&2; exit 4"], [], "status 4 before its first turn; it printed: no net"),
        ("json", ["false"], [], "the program of old exited with status 1 before it connected"),
        (
            "stdio",
            ["cat"],
            ["sh", "-c", "echo error: x; false"],
            "its build exited with status 1; it printed: error: x",
        ),
    ],
)
def test_program_that_cannot_play_is_named_before_any_game(loop, engine, tmp_path, protocol, words, build, problem):
    wrong = LocalPlayer(Program("old", protocol, tuple(words), tmp_path, build=tuple(build)))
    children = psutil.Process().children()
    assert problem in refusal(loop, engine("new"), wrong)
    assert set(psutil.Process().children()) <= set(children)


def test_option_or_limit_that_a_player_cannot_take_is_named_before_any_game(loop, engine, tmp_path):
    assert "the engine of new has no option 'Hash'; it has: Threads" in refusal(loop, engine("new", Hash="1"), None)
    bot = engine("new", search=SearchLimits(depth=3))
    assert "new: stdio has no way" in refusal(loop, replace(bot, program=replace(bot.program, protocol="stdio")))
    sandbox = Sandbox(Limits(), tmp_path / "work")
    assert "in the sandbox a program has one core" in refusal(loop, engine("new", Threads="2"), launcher=sandbox)
