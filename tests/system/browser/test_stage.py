"""The stage for a projector."""

from copy import deepcopy

import pytest
from playwright.sync_api import expect

from gamehall_competitions.standings import standings
from gamehall_competitions.verdicts import enter_walkover
from tests.competitions.scripted import repair, started
from tests.support.matches import match_spec
from tests.system.browser.conftest import visitors
from tests.system.browser.line_player import line_player
from tests.system.browser.organising import admin_token, organise
from tests.system.browser.scripted_stage import MOVES, ScriptedStage, first_seat_wins, play

PROJECTOR = {"width": 1366, "height": 768}
PHONE = {"width": 390, "height": 844}
# A board's own drawing comes from its record alone.
ALL_THAT_IS_SHOWN = """() => {
  const page = document.querySelector("main").cloneNode(true);
  for (const board of page.querySelectorAll(".small-board")) board.remove();
  for (const each of page.querySelectorAll("[class='']")) each.removeAttribute("class");
  return [document.title, location.search, JSON.stringify(history.state), ...page.innerHTML.split("><")];
}"""
MISFITS = """() => {
  const page = document.documentElement;
  const bottom = innerWidth > 800 ? innerHeight : page.scrollHeight;
  const floor = { left: 0, top: 0, right: innerWidth, bottom };
  const isIn = (a, b) => a.left > b.left - 1 && a.top > b.top - 1 && a.right < b.right + 1 && a.bottom < b.bottom + 1;
  const isOver = (a, b) => a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 2 && b.top < a.bottom - 2;
  const boxes = (selector) => [...document.querySelectorAll(selector)].map((e) => [e, e.getBoundingClientRect()]);
  const [[, panel] = [null, floor]] = boxes(".showing-panel");
  const names = boxes(":is(.showing-panel, .field-list) .short-name");
  const parts = boxes(".showing-tile, .showing-panel, .champions");
  const crowded = (all) => all.filter(([, a], i) => all.slice(0, i).some(([, b]) => isOver(a, b)));
  const misfits = [
    ...names.filter(([name, box]) => !isIn(box, panel) || box.width < 2 * parseFloat(getComputedStyle(name).fontSize)),
    ...parts.filter(([, box]) => !isIn(box, floor)),
    ...crowded(names),
    ...crowded(parts),
    ...crowded(boxes(".tie-box")),
  ].map(([element]) => element.textContent);
  return page.scrollWidth > innerWidth || page.scrollHeight > bottom ? ["the page scrolls"] : misfits;
}"""

SHORTENED = """(part) => [...document.querySelectorAll(`${part} .short-name`)]
  .filter((name) => name.scrollWidth > name.clientWidth)
  .map((name) => name.textContent)"""


@pytest.fixture(scope="module")
def shared_stage(browser, hall):
    """To load the site costs more than most of these tests."""
    with visitors(browser, hall) as new_page:
        yield ScriptedStage(new_page(reduced_motion="reduce"))


@pytest.fixture
def stage(shared_stage):
    shared_stage.page.set_viewport_size(PROJECTOR)
    shared_stage.stored, shared_stage.is_away, shared_stage.full_names = None, False, {}
    return shared_stage


def field(size, **spec):
    names = [f"entrant{number}" if number % 16 else f"{number}".ljust(32, "W") for number in range(size)]
    return started(names, game="tictactoe", **spec)


def few(**spec):
    return started(["ann", "bob", "cat", "dan"], game="tictactoe", **spec)


def table(stage):
    """Each row's name and points."""
    return list(zip(stage.texts(".showing-table .short-name"), stage.texts(".showing-table .points"), strict=True))


def test_two_tournaments_look_the_same_until_the_boards_come_to_where_they_differ(stage):
    compare_two_tournaments(stage, size=7, format="swiss", games_per_pairing=2)
    compare_two_tournaments(stage, size=20, format="cup")
    compare_two_tournaments(stage, size=8, format="league", rules="strict")
    compare_two_tournaments(stage, size=24, format="cup", seats=3)


def compare_two_tournaments(stage, **spec):
    """They agree up to round 2's first board. One then has other results, play-offs and a cheater, and goes on."""
    one, other = field(**spec), field(**spec)

    def otherwise(match, leg):
        if (match.round, match.board) <= (2, 1):
            return first_seat_wins(match, leg)
        if match.round == 2 and match.board == 3:
            other.disqualify(match.bouts[leg].entrants[0], "left", match.bouts[leg].game)
        if len(match.slots) == 2 and match.board == 2:
            return (0.5, 0.5)
        return first_seat_wins(match, leg)[:: 1 if leg else -1]

    def shown(tournament):
        stage.open(tournament, "round=2&boards=1")
        stage.wait_for_boards()
        if spec["format"] != "cup":
            stage.wait_for(lambda: "/api/tournaments/9000/standings?round=2" in stage.asked)
            stage.wait_for(lambda: "after round 1" in stage.texts(".showing-panel h2")[0])
        views = [stage.page.evaluate(ALL_THAT_IS_SHOWN)]
        # The first board is ended, and then the second is brought on.
        for is_ready in (lambda: stage.texts(".tile-reason"), lambda: stage.texts(".small-board")):
            stage.press("PageDown")
            stage.wait_for(is_ready)
            stage.wait_for_boards()
            views.append(stage.page.evaluate(ALL_THAT_IS_SHOWN))
        stage.press("e")
        return views, stage.texts(".showing-panel")

    views, outcome = shown(play(one, first_seat_wins))
    other_views, other_outcome = shown(play(other, otherwise, rounds=3))

    assert one.head.is_over != other.head.is_over
    assert views == other_views
    assert views[0] != views[1] != views[2]
    assert outcome != other_outcome


def test_neither_a_cheaters_stand_in_nor_a_latecomer_is_in_the_field_before_it_plays(stage):
    tournament = play(few(rules="strict"), first_seat_wins, rounds=1)
    loser = tournament.current[0].bouts[0].entrants[1]
    tournament.disqualify(loser, "left", tournament.current[0].bouts[0].game)
    stage.open(play(tournament, first_seat_wins))
    assert stage.texts(".field-list li") == ["ann", "bob", "cat", "dan"]

    stage.press("PageDown")
    stage.wait_for_boards()
    expect(stage.page.locator(".showing")).not_to_contain_text("cheat")
    stage.press("e")
    stage.wait_for(lambda: stage.texts(".showing-table .remark") == ["cheated"])
    stage.press("n")
    assert "default-1" in stage.texts(".showing-tile .short-name")

    swiss = play(started(["ann", "bob", "cat"], game="tictactoe", format="swiss", rounds=3), first_seat_wins, rounds=2)
    repair(swiss, "admit", "admit", "zoe")
    stage.open(play(swiss, first_seat_wins), "round=1")
    assert "zoe" not in stage.texts(".showing .short-name")
    stage.press("n", "n")
    assert ("zoe", "0") in table(stage)


def test_every_name_and_board_fits_the_window(stage):
    check_fit(stage, [2], size=4, format="league")
    check_fit(stage, [0, 1], size=256, format="swiss", rounds=1)
    check_fit(stage, [1, 4], size=40, format="cup")
    assert stage.texts(".tie-round") == ["Quarter-final"] * 4 + ["Semi-final"] * 2 + ["Final"]
    check_fit(stage, [1, "end"], size=256, format="cup")
    check_fit(stage, [30], size=60, format="gauntlet")
    check_fit(stage, [2], size=100, format="cup", seats=6)


def check_fit(stage, rounds_shown, **spec):
    tournament = play(field(**spec), first_seat_wins)
    names = set(tournament.head.spec.roster)
    for round_ in rounds_shown:
        stage.open(tournament, f"round={round_}&boards={16 if round_ == 1 else 2}")
        for window in (PROJECTOR, PHONE):
            stage.page.set_viewport_size(window)
            stage.redraw()
            assert names <= set(stage.texts(":is(.showing-panel, .field-list) a")), (spec, round_)
            assert stage.page.evaluate(MISFITS) == [], (spec, round_, window)


def test_games_go_at_the_showings_pace_and_each_result_is_counted_when_its_board_gets_there(stage):
    stage.open(play(few(games_per_pairing=2), lambda _, leg: (0.5, 0.5) if leg else (0, 1)))
    sockets = []
    stage.page.on("websocket", lambda socket: sockets.append(socket))
    expect(stage.page.locator(".masthead")).to_be_hidden()
    stage.page.get_by_role("button", name="Begin").click()
    stage.wait_for_boards()
    stage.page.clock.run_for(2500 + 3200)
    assert stage.texts(".tile-caption") == ["Game 1 of 2move 3"] * 2
    assert stage.texts(".showing-tile:first-child .tile-clock") == ["1:00", "0:57"]

    stage.press("Space")
    stage.page.clock.run_for(1500)
    stage.page.reload()
    stage.wait_for(lambda: stage.texts(".tile-move") == ["move 3"] * 2)
    assert stage.texts(".pace") == ["Paused"]

    stage.press("Space", "2")
    stage.wait_for(lambda: stage.texts(".tile-move") == ["move 3", f"move {MOVES}"], 250)
    assert {points for _, points in table(stage)} == {"0"}
    stage.wait_for(lambda: stage.texts(".tile-result"), 250)
    assert stage.texts(".tile-result") == ["cat winsthree in a row"]
    assert table(stage) == [("ann", "0"), ("bob", "0"), ("cat", "1"), ("dan", "0")]

    stage.press("0", "+", "+", "e")
    stage.wait_for(lambda: table(stage) == [("ann", "1½"), ("cat", "1½"), ("bob", "½"), ("dan", "½")])
    stage.wait_for(lambda: stage.texts(".showing-head h2") == ["Round 2 of 3"], 250)
    stage.press("a", "e")
    stage.page.clock.run_for(3500)
    assert stage.page.url.endswith("?round=2&speed=4&auto=no")
    stage.press("PageUp")
    assert sum(points == "1½" for _, points in table(stage)) == 2
    stage.press("n", "n")
    assert stage.texts(".champions a") == [table(stage)[0][0]]
    assert not sockets


def test_a_large_round_is_fetched_a_group_at_a_time_and_outlasts_an_outage(stage):
    stage.open(play(field(20, format="swiss"), first_seat_wins), "boards=4&speed=32")
    stage.is_away = True
    stage.press("PageDown")
    stage.wait_for(lambda: stage.asked.count("/api/games/1") > 1, 1000)
    assert {points for _, points in table(stage)} == {"0"}

    stage.is_away = False
    stage.wait_for(lambda: stage.texts(".which") == ["Boards 5\N{EN DASH}7 of 10"], 250)
    assert [points for _, points in table(stage)].count("1") == 4
    assert not {"/api/games/8", "/api/games/9", "/api/games/10"} & set(stage.asked)


def test_boards_that_wait_for_their_games_give_way_to_those_that_have_begun(stage):
    tournament = field(8, format="swiss")
    last = tournament.current[-1]
    last.bouts[0].entrants, last.bouts[0].game = tournament.line_up(last, 0), 1
    tournament.decide(last, 0, (1, 0), "three in a row")
    stage.open(tournament, "round=1&boards=2&speed=32")
    assert stage.texts(".tile-cover") == ["Waiting for the game to start"] * 2
    stage.wait_for(lambda: stage.texts(".which") == ["Boards 3\N{EN DASH}4 of 4"], 250)


def test_play_offs_coins_byes_and_walkovers_are_told_as_they_were(stage):
    tournament = started(["ann", "bob", "cat"], game="tictactoe", format="cup")
    play(tournament, lambda *_: (0.5, 0.5), rounds=1).next_round()
    enter_walkover(tournament, tournament.current[0], 0, [0])
    tournament.finish()
    stage.open(tournament, "round=1&speed=32")
    assert stage.texts(".showing-foot")[0].startswith("Bye: ann")
    stage.wait_for(lambda: stage.texts(".tile-notes") == ["Play-off 2"], 250)
    expect(stage.page.locator(".showing")).not_to_contain_text("coin")
    stage.press("PageDown")
    stage.wait_for(lambda: stage.texts(".tile-reason") == ["A coin decided it."])
    [winner] = stage.texts(".tile-player.won a")
    stage.press("PageDown", "PageDown")
    assert stage.texts(".tile-result") == [f"{winner} winsNot played: ann did not show up"]
    assert "/api/tournaments/9000/standings?round=2" not in stage.asked


def test_the_winners_screen_says_what_broke_a_tie_and_counts_a_bye(stage):
    def draw(match, _leg):
        return (1.0,) * len(match.slots)

    stage.open(play(field(3, format="cup", seats=3), draw), "round=end")
    record, decider = stage.texts(".ceremony .facts")
    assert record == "won 0 of 3 games, and shared first place in 3"
    assert decider.endswith(" by the coin.")
    assert stage.texts(".showing-head h1") == ["Gamehall"]

    swiss = play(field(7, format="swiss"), first_seat_wins)
    stage.open(swiss, "round=end")
    second, third = standings(swiss)[1:3]
    assert second.points == third.points and second.tie_breaks["buchholz"] > third.tie_breaks["buchholz"]
    assert stage.texts(".runners-up .remark")[0] == "ahead on Buchholz"
    assert stage.page.evaluate(SHORTENED, ".ceremony") == [third.name], "one long word is shortened, and not broken"
    assert [sum(map(int, marks)) for marks in stage.texts(".by-round")] == [int(points) for _, points in table(stage)]


def test_long_full_names_are_whole_where_there_is_room(stage):
    first = "María de los Ángeles Fernández-Castellanos de la Torre"
    tournament = play(started([str(each) for each in range(38)], game="tictactoe", format="cup"), first_seat_wins)
    stage.full_names = {str(each): f"Christopher Featherstonehaugh {each}" for each in range(38)}
    for query, keys in [("", ""), ("round=2", "t")]:
        stage.open(tournament, query)
        stage.press(*keys)
        assert stage.page.evaluate(SHORTENED, ".showing-floor") == []
    stage.full_names[standings(tournament)[0].name] = first
    stage.open(tournament, "round=end")
    assert (stage.texts(".champions"), stage.page.evaluate(SHORTENED, ".ceremony")) == ([first], [])


def test_the_stage_follows_a_ruling_a_replay_and_a_cancellation(stage):
    tournament = play(few(), first_seat_wins, rounds=1)
    stage.open(tournament, "round=1")
    stage.press("e")
    repair(tournament, "result", "set_result", ["ann", "dan"], [0.5, 0.5])
    repair(tournament, "replay", "replay", ["bob", "cat"])
    stage.wait_for(lambda: stage.texts(".tile-reason") == ["Set by the organiser. As played: three in a row"], 1000)
    assert stage.texts(".tile-notes") == ["Board 2 · played again"]
    assert table(stage) == [("ann", "½"), ("bob", "0"), ("cat", "0"), ("dan", "½")]

    repair(tournament, "cancel", "set_status", "cancelled")
    stage.wait_for(lambda: stage.texts(".tile-result") == ["No resultThe tournament was cancelled"], 1000)
    stage.press("PageDown")
    assert stage.texts(".ceremony") == ["The tournament was cancelledIt stopped in round 1, and has no winner."]


def test_the_table_follows_the_repairs_of_an_earlier_round_though_the_record_is_behind_the_report(stage):
    tournament = play(few(), first_seat_wins, rounds=1)
    tournament.next_round()
    stage.open(tournament, "round=2")
    stage.wait_for(lambda: "after round 1" in stage.texts(".showing-panel h2")[0])
    stage.stored = deepcopy(tournament)
    stage.asked.clear()
    repair(tournament, "result", "set_result", ["ann", "dan"], [0.5, 0.5])
    stage.wait_for(lambda: "/api/tournaments/9000/standings?round=1" in stage.asked, 1000)
    stage.stored = None
    stage.wait_for(lambda: ("dan", "½") in table(stage), 1000)

    repair(tournament, "replay", "replay", ["bob", "cat"])
    stage.wait_for(lambda: table(stage) == [("ann", "½"), ("bob", "0"), ("cat", "0"), ("dan", "½")], 1000)
    assert stage.texts(".showing-foot strong") == ["Round 1 is being played again"]

    stage.press("p")
    repair(tournament, "result", "set_result", ["bob", "cat"], [1, 0])
    stage.wait_for(lambda: "bob winsSet by the organiser" in stage.texts(".tile-result"), 250)
    assert "Board 2" in stage.texts(".tile-notes")


def test_a_slow_game_is_followed_live_into_its_record_and_private_names_stay_off_the_screen(hall, page):
    spec = {"game": "tictactoe", "roster": ["stella", "steve"], "absent_wait_s": 600}
    number = organise(hall, "tournaments", spec=spec)["id"]
    profiles = {"stella": {"full_name": "Stella Open", "public": True}, "steve": {"full_name": "Steve Private"}}
    organise(hall, f"tournaments/{number}/profiles", profiles=profiles)
    page.goto("/account")
    page.evaluate("(token) => import('/static/js/identity.js').then((m) => m.setAdminToken(token))", admin_token(hall))
    page.clock.install()
    with line_player(hall, "stella") as stella:
        page.goto(f"/tournaments/{number}/stage?speed=32&auto=no")
        expect(page.get_by_text("Check-in: 1 of 2 here")).to_be_visible()
        expect(page.get_by_role("list", name="Entrants").get_by_role("link")).to_have_text(["Stella Open", "steve"])
        with line_player(hall, "steve") as steve:
            organise(hall, f"tournaments/{number}/start")
            first, second = (stella, steve) if stella.hear("start")["seat"] == 0 else (steve, stella)
            page.keyboard.press("l")
            expect(page.locator(".tile-live")).to_be_visible()
            first.move(5)
            expect(page.locator(".tile-move")).to_have_text("centre")

            page.keyboard.press("Space")
            with page.expect_response("**/api/games/*"):
                for player, square in [(second, 1), (first, 4), (second, 2), (first, 6)]:
                    player.move(square)
                first.hear("end")
                page.clock.fast_forward(3000)
    expect(page.locator(".tile-caption")).to_have_text("Board 1livecentre")
    expect(page.locator(".showing-table .points")).to_have_text(["0", "0"])
    page.keyboard.press("Space")
    expect(page.locator(".showing-table .points")).to_have_text(["1", "0"])
    assert "Private" not in page.content()


def test_a_match_has_no_stage(hall, page):
    spec = match_spec({"new": "first", "old": "last"}, terms={"is_local": True})
    number = organise(hall, "tournaments", spec=spec)["id"]
    page.goto(f"/tournaments/{number}/stage")
    expect(page.get_by_role("heading", level=1)).to_have_text("A match has no stage")
    expect(page.get_by_role("main").get_by_role("link")).to_have_attribute("href", f"/tournaments/{number}")
    organise(hall, f"tournaments/{number}/cancel")
