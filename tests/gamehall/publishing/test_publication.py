"""What a publication has, for each kind of tournament, and when there is none."""

import re

import pytest

from gamehall.publishing import game_lists
from gamehall.publishing.publication import publish
from gamehall.publishing.sources import RunningHall
from gamehall_clients import ClientError
from gamehall_clients.organiser import retries
from gamehall_clients.sdk.api import Api, Unavailable
from tests.matchmaker.tournaments.test_finals import Season
from tests.support.fake_runner import seat_house
from tests.support.lobby_clients import JsonClient
from tests.support.matches import SimulatedMatch
from tests.support.organiser import create, show, start
from tests.support.publications import files_in, play_out, published, read, source_of
from tests.support.stored_games import run
from tests.system.simulation.world import World

NAMES = ("ann", "<b>&", "cat")


def played(names=NAMES, **spec):
    world = World.hall()
    seat_house(world, spec.get("game", "tictactoe"))
    clients = [JsonClient.login(world, name) for name in names]
    start(world, *names, **spec)
    play_out(world, clients)
    return world


def broken_links(folder):
    """Of the HTML files, as they are without a script."""
    links = [
        (page, target)
        for page in folder.rglob("*.html")
        for target in re.findall(r'(?:href|src)="([^#"]+)"', page.read_text())
    ]
    return [(page.name, target) for page, target in links if not (page.parent / target).is_file()]


@pytest.mark.parametrize(
    "spec",
    [{"format": "cup"}, {"format": "swiss", "game": "picks", "seats": 3, "rounds": 1}],
    ids=["cup", "tables"],
)
def test_a_tournament_is_published_with_its_table_its_rounds_and_every_game(sqlite, picks, spec):
    world = played((*NAMES, "dan", "eve"), **spec)
    folder, outcome = published(world, sqlite)
    report = show(world)
    assert outcome.games == len(world.database.results) > 0 and not outcome.complaints
    assert read(folder, "data/tournament.json")["standings"] == report["standings"]
    assert read(folder, f"data/standings-{report['head']['round']}.json")["standings"] == report["standings"]
    assert not any(row["points"] for row in read(folder, "data/standings-0.json")["standings"])
    for game in world.database.results:
        assert all(step["state"]["view"] for step in read(folder, f"games/{game}-0.json")["steps"])
        assert read(folder, f"games/{game}.json.txt")["game"] == game
    table = (folder / "index.html").read_text()
    assert "&lt;b&gt;&amp;" in table and "<b>" not in table and "The hall" in table
    assert not broken_links(folder)
    assert not [name for name in files_in(folder) if re.search(r"(^|/)[_.]", name)]


def test_an_arenas_final_is_published_without_the_ladders_games(sqlite):
    season = Season()
    season.final()
    report = season.play_out()
    folder, outcome = published(season.world, sqlite)
    games = {bout["game"] for match in report["matches"] for bout in match["bouts"]}
    assert {int(page.stem) for page in folder.glob("games/*.html")} == games < set(season.world.database.results)
    assert not outcome.complaints


def test_a_match_lists_all_its_games_page_by_page(sqlite, monkeypatch):
    monkeypatch.setattr(game_lists, "GAMES_PER_PAGE", 3)
    match = SimulatedMatch(games=6)
    match.finish()
    folder, _ = published(match.world, sqlite)
    pages = [page.read_text() for page in sorted(folder.glob("lists/all-*.html"))]
    listed = [int(game) for page in pages for game in re.findall(r"games/(\d+)\.html", page)]
    assert sorted(listed) == sorted(match.world.database.results) and len(listed) == 6
    assert [("Newer" in page, "Older" in page) for page in pages] == [(False, True), (True, False)]
    assert "new against old" in (folder / "index.html").read_text() and not broken_links(folder)


def test_the_command_reports_a_game_that_is_not_on_record(record):
    world = played()
    lost = min(world.database.results)
    source_of(world, record, without=[lost])
    ran = run(record, "tournament", "publish", 1, folder := record.folder / "www", "--title", "Spring & Co")
    assert ran.exit_code == 0 and "2 games" in ran.stdout
    assert ran.stderr == f"Warning: game {lost} is left out: it is not on record\n"
    assert read(folder, "data/contents.json")["missing_games"] == [lost]
    assert "Spring &amp; Co" in (folder / "index.html").read_text()


def test_a_tournament_is_refused_until_it_is_over(sqlite):
    world = World.hall()
    create(world, "ann", "bob")
    with pytest.raises(ClientError, match="tournament 1 is open, and only one that is over"):
        published(world, sqlite)
    with pytest.raises(ClientError, match="there is no tournament 2"):
        published(world, sqlite, 2)
    assert not (sqlite.folder / "www").exists()
    world.organise("tournament.cancel", tournament=1)
    folder, outcome = published(world, sqlite)
    assert outcome.games == 0 and "cancelled" in (folder / "index.html").read_text() and not broken_links(folder)


def test_a_game_that_a_cancellation_overtook_is_not_published_as_live(sqlite):
    world = World.hall()
    for name in "ann", "bob":
        JsonClient.login(world, name)
    start(world, "ann", "bob")
    world.organise("tournament.cancel", tournament=1)
    assert show(world)["matches"][0]["bouts"][0]["game"]
    folder, outcome = published(world, sqlite)
    assert not read(folder, "data/tournament.json")["matches"][0]["bouts"][0]["game"] and not outcome.complaints


def test_a_correction_during_the_work_leaves_the_earlier_publication(sqlite):
    world = played()
    folder, _ = published(world, sqlite)
    before = files_in(folder)

    def correct(items, name):
        if name == "Rounds":
            world.organise("tournament.result", tournament=1, names=["ann", "cat"], points=[0.5, 0.5])
            source_of(world, sqlite)
        return items

    with pytest.raises(ClientError, match="the organiser changed tournament 1 meanwhile"):
        publish(source_of(world, sqlite), folder, track=correct)
    assert files_in(folder) == before


def test_a_hall_is_asked_without_a_token_and_again_while_it_is_busy(monkeypatch):
    answers, tokens = [Unavailable("too many requests"), {"title": "Busy"}], []

    def get(api, _path):
        tokens.append(api.token)
        if isinstance(answer := answers.pop(0), Exception):
            raise answer
        return answer

    monkeypatch.setattr(Api, "get", get)
    monkeypatch.setattr(Api, "check_reachable", lambda _: None)
    monkeypatch.setattr(retries, "POLL_S", 0)
    assert RunningHall(1, Api("127.0.0.1", 1, "admin")).title() == "Busy"
    assert tokens == ["", ""]
