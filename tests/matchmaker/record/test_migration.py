"""What format 1 stored. `format_1_backup.jsonl` is a backup as that release wrote it, and is never regenerated."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from click.testing import CliRunner

from gamehall.cli import main
from gamehall.local import backups
from gamehall_bus.config.settings import Settings
from gamehall_matchmaker.queries.admin_token import ensure_admin_token
from gamehall_matchmaker.record import backup, backup_file, database
from gamehall_matchmaker.record.history import History
from gamehall_matchmaker.record.player_history import PlayerHistory
from gamehall_matchmaker.record.profiles import People
from gamehall_matchmaker.record.writer import Writer
from gamehall_proto.queries.record import (
    ExportGame,
    GetPlayer,
    GetPlayerRatings,
    ListAccounts,
    ListRatings,
    ListStoredGames,
    ReplayGame,
)
from gamehall_proto.record_pb2 import ProfileChange, Ruling
from gamehall_proto.tournament import Head
from tests.support.databases import Record
from tests.support.stored_games import old_backup

PERSIAN = "نیک\N{ZERO WIDTH NON-JOINER}نام"
TOKENS = {"Ann": "hash-0", "Ann-2": "hash-1", "guest-2": "hash-2", PERSIAN: "hash-3", "Bob": "hash-4"}


def lay_down_old_record(url, rows=None):
    engine = database.connect(url, writing=True)
    with engine.begin() as connection:
        backup._fill(connection, "1", rows or backup_file.read(old_backup())[-1])
    engine.dispose()


def tokens_in(engine):
    return {account.name: account.token_hash for account in Writer(engine, 1).load().accounts}


def test_a_database_of_format_1_opens_whole(tmp_path):
    lay_down_the_releases_file(tmp_path)
    database.migrate(engine := database.connect(database.url_of("", tmp_path), writing=True))
    memory, history = Writer(engine, 10).load(), History("", tmp_path)
    assert (memory.last_game, [account.name for account in memory.accounts]) == (3, ["Ann", "Bob"])
    assert [game["kind"] for game in history.games(ListStoredGames(player="ann"))["games"]] == ["go", "corral", "chess"]
    assert all(step["state"] for game in (1, 2, 3) for step in history.replay(ReplayGame(game=game))["steps"])
    assert "2. g4 Qh4# { checkmate } 0-1" in history.export(ExportGame(game=1))["text"]
    assert history.replay(ReplayGame(game=2))["forfeit"]["sent"] == [[9, 9]]
    assert [row["name"] for row in history.ratings(ListRatings())["ratings"]] == ["Bob", "Ann"]
    of_players = PlayerHistory("", tmp_path)
    [rated] = of_players.player(GetPlayer(name="ann"))["ratings"]
    assert of_players.ratings(GetPlayerRatings(name="ann", kind=rated["kind"]))["points"][-1]["mu"] == rated["mu"]


def test_a_database_of_format_1_is_read_as_it_is_with_no_hall(database_url, tmp_path):
    lay_down_old_record(database.url_of(database_url, tmp_path))
    history = History(database_url, tmp_path)
    assert [game["game"] for game in history.games(ListStoredGames())["games"]] == [6, 5, 4, 3, 2, 1]
    assert [game["game"] for game in history.games(ListStoredGames(player=PERSIAN))["games"]] == [3]
    assert [row["name"] for row in history.ratings(ListRatings(player=PERSIAN))["ratings"]] == [PERSIAN]
    assert history.replay(ReplayGame(game=1))["steps"] and history.export(ExportGame(game=1, format="json"))["text"]


@pytest.mark.parametrize("is_backup", [False, True])
def test_names_that_now_look_alike_keep_their_tokens_games_and_ratings(database_url, tmp_path, is_backup):
    url = database.url_of(database_url, tmp_path)
    if is_backup:
        backups.restore(Settings(data_dir=tmp_path, record={"url": database_url}), old_backup(), overwrite=False)
        assert ensure_admin_token(tmp_path) == "old-admin-token"
    else:
        lay_down_old_record(url)
    database.migrate(engine := database.connect(url, writing=True))
    record = Record(database_url, tmp_path, engine, History(database_url, tmp_path))

    assert tokens_in(engine) == TOKENS
    games = {name: record.numbers(player=name) for name in ("ann", "ann-2", "guest-2", PERSIAN, "cy")}
    assert games == {"ann": [6, 1], "ann-2": [2, 1], "guest-2": [3], PERSIAN: [3], "cy": [5, 4]}
    assert record.history.replay(ReplayGame(game=1))["players"] == ["Ann", "Ann-2"]
    head = Head.model_validate_json(Writer(engine, 1).load().pages[0].json)
    assert [entrant.name for entrant in head.entrants] == head.spec.roster == ["Ann", "Ann-2", "cy", "cy-2"]

    as_stored = {"Ann": 24.9226, "Ann-2": 29.8837, "guest-2": 22.3646, PERSIAN: 27.6354, "Bob": 20.047}
    for rulings in ([], [Ruling(game=6, counts=True, winners=[1])]):
        record.store(rulings=rulings, max_guest_games=0)
        assert {
            row["name"]: round(row["mu"], 4) for row in record.history.ratings(ListRatings())["ratings"]
        } == as_stored
    assert record.numbers() == [6, 4, 3, 2, 1]
    engine.dispose()


def lay_down_the_releases_file(folder):
    with closing(sqlite3.connect(folder / database.FILE_NAME)) as connection:
        connection.executescript(Path(__file__).with_name("format_1.sql").read_text())


@pytest.mark.parametrize("source", ["record", "backup"])
def test_what_the_release_wrote_takes_profiles_in_either_database(database_url, tmp_path, source):
    settings = Settings(data_dir=tmp_path, record={"url": database_url})
    if source == "backup":
        backups.restore(settings, old_backup(), overwrite=False)
    elif database_url:
        (old := tmp_path / "old").mkdir()
        lay_down_the_releases_file(old)
        with backup.snapshot(database.url_of("", old)) as (revision, rows):
            lay_down_old_record(database.url_of(database_url, tmp_path), rows)
        assert revision == "1"
    else:
        lay_down_the_releases_file(tmp_path)
    history, people = History(database_url, tmp_path), People(database_url, tmp_path)
    before = (
        history.games(ListStoredGames()),
        history.ratings(ListRatings()),
        people.accounts(ListAccounts())["accounts"],
    )

    database.migrate(engine := database.connect(database.url_of(database_url, tmp_path), writing=True))
    with engine.connect() as connection:
        assert database.revision_of(connection) == database.REVISION
    assert (
        history.games(ListStoredGames()),
        history.ratings(ListRatings()),
        people.accounts(ListAccounts())["accounts"],
    ) == before and before[0]["games"]
    Record(database_url, tmp_path, engine, history).store(
        profiles=[ProfileChange(name="bob", json='{"full_name": "B R"}')]
    )
    assert {each["name"]: each["full_name"] for each in people.accounts(ListAccounts())["accounts"]}["Bob"] == "B R"
    engine.dispose()


def test_a_tournament_of_format_1_is_exported_as_it_is_with_no_hall(database_url, tmp_path):
    lay_down_old_record(database.url_of(database_url, tmp_path))
    source = f"--database={database_url}" if database_url else f"--data-dir={tmp_path}"
    export = CliRunner().invoke(main, ["tournament", "export", "1", source], catch_exceptions=False)
    assert export.stdout.count("unfinished (open)") == 4


def test_a_restore_over_a_hall_of_format_1_gives_no_name_the_token_of_its_look_alike(tmp_path):
    lay_down_old_record(url := database.url_of("", tmp_path))
    with closing(sqlite3.connect(url.database, isolation_level=None)) as connection:
        connection.execute("UPDATE accounts SET token_hash = 'newer' WHERE token_hash = 'hash-1'")
    backups.restore(Settings(data_dir=tmp_path), old_backup(), overwrite=True)
    assert tokens_in(database.connect(url, writing=False)) == TOKENS | {"Ann-2": "newer"}
