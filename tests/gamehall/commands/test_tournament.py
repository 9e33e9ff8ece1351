"""The organiser's commands against real halls."""

import csv
import io
from contextlib import closing, suppress

import pytest

from gamehall_clients.organiser.tokens import read_tokens
from gamehall_clients.sdk.api import Api, Unavailable
from tests.support.commands import Player, accepts, run
from tests.support.halls import GAMEHALL, wait_until
from tests.system.failover.nodes import joining


@pytest.fixture(scope="module")
def hall(module_halls):
    return module_halls.serve()


def test_importing_again_keeps_tokens_and_a_reissue_replaces_one(hall, tmp_path):
    roster, file = tmp_path / "roster.csv", tmp_path / "tokens.csv"
    roster.write_text("Name;Mail\nann;a@example.org\n=1+1;\n")
    run(hall, "players", "import", roster, "--tokens", file)
    first = read_tokens(file)
    assert file.stat().st_mode & 0o777 == 0o600 and "\n'=1+1," in file.read_text()
    roster.write_text("ann\n=1+1\nbob\n")
    run(hall, "players", "import", roster, "--tokens", file)
    assert first.items() < read_tokens(file).items()
    run(hall, "players", "reissue", "ANN", "--tokens", file)
    assert "not registered" in run(hall, "players", "reissue", "eve", "--tokens", file, status=1)
    assert [accepts(hall, row) for row in [first["ann"], *read_tokens(file).values()]] == [False, True, True, True]
    assert run(hall, "players", "import", roster, "--tokens", tmp_path / "other.csv").startswith("0 of 3")
    assert not read_tokens(tmp_path / "other.csv")
    assert "left alone" in run(hall, "players", "import", roster, "--tokens", roster, status=1)
    assert first["ann"]["token"] not in hall.log


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("create --game chess", "a roster or a size"),
        ("create --game chess a b --option colour=red", "chess.colour"),
        ("create --game chess a b --clock -1", "chess.clock_s"),
        ("create --game chess --size 8 --format swiss --rounds 7", "only 4 rounds"),
        ("create --game battle a b c --seats 7", "seats"),
        ("create --game battle a b c --seats 3 --rules strict", "for games of two seats"),
        ("show 99", "no tournament 99"),
    ],
)
def test_a_bad_request_gets_its_cause(hall, arguments, cause):
    assert cause in run(hall, "tournament", *arguments.split(), status=1)


def test_only_the_admin_token_creates_and_cancels(hall):
    create = ("tournament", "create", "--game=chess", "--size=2", "--title=[red]Open")
    assert "not the hall's admin token" in run(hall, *create, token="wrong", status=1)
    number = int(run(hall, *create))
    assert "not the hall's admin token" in run(hall, "tournament", "cancel", number, token="wrong", status=1)
    run(hall, "tournament", "cancel", number)
    assert run(hall, "tournament", "list").splitlines()[1].split()[1:5] == ["[red]Open", "chess", "league", "cancelled"]


@pytest.mark.parametrize("format_", ["league", "cup", "swiss"])
def test_names_stay_text_in_the_tables_and_the_export(hall, format_):
    names = ["[/b]", "=cmd", ":smile:"]
    number = int(run(hall, "tournament", "create", "--game=chess", "--absent-wait=0", "--format", format_, *names))
    run(hall, "tournament", "start", number)
    shown = run(hall, "tournament", "show", number, "--follow")
    assert all(word in shown for word in ["finished", *names])
    rows = csv.DictReader(io.StringIO(run(hall, "tournament", "export", number)))
    assert {row["name"] for row in rows} == {"[/b]", "'=cmd", ":smile:"}


def test_a_result_set_by_hand_shows_in_the_table_the_exports_the_game_and_the_ratings(hall, tmp_path):
    (roster := tmp_path / "roster.csv").write_text("kim\nlee\n")
    run(hall, "players", "import", roster, "--tokens", file := tmp_path / "tokens.csv")
    tokens = {name: row["token"] for name, row in read_tokens(file).items()}
    number = int(run(hall, "tournament", "create", "--game=tictactoe", "--roster", roster))
    with closing(Player(hall, "kim", tokens["kim"])) as kim, closing(Player(hall, "lee", tokens["lee"])):
        assert "Here now (2): kim, lee" in run(hall, "tournament", "check-in", number)
        run(hall, "tournament", "start", number)
        game = kim.next(event="start")["game"]
        kim.send("resign")
        kim.next(event="tournament")
    overrule = "tournament", "result", number, "kim", "lee", "1-0", "--note==[/b]\x1b"
    assert "admin token" in run(hall, *overrule, token="wrong", status=1)
    run(hall, *overrule)
    assert r"result (=[/b]\x1b)" in run(hall, "tournament", "show", number)
    assert run(hall, "tournament", "export", number).splitlines()[1].startswith("1,kim,1,")
    [change] = csv.DictReader(io.StringIO(run(hall, "tournament", "export", number, "--interventions")))
    assert (change["after"], change["note"]) == (f"lee 0-1 kim (game {game})", r"'=[/b]\x1b")
    assert "Result: kim won (the organiser set the result to lee 0-1 kim)" in run(hall, "games", "show", game)
    ratings = Api("127.0.0.1", hall.port("web")).get("/api/ratings?kind=tictactoe")["ratings"]
    assert [row["name"] for row in ratings] == ["kim", "lee"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("replay 1 a", "from 2 to 6 names"),
        ("result 1 a b", "give two names and one of 1-0"),
        ("result 1 a b c 1-0", "or all of a table and --places"),
        ("result 1 a b c --places 1,2", "for each of the 3 names"),
        ("result 1 a b c --places 10,5,0", "a number from 0 to 3"),
        ("result 1 a b c --places 2,3,0", "a 1 for the best"),
    ],
)
def test_a_repair_that_is_typed_wrongly_gets_its_cause(hall, arguments, cause):
    assert cause in run(hall, "tournament", *arguments.split(), status=2)


def test_a_table_of_a_cup_is_given_its_places_shown_exported_and_replayed(hall, tmp_path):
    (roster := tmp_path / "roster.csv").write_text("name,place_1\nmax,x\n[/b],y\nned,z\n")
    number = int(run(hall, "tournament", "create", "--game=battle", "--seats=4", "--format=cup", "--roster", roster))
    assert "3 entrants, 1 round" in run(hall, "tournament", "start", number)
    assert "give a place to each" in run(hall, "tournament", "result", number, "max", "ned", "1-0", status=1)
    for leg in range(1, 5):
        run(hall, "tournament", "result", number, "max", "[/b]", "ned", "default-1", "--places=2,1,0,2", "--leg", leg)
    run(hall, "tournament", "show", number, "--follow")  # Until it has finished. It may print an earlier view too.
    shown = [line.split() for line in run(hall, "tournament", "show", number).splitlines()]
    assert [row[:7] for row in shown[1:5]] == [
        ["Rank", "Name", "Points", "1st", "2nd", "3rd", "4th"],
        ["1", "[/b]", "12", "4", "0", "0", "0"],
        ["2", "max", "6", "0", "4", "0", "0"],
        ["3", "ned", "0", "0", "0", "0", "4"],
    ]
    [final] = [row for row in shown if row[:4] == ["1", "1", "[/b]", "12,"]]
    assert final[-3:] == ["ned", "0", "[/b]"]
    headings, *rows = csv.reader(io.StringIO(run(hall, "tournament", "export", number)))
    assert headings[-6:] == ["full_name", "roster place_1", "place_1", "place_2", "place_3", "place_4"]
    assert [[row[1], *row[-5:]] for row in rows] == [["[/b]", *"y4000"], ["max", *"x0400"], ["ned", *"z0004"]]
    assert "to be played" in run(hall, "tournament", "replay", number, "max", "ned", "[/b]")


def test_a_tournament_outlives_its_matchmaker_and_then_the_whole_hall(halls):
    def counted():
        with suppress(Unavailable):
            matches = Api("127.0.0.1", hall.port("web")).get("/api/tournaments/1")["matches"]
            return [bout["game"] for match in matches for bout in match["bouts"] if bout["points"]]

    def begin(winner, loser):
        winner.next(event="start")
        return loser.next(event="start")["game"]

    hall = halls.serve()
    run(hall, "tournament", "create", "--game=tictactoe", "--absent-wait=600", "ann", "bob", "cat")
    run(hall, "tournament", "start", 1)
    # Ann has the first round off and stays away, so the second cannot begin.
    with closing(Player(hall, "bob")) as bob, closing(Player(hall, "cat")) as cat:
        games = [begin(bob, cat)]
        with joining(hall, "gateway"):
            hall.processes("matchmaker")[0].kill()
            cat.send("resign")
        wait_until(lambda: counted() == games, "the first game to count")
        run(hall, "tournament", "create", "--game=chess", "--size=2")  # It answers when all before it is stored.
        hall.close()

    data = hall.folder / "gamehall-data"
    hall = halls.start([*GAMEHALL, "serve", "--base-port", hall.base_port, "--data-dir", data], hall.base_port)
    with closing(Player(hall, "ann")) as ann, closing(Player(hall, "bob")) as bob, closing(Player(hall, "cat")) as cat:
        for loser in (cat, bob):
            games.append(begin(ann, loser))
            loser.send("resign")
        assert [player.next(event="tournament")["rank"] for player in (ann, bob, cat)] == [1, 2, 3]
    assert counted() == games and len(set(games)) == 3


def test_unregistered_entrants_need_a_flag_where_other_machines_can_connect(halls):
    hall = halls.serve({"web.origins": '["https://hall.example"]'})
    create = ["tournament", "create", "ann", "bob", "--game", "chess"]
    assert "ann is not registered" in run(hall, *create, status=1)
    assert run(hall, *create, "--allow-guests") == "1\n"
