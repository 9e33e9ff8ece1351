"""Nine sandboxed programs, one of which crashes, play a league of hearts through a referee's death."""

import csv
import io
import subprocess
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

import psutil
import pytest

from gamehall_clients.sdk.api import Api
from tests.gamehall.local.tournament_run.runs import (
    outcome,
    printed,
    processes_of,
    running,
    standings,
    stored_games,
    web_port,
    write_roster,
)
from tests.support.halls import gamehall, require_program, wait_until

CHOICES = {"ann": 0, "bob": 1, "cat": 2, "dan": 3, "eve": 4, "fay": 5, "gus": 6, "hal": 7, "crasher": -1}
SEATS = 4
LEAGUE_S = 300
"""For some fifty games, on a machine that is busy with other tests."""

pytestmark = pytest.mark.timeout(LEAGUE_S + 100)


@dataclass
class League:
    table: str
    news: str
    sheet: list[dict]
    games: list[dict]
    moved_game: int
    hand_overs: int


def busy_referee(api):
    """The name of the one that has a game, if any has."""
    nodes = api.get("/api/status")["nodes"]
    return next((node["name"] for node in nodes if node["role"] == "referee" and node["games"]), "")


@pytest.fixture(scope="module")
def league(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hearts")
    (gate := folder / "gate").mkdir()
    subprocess.run([require_program("cc"), Path(__file__).with_name("hearts.c"), "-o", folder / "hearts"], check=True)
    write_roster(folder, {name: ("stdio", "./hearts", choice, gate / "open") for name, choice in CHOICES.items()})
    flags = "--game openspiel.hearts --option pass_cards=false --concurrency 1 --data-dir kept"
    with running(folder, *flags.split(), "--share", gate) as run:
        api = Api("127.0.0.1", web_port(run))
        wait_until(lambda: "waiting at the gate" in printed(folder / "kept"), "the middle of the first game")
        [held] = [each["game"] for each in api.get("/api/live")["games"]]
        wait_until(lambda: busy_referee(api), "the referee to report its game")
        first = busy_referee(api)
        [referee] = [child for child in psutil.Process(run.pid).children() if "referee" in child.cmdline()]
        referee.kill()
        wait_until(lambda: busy_referee(api) not in ("", first), "a new referee to have the game")
        hand_overs = api.get("/api/status")["hand_overs"]
        (gate / "open").touch()
        table, news = outcome(run, LEAGUE_S)
        assert processes_of(folder) == []
    exported = gamehall("tournament", "export", 1, "--data-dir", folder / "kept").stdout
    sheet = list(csv.DictReader(io.StringIO(exported.removeprefix("\ufeff"))))
    return League(table, news, sheet, stored_games(folder / "kept"), held, hand_overs)


def merits(game):
    """By seat: the score, but the crasher is below everybody however its stand-in did."""
    return [-1 if name == "crasher" else score for name, score in zip(game["players"], game["scores"], strict=True)]


def test_the_game_that_lost_its_referee_went_on_at_another_and_no_game_was_played_again(league):
    [moved] = [game for game in league.games if game["game"] == league.moved_game]
    assert (league.hand_overs >= 1, moved["reason"]) == (True, "game_over")
    assert not any(game["ruling"] for game in league.games)


def test_each_games_places_follow_from_its_scores(league):
    for game in league.games:
        assert sum(game["scores"]) in (3 * 26, 26)  # Each has 26 less its hearts, unless one has shot the moon.
        assert game["places"] == [1 + sum(other > own for other in merits(game)) for own in merits(game)]


def test_the_table_follows_from_the_stored_scores(league):
    points, places, scores = Counter(), defaultdict(Counter), defaultdict(list)
    for game in league.games:
        for name, own in zip(game["players"], all_merits := merits(game), strict=True):
            points[name] += sum(own > other for other in all_merits) + (all_merits.count(own) - 1) / 2
            places[name][1 + sum(other > own for other in all_merits)] += 1
            scores[name].append(own)
    for row in league.sheet[:-1]:
        name = row["name"]
        assert (float(row["points"]), float(row["mean_score"])) == (points[name], pytest.approx(mean(scores[name])))
        assert [int(row[f"place_{place}"]) for place in (1, 2, 3, 4)] == [places[name][each] for each in (1, 2, 3, 4)]
    ranked = [points[row["name"]] for row in league.sheet]
    assert ranked == sorted(ranked, reverse=True)
    assert standings(league.table) == [(row["rank"], row["name"], f"{points[row['name']]:g}") for row in league.sheet]


def test_all_have_had_each_seat_equally_often(league):
    sittings = Counter((name, seat) for game in league.games for seat, name in enumerate(game["players"]))
    [rounds] = {sittings[name, seat] for name in CHOICES for seat in range(SEATS)}
    assert {int(row["played"]) for row in league.sheet} == {rounds * SEATS}
    assert len(league.games) == 3 * rounds * SEATS > 0


def test_the_crasher_is_last_with_nothing_and_nobody_else_is_blamed(league):
    last = league.sheet[-1]
    assert (last["rank"], last["name"], float(last["points"]), last["mean_score"]) == ("9", "crasher", 0, "")
    assert "the program of crasher crashed (Segmentation fault)" in league.news
    for game in league.games:
        assert [run["name"] for run in game["runs"] if run["fault"]] == ["crasher"] * ("crasher" in game["players"])


def test_house_players_fill_the_field_and_are_not_ranked(league):
    seated = {name for game in league.games for name in game["players"]}
    assert seated - CHOICES.keys() == {"default-1", "default-2", "default-3"}
    assert {row["name"] for row in league.sheet} == CHOICES.keys()
    assert "3 house players fill the field" in league.news


def test_each_table_has_one_seed_of_its_own_and_rotates_its_seats(league):
    deals = defaultdict(list)
    for game in league.games:
        deals[game["seed"]].append(game["players"])
    for orders in deals.values():
        assert orders == [orders[0][-turn:] + orders[0][:-turn] for turn in range(SEATS)]
    assert len(deals) == len(league.games) / SEATS
