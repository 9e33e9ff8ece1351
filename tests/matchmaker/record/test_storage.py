import random
import sqlite3
from pathlib import Path

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from gamehall_matchmaker.record import database, ratings, schema
from gamehall_matchmaker.record.failures import Unusable, blames_a_row, public_cause_of
from gamehall_matchmaker.record.history import History
from gamehall_matchmaker.record.writer import Writer
from gamehall_proto.errors import HallError
from gamehall_proto.queries.record import ExportGame, ListRatings, ListStoredGames, ReplayGame
from gamehall_proto.record_pb2 import Account, Page, Ruling
from tests.support.journals import result, writing


def test_the_migrations_make_the_tables_of_the_schema(record):
    with record.engine.begin() as connection:
        assert database.revision_of(connection) == database.REVISION
        schema.metadata.drop_all(connection)
        connection.execute(sa.text("DELETE FROM alembic_version"))
        database.upgrade(connection, "head")
        assert compare_metadata(MigrationContext.configure(connection), schema.metadata) == []
        assert database.revision_of(connection) == database.REVISION


def test_accounts_and_pages_are_loaded_as_last_written(record):
    for text in ("old", "new"):
        page, account = Page(tournament=1, json=text), Account(name="Ann", token_hash=text)
        record.store(result(2**40), pages=[page], accounts=[account])
    memory = Writer(record.engine, 1).load()
    assert (list(memory.pages), list(memory.accounts), memory.last_game) == ([page], [account], 2**40)


def test_a_game_that_is_written_twice_is_rated_once(record):
    for _ in range(2):
        record.store(result(1, rated=True), accounts=[Account(name="Bob", token_hash="0")])
    winner, loser = record.history.ratings(ListRatings(kind="chess"))["ratings"]
    assert (winner["name"], winner["rank"], winner["games"], loser["rank"]) == ("Bob", 1, 1, 2)
    assert winner["mu"] > 25 > loser["mu"]
    assert winner["rating"] == pytest.approx(winner["mu"] - 3 * winner["sigma"])
    assert (
        record.history.ratings(ListRatings(kind="go"))["ratings"]
        == record.history.ratings(ListRatings(page=2**52))["ratings"]
        == []
    )


def test_one_players_ratings_keep_their_rank_among_all(record):
    record.store(result(1, rated=True), accounts=[Account(name="Bob", token_hash="0")])
    _, loser = record.history.ratings(ListRatings())["ratings"]
    assert record.history.ratings(ListRatings(player="ANN"))["ratings"] == [loser]
    assert record.history.ratings(ListRatings(player="nobody"))["ratings"] == []


def test_ratings_are_as_if_overruled_games_had_ended_as_ruled(record):
    record.store(result(1, moves=["e2e4"], rated=True), result(2, players=("Bob", "Cat"), rated=True))
    expected = record.history.ratings(ListRatings(kind="chess"))
    record.store(rulings=[Ruling(game=3, message="set aside while live")])
    assert Writer(record.engine, 1).load().last_game == 3
    record.store(result(3, players=("Cat", "Dan"), rated=True))
    assert record.history.ratings(ListRatings(kind="chess")) == expected
    record.store(rulings=[Ruling(game=1, counts=True, winners=[1], message="Bob won")])
    assert record.history.ratings(ListRatings(kind="chess"))["ratings"][-1]["name"] == "ann"
    assert "Bob won" in record.history.export(ExportGame(game=1))["text"]
    record.store(rulings=[Ruling(game=1, counts=True, winners=[0])])
    assert record.history.ratings(ListRatings(kind="chess")) == expected
    latest = record.history.games(ListStoredGames())["games"][0]
    assert (latest["rated"], latest["ruling"]["message"]) == (False, "set aside while live")


def test_after_any_rulings_the_ratings_are_those_worked_out_afresh(record):
    dice = random.Random(1)
    for game in range(1, 41):
        kind, winners = dice.choice(["chess", "tictactoe"]), dice.sample([0, 1], dice.randrange(2))
        ruling = Ruling(game=dice.randrange(1, 50), counts=dice.random() < 0.6, winners=winners)
        record.store(result(game, kind, [], dice.sample("ABCDEFGH", 2), rated=True), rulings=[ruling])
    followed = record.history.ratings(ListRatings())
    with record.engine.begin() as connection:
        ratings.rate_afresh(connection)
    assert record.history.ratings(ListRatings()) == followed


def test_a_ruling_reads_no_game_before_its_own(record):
    record.store(*(result(game, rated=True) for game in (1, 2, 3)))
    with record.engine.begin() as connection:
        connection.execute(schema.games.update().where(schema.games.c.id == 1).values(result=b"unreadable"))
    record.store(rulings=[Ruling(game=2)])
    assert [row["games"] for row in record.history.ratings(ListRatings())["ratings"]] == [2, 2]


def test_a_name_in_both_seats_is_stored_and_not_rated(record):
    record.store(result(1, players=("Ann", "ANN"), rated=True))
    assert (record.numbers(player="ann"), record.history.ratings(ListRatings())["ratings"]) == ([1], [])


def test_only_the_oldest_games_of_guests_are_pruned(record):
    kept = result(1, rated=True), result(2, tournament=1), result(3, registered=["Ann"])
    record.store(*kept, *map(result, (4, 5, 6, 7)), max_guest_games=2)
    assert record.numbers() == record.numbers(player="Bob") == [7, 6, 3, 2, 1]


def test_each_game_keeps_its_date_and_is_found_by_it_however_the_clock_jumps(record):
    for game, day in enumerate([10, 20, 400, 21, 1, 22], 1):
        (dated := result(game)).ended_at = day * 24 * 3600
        record.store(dated)
    assert [game["ended_at"][:10] for game in record.history.games(ListStoredGames(limit=4))["games"]] == [
        *("1970-01-23", "1970-01-02", "1970-01-22", "1971-02-05")
    ]
    assert record.numbers(since="1970-01-15") == record.numbers(since="1970-01-15", player="ann") == [6, 4, 3, 2]
    assert record.numbers(since="1971-01-01") == [3]
    first = record.history.games(ListStoredGames(since="1970-01-22", limit=2))
    assert [game["game"] for game in first["games"]] == [6, 4]
    assert record.numbers(since="1970-01-22", limit=2, cursor=first["more"]) == [3]


def test_another_game_with_a_stored_number_is_kept_once_under_a_number_of_its_own(record):
    first, second, third = (result(7, players=("Ann", name), rated=True) for name in ("Bob", "Cat", "Dan"))
    record.store(first)
    for _ in range(2):
        record.store(second, third, second, first)
    found = {game["game"]: game["players"][1] for game in record.history.games(ListStoredGames())["games"]}
    assert found == {7: "Bob", 7 + 10**15: "Cat", 7 + 2 * 10**15: "Dan"}
    assert record.history.replay(ReplayGame(game=7 + 10**15))["players"] == ["Ann", "Cat"]
    assert record.history.ratings(ListRatings(player="ann"))["ratings"][0]["games"] == 3
    assert Writer(record.engine, 1).load().last_game == 7


def test_a_large_batch_needs_no_more_variables_than_an_old_sqlite_has(sqlite):
    with sqlite.engine.connect() as connection:
        connection.connection.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, 999)
    numbers = range(1, 1101)
    results = [result(game, "tictactoe", [], (f"a{game}", f"b{game}"), rated=True) for game in numbers]
    accounts = [Account(name=f"a{game}") for game in numbers]
    sqlite.store(*results, accounts=accounts, rulings=[Ruling(game=game, counts=True) for game in numbers])
    memory = Writer(sqlite.engine, 1).load()
    assert (memory.last_game, len(memory.accounts)) == (1100, 1100)
    assert sqlite.history.ratings(ListRatings(player="b1100"))["ratings"][0]["mu"] == pytest.approx(25)


def test_games_are_found_by_any_mix_of_filters(record):
    record.store(result(9), result(2, moves=[], tournament=7), now=1000)
    record.store(result(3, "tictactoe", [], ("Bob", "%")), now=2000)
    assert record.numbers() == [3, 2, 9]
    assert record.numbers(kind="chess", player="BOB") == [2, 9]
    assert record.numbers(reason="resigned", tournament=7) == record.numbers(player="ann", tournament=7) == [2]
    assert record.numbers(player="%") == record.numbers(since="1970-01-01T00:20") == [3]
    assert record.numbers(since="1970-01-01T01:20+01:00", player="Bob") == [3]
    assert record.numbers(since="2030-01-01") == record.numbers(tournament=2**52) == []
    with pytest.raises(HallError, match="control character"):
        record.numbers(player="\0")


def test_paging_is_not_upset_by_games_that_end_meanwhile(record):
    record.store(*map(result, (5, 6, 7, 8)))
    first = record.history.games(ListStoredGames(limit=2))
    record.store(result(1))
    second = record.history.games(ListStoredGames(limit=2, cursor=first["more"]))
    assert ([game["game"] for game in first["games"] + second["games"]], second["more"]) == ([8, 7, 6, 5], None)


def test_a_database_from_a_later_release_is_neither_read_nor_changed(record):
    with record.engine.begin() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '99'")
    with pytest.raises(Unusable, match="format 99"):
        database.migrate(record.engine)
    with pytest.raises(HallError, match="upgrade Gamehall"):
        record.numbers()


def test_a_batch_that_meets_a_full_disk_is_stored_whole_once_there_is_room(sqlite):
    writer, batch = Writer(sqlite.engine, 1000), writing(*(result(game, rated=True) for game in range(1, 100)))
    with sqlite.engine.begin() as connection:
        connection.exec_driver_sql("PRAGMA max_page_count = 1")
    with pytest.raises(sa.exc.OperationalError) as failure:
        writer.write(batch, 0)
    assert (public_cause_of(failure.value), sqlite.numbers()) == ("database or disk is full", [])
    assert not blames_a_row(failure.value)
    sqlite.engine.dispose()
    writer.write(batch, 0)
    assert [row["games"] for row in sqlite.history.ratings(ListRatings())["ratings"]] == [99, 99]


@pytest.mark.parametrize(
    "url",
    ["postgresql://u:x@hunter2@127.0.0.1/db", "postgresql://u:hunter2/db", "u:hunter2", "mysql://u:hunter2@127.0.0.1/"],
)
def test_a_wrong_url_is_refused_without_its_password(url):
    with pytest.raises(HallError, match="must be postgresql://") as failure:
        History(url, Path()).games(ListStoredGames())
    assert "hunter2" not in str(failure.value)
