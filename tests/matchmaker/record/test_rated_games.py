"""Which games count for the ratings, and what the hall says of those that do not."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from gamehall.local import backups
from gamehall_bus.config.settings import Settings
from gamehall_matchmaker.record import database, ratings
from gamehall_matchmaker.record.history import History
from gamehall_matchmaker.record.rated import DAILY_LIMIT, DAY_S, pairs_in
from gamehall_matchmaker.record.writer import Writer
from gamehall_proto.journal_pb2 import Opening, Seat
from gamehall_proto.queries.record import ListRatings, ListStoredGames, ReplayGame
from gamehall_proto.record_pb2 import Ruling
from tests.support.entrants import hall, login
from tests.support.journals import result, writing
from tests.support.lobby_clients import JsonClient
from tests.support.organiser import restart_matchmaker, start
from tests.support.places import Place
from tests.support.stored_games import old_backup, run

OVER_LIMIT = "the same players are rated in only 5 games a day, outside tournaments"


def queued(*games, kind="chess", players=("Ann", "Bob")):
    return [result(game, kind, [], players, rated=True, daily_limit=DAILY_LIMIT) for game in games]


def rated_games(history):
    return sorted(game["game"] for game in history.games(ListStoredGames())["games"] if game["rated"])


def by_queue(world, **terms):
    players = login(world, "ann"), login(world, "bob", 1)
    for player in players:
        player.do("seek", game="tictactoe", **terms)
    return players[0]


def with_own_options(world):
    return by_queue(world, options={"move_timeout_s": 77})


def by_challenge(world):
    login(world, "bob", 1)
    (ann := login(world, "ann")).do("play", opponent="bob")
    return ann


def by_rematch(world):
    ann, _ = login(world, "ann", auto="tictactoe"), login(world, "bob", 1, auto="tictactoe")
    ann.do("resign")
    return ann


def with_a_guest(world):
    JsonClient.login(world, "eve", auto="tictactoe")
    return login(world, "ann", auto="tictactoe")


def in_a_tournament(world):
    ann, _ = login(world, "ann"), login(world, "bob", 1)
    start(world, "ann", "bob", options={"move_timeout_s": 77})
    return ann


def at_a_table_started_early(world):
    ann, bob = login(world, "ann"), login(world, "bob", 1)
    for player in (ann, bob):
        player.do("seek", game="battle")
    ann.do("start")
    return ann


def live_game(world):
    world.run(0.5)
    [game] = world.matchmaker.node.directory.games
    return world.organise("live.game", game=game)


@pytest.mark.parametrize(
    ("meet", "rate_challenges", "why"),
    [
        (by_queue, False, None),
        (in_a_tournament, False, None),
        (by_challenge, False, "it is a challenge"),
        (by_rematch, False, "it is a rematch"),
        (at_a_table_started_early, False, "a player started its table early"),
        (by_challenge, True, None),
        (by_rematch, True, None),
        (with_a_guest, True, "one of its players is a guest"),
        (with_own_options, True, "its players chose its options"),
    ],
)
def test_a_game_says_whether_it_is_rated_while_live_and_on_record(sqlite, meet, rate_challenges, why):
    ann = meet(world := hall(record={"rate_challenges": rate_challenges}))
    live = live_game(world)
    restart_matchmaker(world)
    after_restart = world.organise("live.game", game=live["game"])
    ann.do("resign")
    world.run(3)
    sqlite.store(world.database.results[live["game"]])
    for shown in (live, after_restart, sqlite.history.replay(ReplayGame(game=live["game"]))):
        assert (shown["rated"], shown["why_unrated"]) == (why is None, why)
    assert len(sqlite.history.ratings(ListRatings())["ratings"]) == (0 if why else 2)
    assert (f"Rated: no, because {why}" if why else "Rated: yes") in run(sqlite, "games", "show", live["game"]).stdout


@pytest.mark.parametrize(("meet", "rated"), [(by_queue, 5), (by_challenge, 5), (in_a_tournament, 7)])
def test_only_a_tournament_is_free_of_the_daily_limit(sqlite, meet, rated):
    meet(world := hall(record={"rate_challenges": True})).do("resign")
    world.run(1)
    [played] = world.database.results.values()
    for played.game in range(1, 8):
        sqlite.store(played)
    assert [row["games"] for row in sqlite.history.ratings(ListRatings())["ratings"]] == [rated, rated]


def test_a_live_game_is_not_rated_once_it_is_set_aside():
    in_a_tournament(world := hall())
    world.organise("tournament.pause", tournament=1)
    world.organise("tournament.replay", tournament=1, names=["ann", "bob"])
    assert live_game(world)["why_unrated"] == "a ruling says that it does not count"


def test_the_limit_is_for_each_two_players_kind_and_day(record):
    record.store(*queued(1, 2, 3), result(4, rated=True, tournament=1), *queued(5, 6, 7, players=("BOB", "ann")))
    record.store(*queued(8, players=("Ann", "Cat")), *queued(9, kind="go"), *queued(10), now=DAY_S - 1)
    record.store(*queued(11), now=DAY_S)
    assert rated_games(record.history) == [1, 2, 3, 4, 5, 6, 8, 9, 11]
    assert record.history.replay(ReplayGame(game=7))["why_unrated"] == OVER_LIMIT


def test_a_changing_third_player_does_not_lift_the_limit(sqlite):
    games = queued(*range(1, 8), kind="tictactoe")
    for game in games:
        third = Opening(seats=[Seat(name=f"third-{game.game}")])
        game.entries[0] += third.SerializeToString()
    sqlite.store(*games)
    assert rated_games(sqlite.history) == [1, 2, 3, 4, 5]


def test_a_batch_that_fails_or_comes_twice_uses_up_no_games(sqlite):
    writer, [undated] = Writer(sqlite.engine, 10), queued(9)
    undated.ended_at = 1e18
    with pytest.raises((ValueError, OverflowError, OSError)):
        writer.write(writing(*queued(1, 2, 3), undated), 1000)
    for games in ((1, 2, 3), (1, 2, 3), (4,)):
        writer.write(writing(*queued(*games)), 1000)
    assert writer.newly_at_limit(0) == []
    writer.write(writing(*queued(5, 6)), 1000)
    assert rated_games(sqlite.history) == [1, 2, 3, 4, 5]
    assert writer.newly_at_limit(0) == Writer(sqlite.engine, 10).newly_at_limit(0) == pairs_in("chess", ["bob", "ann"])


def test_the_limit_holds_across_a_restart_a_restore_and_a_repair(tmp_path):
    before, after = Place(tmp_path / "before").play(), Place(tmp_path / "after")

    def store(place, *results, **more):
        place.use(lambda engine: Writer(engine, 10).write(writing(*results, **more), 1000))

    store(before, result(1, rated=True, tournament=1), *queued(2, 3, 4))
    store(before, *queued(5, 6, 7))
    assert after.run("restore", "-", input=before.run("backup", "-").stdout_bytes).exit_code == 0
    store(after, *queued(8), rulings=[Ruling(game=1, counts=True, winners=[0])])
    history = History("", after.folder)
    assert rated_games(history) == [1, 2, 3, 4, 5, 6]
    assert [row["games"] for row in history.ratings(ListRatings())["ratings"]] == [6, 6]


@pytest.mark.parametrize("is_backup", [False, True])
def test_games_of_format_1_keep_their_ratings_when_all_are_rated_again(tmp_path, is_backup):
    if is_backup:
        backups.restore(Settings(data_dir=tmp_path), old_backup(), overwrite=False)
    else:
        with closing(sqlite3.connect(tmp_path / database.FILE_NAME)) as connection:
            connection.executescript(Path(__file__).with_name("format_1.sql").read_text())
    history = History("", tmp_path)
    as_stored, games = history.ratings(ListRatings()), history.games(ListStoredGames())["games"]
    assert as_stored["ratings"] and all(game["rated"] != bool(game["why_unrated"]) for game in games)
    database.migrate(engine := database.connect(database.url_of("", tmp_path), writing=True))
    with engine.begin() as connection:
        ratings.rate_afresh(connection)
    engine.dispose()
    assert (history.ratings(ListRatings()), history.games(ListStoredGames())["games"]) == (as_stored, games)


def test_games_that_began_before_there_was_a_limit_are_all_rated(sqlite):
    sqlite.store(*(result(game, rated=True) for game in range(1, 8)))
    assert len(rated_games(sqlite.history)) == 7
