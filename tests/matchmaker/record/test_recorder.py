"""The recorder, in this process and on real databases."""

import shutil
import sqlite3
import stat
from contextlib import ExitStack, closing

import pytest
import sqlalchemy as sa

from gamehall_bus.config.settings import Settings
from gamehall_bus.spool import REFUSED, Spool
from gamehall_matchmaker.record import database, frames, ownership, recorder
from gamehall_matchmaker.record.failures import Occupied, Unusable, blames_a_row, public_cause_of
from gamehall_matchmaker.record.history import History
from gamehall_proto.bus_pb2 import Result
from gamehall_proto.queries.record import ListStoredGames, ReplayGame
from gamehall_proto.record_pb2 import Account, ArenaFile, ArenaPage, Page, Ruling
from gamehall_proto.tournament import Bout, Head, Match, Spec
from tests.support.databases import new_database
from tests.support.journals import result, writing


class Recorder(recorder.Recorder):
    def __init__(self, url, folder, hall, loaded):
        settings = Settings(data_dir=folder, record={"url": url})
        self.sent, self.spool = [], Spool(settings)
        super().__init__(settings, lambda *frame: self.sent.append(frame), hall, loaded)


@pytest.fixture
def start(tmp_path, monkeypatch):
    monkeypatch.setattr(ownership, "LOCK_WAIT_S", 0.1)
    with ExitStack() as stack:
        yield lambda url="", folder=tmp_path, hall="one", loaded=False: stack.enter_context(
            closing(Recorder(url, folder, hall, loaded))
        )


def hang_up(record):
    """End the recorders' connections, as a restart of the server does."""
    with record.engine.begin() as connection:
        theirs = "datname = current_database() AND application_name LIKE 'gamehall %'"
        connection.execute(sa.text(f"SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE {theirs}"))


def test_every_nodes_spool_is_stored_before_loading_and_before_each_batch(record, start):
    one = start(record.url)
    match = Match(round=1, board=1, slots=(0, 1), bouts=[Bout(game=1, points=(1, 0)), Bout(game=2), Bout(game=9)])
    head = Page(tournament=1, json=Head(id=1, spec=Spec(game="chess", size=2), seed=0).model_dump_json())
    record.store(pages=[head, Page(tournament=1, round=1, board=1, json=match.model_dump_json())])
    one.spool.write("gateway", writing(result(1), result(2)))
    one.spool.write("referee", writing(result(2)))
    memory = one.load()
    assert (memory.last_game, dict(memory.endings)) == (2, {2: result(2).ending})
    one.spool.write("matchmaker", writing(result(3)))
    one.write(writing(result(4)))
    assert (record.numbers(), one.spool.files()) == ([4, 3, 2, 1], [])


def test_a_spool_file_that_cannot_be_read_stays_and_holds_up_nothing(sqlite, start, caplog):
    one = start()
    (unreadable := one.spool.folder / "000000000001-0.gateway").mkdir(parents=True)
    one.spool.write("gateway", writing(result(1)))
    one.write(writing(result(2)))
    assert (sqlite.numbers(), one.spool.files()) == ([2, 1], [unreadable])
    assert "cannot read the results" in caplog.text


def test_rows_that_cannot_be_stored_are_set_aside_and_the_rest_is_stored(record, start):
    record.store(result(1))
    timeless, contradicted = result(5), result(1, moves=[])
    timeless.ended_at = float("inf")
    bad = [Result(game=3), timeless, contradicted]
    ruling = Ruling(game=2**64 - 1)
    batch = writing(result(2), bad[0], result(4), *bad[1:], result(6), accounts=[Account(name="Ann")], rulings=[ruling])
    (one := start(record.url)).write(batch)
    assert (record.numbers(), len(one.load().accounts)) == ([6, 4, 2, 1], 1)
    assert [one.spool.read(path) for path in one.spool.files(REFUSED)] == [writing(*bad, rulings=[ruling])]
    assert [body for tag, body in one.sent if tag == frames.REFUSED] == [b"4"]


def test_a_versions_page_and_its_file_are_stored_or_set_aside_together(record, start):
    pages = [ArenaPage(arena=1, kind="version", number=number, json="{}") for number in (1, 2, 3)]
    files = [ArenaFile(arena=1, version=number, kind="source", parts=[b"zip"]) for number in (1, 2, 3)]

    def refuse_the_second_file(_connection, _cursor, statement, rows, *_):
        if statement.startswith("INSERT INTO arena_files") and "'version': 2" in repr(rows):
            raise ValueError("refused")

    one = start(record.url)
    sa.event.listen(one._ownership.engine, "before_cursor_execute", refuse_the_second_file)
    one.write(writing(arena_pages=pages, arena_files=files))
    assert list(one.load().arena_pages) == pages[::2]
    [refused] = one.spool.files(REFUSED)
    assert one.spool.read(refused) == writing(arena_pages=[pages[1]], arena_files=[files[1]])


def test_in_an_outage_nothing_is_set_aside_or_deleted(record, start):
    (one := start(record.url)).load()
    waiting = one.spool.write("matchmaker", writing(result(1)))
    with record.engine.begin() as connection:
        connection.exec_driver_sql("ALTER TABLE game_players RENAME TO away")
    with pytest.raises(sa.exc.DBAPIError):
        one.write(writing(result(2)))
    assert list(one.spool.folder.iterdir()) == [waiting]
    with record.engine.begin() as connection:
        connection.exec_driver_sql("ALTER TABLE away RENAME TO game_players")
    one.write(writing(result(2)))
    assert record.numbers() == [2, 1]


@pytest.mark.parametrize(
    ("state", "is_the_rows_fault", "shown"),
    [
        ("53100", False, "disk full"),
        ("42501", False, "insufficient privilege"),
        ("25006", False, "read only sql transaction"),
        ("54000", True, "program limit exceeded"),
        ("22021", True, "character not in repertoire"),
    ],
)
def test_an_error_of_postgresql_is_judged_and_shown_by_its_code_alone(postgres_server, state, is_the_rows_fault, shown):
    with pytest.raises(sa.exc.DBAPIError) as failure:
        postgres_server.exec_driver_sql(f"DO $$ BEGIN RAISE 'at /srv/secret' USING ERRCODE = '{state}'; END $$")
    assert (blames_a_row(failure.value), public_cause_of(failure.value)) == (is_the_rows_fault, shown)


def test_long_work_is_shown_to_be_getting_on(sqlite, start, monkeypatch):
    monkeypatch.setattr(recorder, "BUSY_EVERY_S", 0)
    (one := start()).write(writing(*(result(game, moves=[], rated=True) for game in range(1, 1001))))
    signs = []
    for game in (1000, 1):
        one.sent.clear()
        one.write(writing(rulings=[Ruling(game=game)]))
        signs.append(one.sent.count((frames.BUSY, b"")))
    assert signs[1] > signs[0] > 0


def test_a_closed_file_is_private_and_whole_even_while_another_program_has_it_open(start, tmp_path):
    (file := tmp_path / database.FILE_NAME).touch(0o644)
    (one := start()).write(writing(result(1)))
    assert [stat.S_IMODE(path.stat().st_mode) for path in tmp_path.glob("record*")] == [0o600] * 3
    (copy := tmp_path / "copy").mkdir()
    with closing(sqlite3.connect(file)) as other:
        other.execute("SELECT * FROM games").fetchall()
        one.close()
        shutil.copy(file, copy)
    assert History("", copy).replay(ReplayGame(game=1))["game"] == 1


@pytest.mark.parametrize("name", [database.FILE_NAME, f"{database.FILE_NAME}-wal"])
def test_nothing_counts_as_stored_in_a_file_that_is_gone_until_it_is_back(start, tmp_path, name):
    (one := start()).load()
    away = (file := tmp_path / name).rename(tmp_path / "away")
    for _ in ("deleted", "replaced"):
        with pytest.raises(Unusable, match="deleted or replaced"):
            one.write(writing(result(1)))
        shutil.copy(away, file)
    away.replace(file)
    one.write(writing(result(1)))
    assert one.load().last_game == 1


def test_a_running_halls_next_recorder_makes_no_new_file(start, tmp_path):
    with pytest.raises(Unusable, match="deleted or replaced"):
        start(loaded=True).load()
    assert list(tmp_path.iterdir()) == []


def test_another_folder_takes_a_record_over_and_the_hall_that_had_it_writes_no_more(record, start):
    for hall, game in (("one", 1), ("two", 2)):
        with closing(start(record.url, hall=hall)) as each:
            assert each.load().last_game == game - 1
            each.write(writing(result(game)))
    with pytest.raises(Unusable, match="used by another hall"):
        start(record.url, hall="one", loaded=True).write(writing(result(3)))
    assert record.numbers() == [2, 1]


@pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
def test_one_hall_at_a_time_uses_postgresql_even_after_its_connection_broke(record, start):
    one, again, two = start(record.url), start(record.url), start(record.url, hall="two")
    one.load()
    hang_up(record)
    one.write(writing(result(1)))
    with pytest.raises(Occupied):
        again.load()
    with pytest.raises(Unusable, match="another hall is using"):
        two.load()
    hang_up(record)
    two.load()
    for _ in range(2):
        with pytest.raises(Unusable, match="another hall is using"):
            one.write(writing(result(2)))
    assert record.numbers() == [1]


def test_postgresql_without_an_encoding_keeps_any_name(postgres_server, start, tmp_path):
    with new_database(postgres_server, "TEMPLATE template0 LOCALE 'C' ENCODING 'SQL_ASCII'") as url:
        (one := start(url)).write(writing(result(1, players=("Łukasz", "김")), accounts=[Account(name="Łukasz")]))
        assert one.load().accounts[0].name == "Łukasz"
        assert History(url, tmp_path).games(ListStoredGames(player="łukasz"))["games"][0]["players"] == ["Łukasz", "김"]


def test_postgresql_with_a_narrow_encoding_is_refused(postgres_server, start):
    narrow = new_database(postgres_server, "TEMPLATE template0 LOCALE 'C' ENCODING 'LATIN1'")
    with narrow as url, pytest.raises(Unusable, match="encoding LATIN1"):
        start(url).load()


def test_too_old_an_sqlite_is_refused(start, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 24, 0))
    with pytest.raises(Unusable, match=r"needs 3\.25"):
        start().load()
