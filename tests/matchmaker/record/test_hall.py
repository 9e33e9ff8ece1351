import json
import select
import signal
import sqlite3
from contextlib import closing
from urllib.request import ProxyHandler, build_opener

from gamehall_bus.config.settings import Settings
from gamehall_clients import ClientError
from gamehall_clients.sdk.api import Api
from gamehall_matchmaker.record.history import History
from gamehall_matchmaker.record.recorder import Recorder
from gamehall_proto.journal_pb2 import Opening
from gamehall_proto.queries.record import ReplayGame
from tests.support.halls import PATIENCE_S, gamehall, play_corral, wait_until
from tests.support.journals import result


def fetch(hall, path):
    with build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{hall.port('web')}{path}") as response:
        return response.headers, response.read().decode()


def ask(hall, path):
    """The answer, or the words of a refusal."""
    try:
        return Api("127.0.0.1", hall.port("web")).get(f"/api/{path}")
    except ClientError as error:
        return {"refusal": str(error)}


def wait_for(hall, path, key):
    return wait_until(lambda: ask(hall, path).get(key), f"{key} in {path}")


def asked_to_move(*players):
    heard = dict.fromkeys(players, b"")
    while True:
        [player, *_], _, _ = select.select(players, [], [], PATIENCE_S)
        data = player.recv(4096)
        assert data
        heard[player] += data
        if b"]]]]" in heard[player]:
            return player


def test_show_says_what_a_go_player_sent_and_why_it_lost(halls):
    hall = halls.serve()
    with hall.connect("go") as first, hall.connect("go") as second:
        for name, player in (("Ann", first), ("Bob", second)):
            assert b"register" in player.recv(100)
            player.sendall(json.dumps(name).encode())
        assert not hall.processes("reader")
        black = asked_to_move(first, second)
        black.sendall(b'"44-1"')
        [game] = wait_for(hall, "games?kind=go", "games")
    shown = gamehall("games", "show", game["game"], "--port", hall.port("web")).stdout
    assert 'sent: "44-1"\nWhy that ended the game: ' in shown
    assert "off the" in shown
    headers, text = fetch(hall, f"/api/games/{game['game']}/download")
    assert (headers.get_filename(), text[:2]) == (f"game-{game['game']}.sgf", "(;")
    assert ask(hall, "games/999") == {"refusal": "game 999 is not on record"}
    assert ask(hall, "games?limit=201")["refusal"].startswith("limit: ")
    assert ask(hall, "games?since=2999-01-01") == {"games": [], "more": None}


def test_a_game_that_hangs_in_a_replay_costs_only_the_reader(halls, sqlite, tmp_path):
    (info := tmp_path / "stuck-1.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: stuck\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[gamehall.games]\nstuck = stuck:Stuck\n")
    (tmp_path / "stuck.py").write_text(
        "import time\nfrom gamehall_games.chess import Chess\n"
        "class Stuck(Chess):\n    def view(self, seat): print('stuck', flush=True); time.sleep(999)\n"
    )
    stuck = result(1)
    stuck.entries[0] += Opening(kind="stuck").SerializeToString()
    sqlite.store(stuck, result(2))
    hall = halls.serve({"data_dir": tmp_path, "record.timeout_s": 3}, env={"PYTHONPATH": str(tmp_path)})
    assert "took more than 3 s" in ask(hall, "games/1")["refusal"]
    assert len(wait_for(hall, "games/2", "steps")) == 5


def test_results_wait_on_disk_for_a_locked_database(halls, sqlite):
    hall = halls.serve({"data_dir": sqlite.folder})
    wait_until(lambda: ask(hall, "games") == {"games": [], "more": None}, "the record to be read")
    with closing(sqlite3.connect(sqlite.engine.url.database, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        play_corral(hall.port())
        assert "locked" in wait_for(hall, "status", "record_trouble")
        wait_until(lambda: list(sqlite.folder.glob("spool/*.matchmaker")), "a file in the spool")
        assert "out of order: database is locked" in gamehall("status", "--port", hall.port("web")).stdout
        assert "gamehall_record_backlog 0.0" not in fetch(hall, "/metrics")[1]
    wait_until(lambda: sqlite.numbers() and not list(sqlite.folder.glob("spool/*")), "the spool to be stored")
    hall.wait_for_log("the database works again")


def test_a_stopped_halls_file_is_whole_by_itself(halls, tmp_path):
    hall = halls.serve({"data_dir": tmp_path})
    play_corral(hall.port())
    [*_, game] = wait_for(hall, "games", "games")
    assert hall.stop() == 0
    assert [path.name for path in tmp_path.glob("record*")] == ["record.sqlite"]
    assert History("", tmp_path).replay(ReplayGame(game=game["game"]))["reason"] == "last_knight"


def test_a_matchmaker_does_not_start_on_a_database_that_another_hall_is_using(halls, postgres_url, tmp_path):
    settings = Settings(data_dir=tmp_path, record={"url": postgres_url})
    with closing(Recorder(settings, lambda *_: None, hall="another", loaded=False)) as other:
        other.load()
        flags = f"--set=data_dir={tmp_path}", f"--set=bus.matchmaker=127.0.0.1:{halls.base_port()}"
        run = gamehall("matchmaker", *flags, f"--set=record.url={postgres_url}")
    assert run.returncode == 1
    assert "cannot use the database: another hall is using" in run.stderr


def test_a_hung_recorder_is_replaced_and_loses_nothing(halls, record):
    hall = halls.serve({"data_dir": record.folder, "record.url": record.url, "record.timeout_s": 3})
    play_corral(hall.port())
    wait_until(record.numbers, "the first game")
    hall.processes("recorder")[0].send_signal(signal.SIGSTOP)
    play_corral(hall.port())
    hall.wait_for_log("it has not answered in 3 s")
    wait_until(lambda: len(record.numbers(reason="last_knight")) >= 2, "the second game")


def test_games_go_on_with_no_database_and_only_the_log_says_where_it_is(halls):
    url = f"postgresql://halluser:hunter2@127.0.0.1:{(port := halls.base_port())}/hall"
    hall = halls.serve(env={"GAMEHALL_RECORD__URL": url})
    play_corral(hall.port())
    wait_for(hall, "status", "record_backlog")
    trouble = wait_for(hall, "status", "record_trouble")
    assert trouble == "no connection to the database: its server refuses connections"
    assert not any(word in ask(hall, "games")["refusal"] for word in ("127.0.0.1", str(port), "halluser"))
    assert f"port {port}" in hall.log and "hunter2" not in hall.log
