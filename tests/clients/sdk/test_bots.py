import asyncio
import hashlib
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from functools import partial
from threading import Event

import pytest

from gamehall_clients import Client, ClientError, Connection, Noted, Refused, Resign, per_game, play
from gamehall_clients.load import Plan, run_load
from gamehall_clients.players.catalog import built_in
from gamehall_clients.sdk.api import Api
from gamehall_clients.sdk.bots import PerGame
from tests.support.halls import GAMEHALL, LONG_CORRAL, PATIENCE_S, ROOT, gamehall, require_program, wait_until

HOUSE = {"corral-perfect", "corral-random", "tictactoe-perfect", "tictactoe-random"}
HOUSE |= {
    "blue",
    "blue-aggressive",
    "blue-balanced",
    "blue-defensive",
    "chess-random",
    "battle-bot",
    "battle-random",
    "go-random",
}
MAX_GAMES = 8


@pytest.fixture(scope="module")
def hall(module_halls):
    return module_halls.serve({**LONG_CORRAL, "house.max_games": MAX_GAMES})


@pytest.fixture
def port(hall):
    return hall.port("json_lines")


def first_legal(turn):
    return turn.legal[0]


def against_the_house(bot, port, **settings):
    return play(bot, "tictactoe", opponent="tictactoe-random", port=port, **settings)


def test_the_house_is_listed_by_who_and_is_not_counted_as_players(hall, port):
    async def look():
        async with await Connection.open(port=port) as connection:
            await connection.request("login")
            status = ("status", "--port", hall.base_port)
            await asyncio.to_thread(wait_until, lambda: " 1 connected" in gamehall(*status).stdout, "one player")
            return (await connection.request("who"))["players"]

    assert {player["name"] for player in asyncio.run(look()) if player["house"]} == HOUSE


def test_perfect_tic_tac_toe_never_loses(port):
    results = play(built_in("tictactoe"), "tictactoe", opponent="tictactoe-perfect", games=20, port=port)
    assert len(results) == 20
    assert {result.result for result in results} <= {"loss", "draw"}


def test_a_house_player_takes_a_burst_of_challenges_up_to_its_cap(port):
    async def challenge(connection):
        await connection.request("login")
        try:
            return (await connection.request("play", opponent="corral-random", options={"move_timeout_s": 0}))["ok"]
        except Refused as refusal:
            return refusal.code

    async def burst():
        connections = [await Connection.open(port=port) for _ in range(MAX_GAMES + 1)]
        answers = await asyncio.gather(*map(challenge, connections))
        for connection in connections:
            connection.leave()
        return answers

    assert sorted(asyncio.run(burst()), key=str) == [True] * MAX_GAMES + ["busy"]


def test_a_hall_without_the_json_port_says_that_it_has_no_house(halls):
    hall = halls.serve({"house.max_games": 1, "ports.json_lines": "off", "referees": 0})
    assert "no house players" in hall.log
    assert not hall.processes("house")


def test_a_bot_is_set_up_and_torn_down_for_each_game_and_may_resign_with_a_reason(port):
    steps = []

    async def give_up(turn):
        raise Resign("out of\nideas")

    @per_game
    async def bot(table):
        steps.append("up")
        try:
            yield give_up
        finally:
            steps.append("down")

    results = against_the_house(bot, port, name="ada", games=2)
    assert [(result.result, result.message) for result in results] == [("loss", "ada resigned: out of ideas")] * 2
    assert steps == ["up", "down"] * 2


def test_a_note_goes_on_record_and_a_wrong_one_costs_nothing(hall, port):
    notes = iter([{"score": 12.6, "depth": 3}, {"score": float("nan"), "mate": "soon", "depth": -1}])

    def choose(turn):
        return Noted(turn.legal.pop(), **next(notes, {}))

    [result] = against_the_house(choose, port)
    api = Api("127.0.0.1", hall.base_port)
    steps = api.get(f"/api/games/{result.table.game}")["steps"]
    noted = [step.get("note") for step in steps if step["type"] == "move" and step["seat"] == result.table.seat]
    assert noted[:2] == [{"score": 13, "depth": 3}, None]


def first_free(turn):
    return turn.view["board"].index(".") + 1


def test_a_bot_that_asks_for_less_is_sent_no_legal_actions_and_no_state_between_its_turns(port):
    states = []
    terms = {"legal": False, "echo": False, "on_state": lambda table, state: states.append(state)}
    results = against_the_house(first_free, port, games=2, **terms)
    assert {result.reason for result in results} <= {"three_in_a_row", "board_full"}
    assert not any("legal" in state for state in states)
    assert {(state["your_turn"], *state["to_act"]) for state in states} == {(True, 0), (False,)}


def test_a_bot_without_the_echo_resigns_when_its_move_is_refused(port):
    results = []
    client = Client(lambda turn: 5, "tictactoe", opponent="tictactoe-random", port=port, echo=False)
    client.on_end = results.append
    with pytest.raises(ClientError, match="cell 5 is taken"):
        asyncio.run(client.run(1))
    assert [result.reason for result in results] == ["resigned"]


@pytest.mark.parametrize("is_move_lost", [True, False])
def test_a_bot_without_the_echo_is_asked_each_turn_once_though_its_connection_breaks(port, caplog, is_move_lost):
    async def drop_at_the_second_turn(turn):
        boards.append(turn.view["board"])
        if len(boards) == 2 and is_move_lost:
            client._seat.connection.drop()
        elif len(boards) == 2:
            asyncio.get_running_loop().call_soon(client._seat.connection.drop)
        return first_free(turn)

    boards, results = [], []
    client = Client(drop_at_the_second_turn, "tictactoe", opponent="tictactoe-random", port=port, echo=False)
    client.on_end = results.append
    caplog.set_level("INFO")
    asyncio.run(client.run(1))
    assert "reconnecting" in caplog.text
    assert results[0].reason in ("three_in_a_row", "board_full")
    assert len(set(boards)) == len(boards) > 2


def test_a_bot_that_logs_in_first_gets_no_game_until_it_is_ready(port):
    async def prepare():
        async with await Connection.open(port=port) as rival:
            await rival.request("login")
            with pytest.raises(Refused) as refusal:
                await rival.request("play", game="tictactoe", opponent="early")
            refusals.append(refusal.value.code)

    refusals, bot = [], PerGame(lambda table: nullcontext(first_legal), prepare)
    assert len(against_the_house(bot, port, name="early", logs_in_first=True)) == 1
    assert refusals == ["busy"]


def test_heartbeats_go_on_while_a_plain_function_thinks(port, caplog):
    async def outlast_a_silent_client():
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        writer.write(b'{"do":"hello","version":1,"heartbeat_s":1}\n')
        assert b"timeout" in await reader.read()
        writer.close()

    def think(turn):
        asyncio.run(outlast_a_silent_client())
        raise Resign

    caplog.set_level("INFO")
    [result] = against_the_house(think, port, heartbeat_s=1)
    assert result.reason == "resigned"
    assert "reconnecting" not in caplog.text


def test_a_waiting_bot_plays_whoever_challenges_it(port):
    results = []

    async def meet():
        host = Client(first_legal, "tictactoe", name="host", wait=True, port=port, on_end=results.append)
        await asyncio.gather(host.run(3), Client(first_legal, "tictactoe", opponent="host", port=port).run(3))

    asyncio.run(meet())
    assert [result.result for result in results] == ["win"] * 3


def test_a_json_bot_meets_a_clnt(hall, port):
    with subprocess.Popen([*GAMEHALL, "clnt", "-p", str(hall.port())], stdout=subprocess.DEVNULL) as clnt:
        try:
            [result] = play(built_in("corral", "perfect"), "corral", port=port)
        finally:
            clnt.kill()
    assert result.reason == "last_knight"


def test_a_bot_and_the_house_resume_their_game_through_a_killed_worker(halls):
    hall = halls.serve({"house.max_games": 2})
    boards = []

    def kill_the_worker_once(turn):
        boards.append(turn.view["board"])
        if len(boards) == 2:
            [worker] = hall.processes("gateway-worker")
            worker.kill()
        return turn.legal[0]

    results = against_the_house(kill_the_worker_once, hall.port("json_lines"), games=2)
    assert {result.reason for result in results} <= {"three_in_a_row", "board_full"}
    assert boards[1] != boards[2]


def test_a_registered_bot_that_is_stopped_and_started_again_plays_its_game_on(hall, port, caplog):
    hashes = {"owner": hashlib.sha256(b"secret").hexdigest()}
    admin_token = (hall.folder / "gamehall-data" / "admin-token").read_text().strip()
    Api("127.0.0.1", hall.base_port, admin_token).post("/api/players", {"hashes": hashes})
    tables, results = [], []
    owner = partial(Client, game="tictactoe", name="owner", token="secret", opponent="tictactoe-random", port=port)

    async def hang(turn):
        await asyncio.Future()

    async def restart():
        first = asyncio.create_task(owner(hang, on_start=tables.append).run())
        await asyncio.to_thread(wait_until, lambda: tables)
        second = asyncio.create_task(owner(first_legal, on_end=results.append).run(1))
        await asyncio.to_thread(wait_until, lambda: "on another connection" in caplog.text)
        first.cancel()
        await second

    caplog.set_level("INFO")
    asyncio.run(restart())
    assert [result.table for result in results] == tables
    assert results[0].reason in ("three_in_a_row", "board_full")


def test_the_examples_without_a_library_play_each_other(port):
    def run(program, example):
        command = [program, ROOT / "examples" / example, "127.0.0.1", str(port)]
        return subprocess.check_output(command, text=True, timeout=PATIENCE_S).partition(":")[0]

    with ThreadPoolExecutor() as pool:
        results = sorted(pool.map(run, [sys.executable, require_program("node")], ["bot.py", "bot.js"]))
    assert results in (["loss", "win"], ["draw", "draw"])


MANUAL = re.findall(r"```python\n(.*?)```", (ROOT / "docs/bots/write-a-bot.md").read_text(), re.DOTALL)
CAREFUL = (ROOT / "examples/careful.py").read_text()


def run_bot(folder, port, source, *arguments):
    (folder / "mine.py").write_text(source, encoding="utf-8-sig", newline="\r\n")
    common = ["--game", "tictactoe", "--opponent", "tictactoe-random", "--games", 2, "--port", port]
    return gamehall("bot", "mine.py", *common, *arguments, cwd=folder)


@pytest.mark.parametrize("source", [CAREFUL, *MANUAL], ids=["careful", "first", "per_game"])
def test_the_bots_of_the_manual_play_from_a_file(tmp_path, port, source):
    run = run_bot(tmp_path, port, source)
    assert run.returncode == 0, run.stderr
    assert len(re.findall(r"against tictactoe-random: \w+ \((three in a row|board full)\)", run.stdout)) == 2


@pytest.mark.parametrize(
    ("source", "arguments", "cause"),
    [
        ("", [], "must define a function choose"),
        ("def choose(", [], "SyntaxError"),
        ("def choose(turn):\n    return next(iter([]))", [], "(mine.py, line 2)"),
        ("def choose(turn): return 10", [], "from 1 to 9"),
        ("def choose(turn): return {1}", [], "not JSON serializable"),
        (CAREFUL, ["--game", "snap"], "no game called snap"),
        (CAREFUL, ["--option", "colour=red"], "colour"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bot_that_cannot_play_ends_with_a_line_that_says_why(tmp_path, port, source, arguments, cause):
    run = run_bot(tmp_path, port, source, *arguments)
    assert run.returncode == 1
    assert cause in run.stderr.splitlines()[-1]
    assert "Traceback" not in run.stderr


def test_a_bot_names_a_port_that_is_closed_or_speaks_another_protocol(hall):
    for port, cause in [(hall.base_port + 8, "Connection refused"), (hall.port("text"), "not a hall's JSON port")]:
        [line] = gamehall("bot", "--game", "corral", "--port", port).stderr.splitlines()
        assert cause in line


@pytest.fixture(scope="module")
def hall_without_house(module_halls):
    return module_halls.serve()


@pytest.mark.parametrize("game", ["tictactoe", "corral"])
@pytest.mark.parametrize(("protocol", "port_name"), [("json", "json_lines"), ("text", "text")])
def test_a_load_plays_each_game_on_each_lobby_protocol(hall_without_house, game, protocol, port_name):
    port, stop = hall_without_house.port(port_name), Event()
    plan = Plan(game=game, protocol=protocol, port=port, bots=10, think_ms=0, ramp_s=0, duration_s=PATIENCE_S)
    summary = run_load(plan, lambda summary: (summary.games >= 30 or summary.errors) and stop.set(), stop)
    assert summary.error_examples == {}
    assert summary.games >= 30
    assert summary.relay_ms.samples
