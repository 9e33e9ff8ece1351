import json

from playwright.sync_api import expect

from tests.support.halls import wait_until
from tests.system.browser.line_player import challenge, line_player

MARKUP = '<img src=x onerror="alert(1)"><b>bold</b>'


def marks(page):
    return page.locator(".board-frame .marks .mark")


def test_game_is_watched_through_a_referees_death_then_replayed_and_downloaded(page, hall):
    with line_player(hall, "crosses") as crosses, line_player(hall, "noughts") as noughts:
        game = challenge(crosses, "noughts")
        page.goto(f"/games/{game}")
        crosses.move(1)
        noughts.move(5)
        expect(marks(page)).to_have_count(2)

        referees = hall.processes("referee")
        for referee in referees:
            referee.kill()
        crosses.move(2)
        expect(marks(page)).to_have_count(3)
        noughts.move(9)
        crosses.move(3)
    expect(page.locator(".verdict")).to_have_text("noughts winsThree in a row")

    page.get_by_role("slider").fill("1")
    expect(marks(page)).to_have_count(1)
    page.get_by_role("heading", level=1).click()
    page.keyboard.press("ArrowRight")
    expect(marks(page)).to_have_count(2)
    page.get_by_label("Speed").select_option("16")
    page.get_by_role("button", name="Play", exact=True).click()
    expect(marks(page)).to_have_count(5)

    with page.expect_download() as download:
        page.get_by_role("link", name="Download JSON").click()
    assert [step["action"] for step in json.loads(download.value.path().read_text())["steps"]] == [1, 5, 2, 9, 3]
    wait_until(lambda: len(set(hall.processes("referee")) - set(referees)) == len(referees), "new referees")


def test_comments_and_a_forfeits_reason_stay_text(page, hall):
    with line_player(hall, "one") as one, line_player(hall, "other"), line_player(hall, "<u>fan</u>") as fan:
        game = challenge(one, "other")
        page.goto(f"/games/{game}")
        expect(page.locator(".verdict")).to_have_text("one to move")
        fan.ask("observe", game=game)
        page.get_by_label("Your comment").fill(MARKUP)
        page.keyboard.press("Enter")
        assert fan.hear("comment")["text"] == MARKUP
        fan.ask("comment", text=MARKUP)
        expect(page.get_by_role("log").locator("p").last).to_have_text(f"<u>fan</u> {MARKUP}")

        one.ask("resign", reason=MARKUP, fault=True)
        expect(page.locator(".summary")).to_contain_text(f"Why one forfeited: {MARKUP}")
        expect(page.locator("main").locator("img, b, u")).to_have_count(0)


def test_replay_follows_its_pages_to_any_step(page, hall):
    """The hall's own pages would need a game of a thousand moves, so these are cut down to two steps."""

    def cut_short(route):
        replay = route.fetch().json()
        steps = replay["steps"]
        route.fulfill(json={**replay, "steps": steps[:2], "more": steps[2]["step"] if steps[2:] else None})

    with line_player(hall, "left") as left, line_player(hall, "right") as right:
        game = challenge(left, "right")
        for player, action in zip([left, right] * 3, [1, 5, 2, 9, 3], strict=False):
            player.move(action)
    page.route(f"**/api/games/{game}*", cut_short)
    wait_until(lambda: page.request.get(f"/api/games/{game}").ok, "the record")
    page.goto(f"/games/{game}")
    expect(marks(page)).to_have_count(5)
    page.get_by_role("slider").fill("2")
    expect(marks(page)).to_have_count(2)


def test_unknown_game_says_so(page):
    page.goto("/games/987654321")
    expect(page.get_by_role("heading", level=1)).to_have_text("There is no game 987654321")
