"""Programs of the `stdio` protocol in a real hall."""

import asyncio
import json
from dataclasses import fields

import pytest

from gamehall_clients import Client, Turn
from gamehall_clients.sdk.api import Api
from tests.support.halls import wait_until
from tests.support.stdio_programs import FIRST_LEGAL, Watched, python, shell

_SHORT = {"battle": {"time_limit_s": 600, "width": 12, "height": 12}, "go": {"size": 5}}


@pytest.fixture(scope="module")
def hall(module_halls):
    return module_halls.serve({"house.max_games": 4})


def play(hall, words, game="tictactoe", games=1, **options):
    """Each game's result and report."""

    async def run():
        results = []
        async with Watched(words) as bridge:
            terms = {"opponent": f"{game}-random", "options": _SHORT.get(game, {}) | options, "on_end": results.append}
            await Client(bridge.bot, game, port=hall.port("json_lines"), **terms).run(games)
        return list(zip(results, bridge.reports, strict=True))

    return asyncio.run(run())


def answering(text):
    return "sh", "-c", 'while read -r line; do printf "%s\\n" "$0"; done', text


@pytest.mark.parametrize("game", ["tictactoe", "go", "chess"])
def test_one_line_of_python_is_a_whole_bot(hall, game):
    options = {"fen": "7k/8/8/8/8/8/8/KR6 w - - 90 1"} if game == "chess" else {}
    [(result, report)] = play(hall, python(FIRST_LEGAL), game, **options)
    assert result.reason not in ("protocol_error", "timeout")
    assert (report.name, report.fault, report.broken_limit) == (result.table.players[0], "", "")
    assert report.peak_memory_bytes > 1 << 20


def test_each_game_has_a_process_and_a_log_that_is_marked_by_turn(hall):
    source = """import json, os, sys
print("process", os.getpid(), file=sys.stderr)
for line in sys.stdin:
    print(line, end="", file=sys.stderr, flush=True)
    print("\\r\\n ", json.loads(line)["legal"][0], "\\r\\n", flush=True)
print("goodbye", file=sys.stderr)"""
    logs = [
        [line.split("] ")[-1] for line in report.log.splitlines()] for _, report in play(hall, python(source), games=2)
    ]
    for log in logs:
        assert (log[0], log[3], log[5]) == ("start-up", "turn 1", "turn 2")
        assert log[2].endswith("against tictactoe-random")
        assert [*json.loads(log[4]), "increments_ms", "moves_to_go"] == [field.name for field in fields(Turn)]
        assert log[-2:] == ["after its input closed", "goodbye"]
    assert logs[0][1] != logs[1][1]


@pytest.mark.parametrize(
    ("game", "words", "message"),
    [
        ("tictactoe", shell("echo hello; read line"), "printed `hello` on standard output before its first turn"),
        ("tictactoe", answering("thinking hard\n1"), "printed `thinking hard` on standard output instead of an answer"),
        ("tictactoe", answering("1\ndone"), "printed `done` on standard output after its answer `1`"),
        ("tictactoe", answering('"3"'), 'answered the string `"3"` where `3` is due'),
        ("tictactoe", answering("1"), "played the illegal action `1`: cell 1 is taken"),
        ("tictactoe", answering("[" * 99 + "]" * 99), "instead of an answer"),
        ("tictactoe", answering("\x01" * 9000), "instead of an answer"),
        ("tictactoe", answering("1e999"), "instead of an answer"),
        ("tictactoe", answering('"\\ud800"'), "instead of an answer"),
        ("tictactoe", shell("read line; head -c 70000 /dev/zero; read line"), "a line of more than 65,536 bytes"),
        ("tictactoe", shell("read line; echo 1"), "exited with status 0 before it answered turn 2: keep reading"),
        ("tictactoe", shell("read line; kill -SEGV $$"), "crashed (Segmentation fault) before it answered turn 1"),
        ("tictactoe", ["./absent"], "cannot be started: "),
        ("chess", answering("'e2e4'"), "answered `'e2e4'`, which is not JSON: use double quotes"),
        ("corral", answering("[(1, 2)]"), "answered `[(1, 2)]`, which is not JSON"),
        ("battle", answering('["mouse",16,23]'), 'answered the single action `["mouse",16,23]` where a list'),
        ("battle", answering("tick"), "instead of a list of actions"),
    ],
)
def test_a_mistake_forfeits_the_game_with_its_cause_and_the_next_game_is_played(hall, game, words, message):
    options = {"size": 30, "knights": 16} if game == "corral" else {}
    for result, report in play(hall, words, game, games=2, **options):
        assert (result.result, result.reason) == ("loss", "protocol_error")
        assert message in report.fault
        has_stopped = message.startswith(("exited", "crashed", "cannot be started"))
        assert report.fault_kind == ("crash" if has_stopped else "illegal_move")
        assert f"the program {report.fault}" in result.message


def test_the_refused_move_is_on_record(hall):
    [(result, _)] = play(hall, answering("12"))
    api = Api("127.0.0.1", hall.port("web"))
    wait_until(lambda: api.get("/api/games", player=result.table.players[0])["games"])
    assert 12 in api.get(f"/api/games/{result.table.game}")["forfeit"].values()


def test_what_a_program_logged_is_not_told_to_its_opponent(hall):
    [(result, report)] = play(hall, shell("echo my secret >&2; exit 3"))
    assert report.fault.startswith("exited with status 3") and report.fault.endswith("It last logged: my secret")
    assert report.fault_kind == "crash"
    assert "exited with status 3" in result.message and "secret" not in result.message


def test_a_program_may_exit_after_its_own_last_move(hall):
    [(result, report)] = play(hall, shell("read line; echo a1a8; exit 1"), "chess", fen="7k/8/6K1/8/8/8/8/R7 w - - 0 1")
    assert (result.result, report.fault) == ("win", "")


def test_a_loss_on_time_is_explained(hall):
    [(result, report)] = play(hall, shell("read line; exec sleep 60"), move_timeout_s=0.2)
    assert result.reason == "timeout"
    assert report.fault.startswith("hung") and "had run out" in report.fault and report.fault_kind == "timeout"


def test_in_real_time_each_answer_brings_the_next_tick(hall):
    source = """import json, sys
for _, line in zip(range(3), sys.stdin):
    print("tick", json.loads(line)["view"]["tick"], file=sys.stderr)
    print('[["mouse", 16, 23]]', flush=True)"""
    [(_, report)] = play(hall, python(source), "battle")
    ticks = [int(line.split()[1]) for line in report.log.splitlines() if line.startswith("tick")]
    assert len(set(ticks)) == 3 and ticks == sorted(ticks)
    assert "before it answered turn 4" in report.fault
