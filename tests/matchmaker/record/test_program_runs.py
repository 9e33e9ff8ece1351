"""The reports on a game's programs, from the request that brings them to the queries that show them."""

import json
from contextlib import ExitStack
from unittest.mock import Mock

import pytest
import sqlalchemy as sa
from click.testing import CliRunner

from gamehall.cli import main
from gamehall_clients import ClientError
from gamehall_clients.sdk.api import Api, TokenRefused
from gamehall_matchmaker.answers.program_runs import ProgramRuns
from gamehall_matchmaker.cluster.durable_state import DurableState, SavedState
from gamehall_matchmaker.record import backup, database, schema
from gamehall_matchmaker.record.history import History
from gamehall_matchmaker.record.numbering import STEP
from gamehall_matchmaker.record.writer import Writer
from gamehall_proto.errors import HallError
from gamehall_proto.queries.record import ExportGame, ListRuns, ReplayGame, StoreRuns
from gamehall_proto.record_pb2 import Memory
from gamehall_proto.runs import MAX_LOG_CHARACTERS, MAX_MESSAGE_CHARACTERS, RunReport
from tests.support.halls import Client, wait_until
from tests.support.journals import program_run, result

ODD_TEXT = "nul \0, escape \x1b[2J, \N{GRINNING FACE}\r\n"


def logs(history, game):
    return {run["name"]: run["log"] for run in history.runs(ListRuns(game=game))["runs"]}


def test_a_report_may_come_before_its_game_and_a_later_one_replaces_it(record):
    record.store(runs=[program_run(1, "bob", "first"), program_run(1, "Ann", "hers")])
    assert Writer(record.engine, 1).load().last_game == 1
    record.store(result(1))
    assert logs(record.history, 1) == {"Ann": "hers", "Bob": "first"}
    record.store(runs=[program_run(1, "BOB", "second"), program_run(1, "Bob", ODD_TEXT), program_run(1, "Eve", "no")])
    assert logs(record.history, 1) == {"Ann": "hers", "Bob": ODD_TEXT}


def test_the_replay_and_the_export_have_neither_the_log_nor_the_fault(sqlite):
    sqlite.store(result(1), runs=[program_run(1, "Bob", "secret", fault="printed secret", broken_limit="ate memory")])
    replay = sqlite.history.replay(ReplayGame(game=1))
    export = json.loads(sqlite.history.export(ExportGame(game=1, format="json"))["text"])
    public = {"seat": 1, "name": "Bob", "cpu_ms": 1250, "peak_memory_bytes": 3 << 20, "broken_limit": "ate memory"}
    assert replay["runs"] == export["runs"] == [public]
    assert "secret" not in json.dumps([replay, export])
    assert sqlite.history.runs(ListRuns(game=1))["runs"] == [public | {"fault": "printed secret", "log": "secret"}]


def test_pruning_a_game_removes_its_reports(record):
    record.store(result(7), result(5, registered=["Ann"]), runs=[program_run(game, "Ann") for game in (5, 7, 8)])
    record.store(result(8), max_guest_games=1)
    with record.engine.connect() as connection:
        assert sorted(connection.scalars(sa.select(schema.runs.c.game))) == [5, 8]


def test_a_renumbered_game_does_not_get_the_reports_of_the_game_that_has_its_number(sqlite):
    sqlite.store(result(1), runs=[program_run(1, "Ann", "older")])
    sqlite.store(result(1, "tictactoe", [1]))
    assert (logs(sqlite.history, 1), logs(sqlite.history, 1 + STEP)) == ({"Ann": "older"}, {})


def test_a_backup_carries_the_reports(record, tmp_path):
    record.store(result(1), runs=[program_run(1, "Ann", ODD_TEXT, fault=ODD_TEXT)])
    (copy := tmp_path / "copy").mkdir()
    with backup.snapshot(record.engine.url) as (revision, rows):
        backup.replace_record(database.url_of("", copy), revision, rows)
    [run] = History("", copy).runs(ListRuns(game=1))["runs"]
    assert run["log"] == run["fault"] == ODD_TEXT


def test_a_hall_takes_the_largest_reports_two_at_a_time_and_shows_their_logs_only_to_the_organiser(halls):
    hall = halls.serve()
    anyone = Api("127.0.0.1", hall.port("web"))
    token_file = next(hall.folder.rglob("admin-token"))
    admin = Api("127.0.0.1", hall.port("web"), token_file.read_text().strip())
    message = "\0" * MAX_MESSAGE_CHARACTERS
    largest = {"cpu_ms": 2**53 - 1, "peak_memory_bytes": 2**53 - 1, "broken_limit": message, "fault": message}
    largest["log"] = "\0" * MAX_LOG_CHARACTERS
    with ExitStack() as stack:
        players = [Client(stack, hall) for _ in "ab"]
        for player in players:
            player.tell("seek", game="tictactoe")
        start = players[0].next("start")
        path, reports = f"/api/games/{start['game']}/runs", [{"name": name, **largest} for name in start["players"]]
        assert admin.post(path, {"runs": reports}) == {"stored": 2}
        with pytest.raises(ClientError, match="is not on record"):
            admin.get(path)
        players[0].tell("resign")
        wait_until(lambda: anyone.get("/api/games")["games"], "the result")
    assert admin.get(path)["runs"] == [{"seat": seat, **report} for seat, report in enumerate(reports)]
    with pytest.raises(TokenRefused):
        anyone.get(path)
    with pytest.raises(ClientError, match="has not started a game 9999999"):
        admin.post("/api/games/9999999/runs", {"runs": reports})

    def command(*arguments):
        return CliRunner().invoke(main, ["games", *map(str, [*arguments, start["game"], "--port", hall.port("web")])])

    token, whose = ("--admin-token-file", token_file), ("--as", start["players"][0])
    assert "need the admin token" in command("show").stdout and "The log of" not in command("show").stdout
    assert "The log of" in command("show", *token).stdout
    assert "needs the admin token" in command("log", *whose).stderr
    assert command("log", *whose, *token).stdout == r"\x00" * MAX_LOG_CHARACTERS + "\n"


def test_a_game_whose_number_an_older_game_may_have_takes_no_reports():
    durable_state, queue = DurableState(SavedState()), Mock()
    answers = ProgramRuns(durable_state, queue)
    early = durable_state.next_number()
    answers.load(Memory(last_game=5))
    durable_state.note_number(5)
    reports = [RunReport(name="Ann", cpu_ms=1, peak_memory_bytes=1)]
    with pytest.raises(HallError, match="two games may have the number 1"):
        answers.store(Mock(), StoreRuns(game=early, runs=reports))
    answers.store(Mock(), StoreRuns(game=durable_state.next_number(), runs=reports))
    assert [call.args[0].game for call in queue.add_run.call_args_list] == [6]


def test_a_record_of_format_3_is_read_as_it_is_and_takes_reports_once_upgraded(record):
    record.store(result(1))
    with record.engine.begin() as connection:
        for name in backup._names_in(database.REVISION) - backup._names_in("3"):
            schema.metadata.tables[name].drop(connection)
        for index in ("arena", "kind", "reason"):
            connection.execute(sa.text(f"DROP INDEX games_by_{index}"))
        connection.execute(sa.text("ALTER TABLE games DROP COLUMN arena"))
        for column in ("kind", "reason"):
            connection.execute(sa.text(f"CREATE INDEX games_by_{column} ON games ({column})"))
        connection.execute(sa.text("UPDATE alembic_version SET version_num = '3'"))
    assert record.history.replay(ReplayGame(game=1))["runs"] == [] and logs(record.history, 1) == {}
    database.migrate(record.engine)
    record.store(runs=[program_run(1, "Ann", "new")])
    assert logs(record.history, 1) == {"Ann": "new"}
