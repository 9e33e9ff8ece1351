"""A player's page and the leaderboards."""

from hashlib import sha256

from playwright.sync_api import expect

from tests.support.halls import wait_until
from tests.system.browser.controls import region
from tests.system.browser.line_player import challenge, line_player
from tests.system.browser.organising import organise, play_out

TOKEN = "5eed" * 8


def test_a_leaderboard_leads_to_a_player_whose_page_has_its_ratings_its_results_and_its_live_game(hall, page):
    organise(hall, "players", hashes=dict.fromkeys(["Petra", "<b>quinn"], sha256(TOKEN.encode()).hexdigest()))
    with (
        line_player(hall, "Petra", token=TOKEN) as petra,
        line_player(hall, "<b>quinn", token=TOKEN) as quinn,
        line_player(hall, "passer-by") as guest,
    ):
        for _ in range(2):
            for player in (quinn, petra):
                player.ask("seek", game="tictactoe")
            [game] = {player.hear("start")["game"] for player in (quinn, petra)}
            quinn.ask("resign")
            for player in (quinn, petra):
                player.hear("end")
        challenge(guest, "Petra")
        play_out(petra, guest)
        live = challenge(guest, "Petra")
        wait_until(lambda: len(page.request.get("/api/player/games?name=petra").json()["games"]) == 3)

        page.goto("/leaderboards")
        region(page, "Tic-tac-toe").get_by_role("link", name="Tic-tac-toe").click()
        page.get_by_role("searchbox").fill("PETR")
        expect(page.locator("tbody th")).to_have_text(["Petra"])
        page.get_by_role("link", name="Petra").click()
        expect(region(page, "Playing now").locator(f'a[href="/games/{live}"]')).to_be_visible()

    expect(region(page, "Ratings")).to_contain_text("Rank")
    chart = page.get_by_role("slider")
    expect(chart).to_have_attribute("aria-valuenow", "2")
    chart.press("ArrowLeft")
    expect(page.get_by_role("figure")).to_contain_text("after 1 rated game,")

    page.get_by_role("link", name="Tic-tac-toe against <b>quinn: 2 won, 0 drawn, 0 lost").click()
    games = page.locator("#games li")
    expect(games.locator(".verdict")).to_have_text(["Won", "Won"])
    expect(games.first.get_by_role("link", name="resigned")).to_have_attribute("href", f"/games/{game}")
    games.first.get_by_role("link", name="<b>quinn", exact=True).click()
    expect(games.locator(".verdict")).to_have_text(["Lost", "Lost"])

    page.goto("/players?name=PASSER-BY")
    expect(page.get_by_role("heading", level=1)).to_have_text("passer-by")
    expect(page.get_by_role("main")).to_contain_text("anybody may have used it")


def test_results_say_how_many_games_they_cover_and_add_earlier_ones_on_request(page):
    def results(route):
        score = {"kind": "go", "won": 1500, "drawn": 0, "lost": 499}
        opponents = [score | {"key": "bob", "name": "Bob"}]
        more = None if "cursor=7" in route.request.url else 7
        route.fulfill(json={"games": 2000, "as_guest": 0, "totals": [score], "opponents": opponents, "more": more})

    busy = page.request.get("/api/player?name=busy").json() | {"kinds": [{"kind": "go", "games": 4000}]}
    page.route("**/api/player?*", lambda route: route.fulfill(json=busy))
    page.route("**/api/player/results?*", results)
    page.goto("/players?name=busy")
    expect(page.locator(".totals")).to_contain_text("Results of the latest 2,000 games. 1 game does not count.")
    page.get_by_role("button", name="Count earlier games").click()
    expect(page.get_by_role("link", name="Go against Bob: 3,000 won, 0 drawn, 998 lost")).to_be_visible()
    expect(page.get_by_role("main")).not_to_contain_text("the latest")


def test_an_open_page_follows_a_ruling_that_changes_no_rating(page):
    score = {"kind": "go", "won": 1, "drawn": 0, "lost": 0}

    def results(route):
        opponents = [score | {"key": "bob", "name": "Bob"}]
        route.fulfill(json={"games": 1, "as_guest": 0, "totals": [score], "opponents": opponents, "more": None})

    idle = page.request.get("/api/player?name=idle").json() | {"kinds": [{"kind": "go", "games": 1}]}
    page.route("**/api/player?*", lambda route: route.fulfill(json=idle))
    page.route("**/api/player/results?*", results)
    page.clock.install()
    page.goto("/players?name=idle")
    expect(page.get_by_role("link", name="Go against Bob: 1 won, 0 drawn, 0 lost")).to_be_visible()
    expect(page.locator("#games")).to_contain_text("There is no such game.")
    score.update(won=0, lost=1)
    page.clock.fast_forward("01:10")
    expect(page.get_by_role("link", name="Go against Bob: 0 won, 0 drawn, 1 lost")).to_be_visible()


def test_a_leaderboard_opens_at_the_page_that_has_a_player_and_an_empty_one_says_how_to_be_rated(page):
    def ratings(route):
        row = {"kind": "go", "rating": 1, "mu": 25, "sigma": 8, "games": 1, "total": 201, "rank": 95}
        is_asked = any(each in route.request.url for each in ("player=tied", "page=2"))
        route.fulfill(json={"ratings": [row | {"name": "Tied", "position": 101}] if is_asked else [], "more": None})

    page.route("**/api/ratings?*", ratings)
    page.goto("/leaderboards/go?name=tied")
    expect(page.locator("tr[aria-current]")).to_contain_text("95Tied")
    expect(page.get_by_role("navigation", name="Pages")).to_contain_text("Page 2 of 3")
    page.get_by_role("link", name="Previous").click()
    expect(page.get_by_role("main")).to_contain_text("A player gets a rating by playing other registered players")
