import re
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.system.browser.line_player import challenge, line_player

MARKUP = "<img src=x><b>bold</b>"
UNDESCRIBED = {"title": "", "summary": "", "emblem": None}
PAGES = ["/", "/games", "/tournaments", "/tournaments/new", "/arenas", "/account", "/cluster"]


def card(page, heading):
    return page.get_by_role("region", name=heading)


def answer(page, path, **body):
    """Stand in for the hall, with what it would be slow or unwilling to produce."""
    page.route(re.compile(rf"/api/{path}(\?|$)"), lambda route: route.fulfill(json={"more": None, **body}))


@pytest.mark.parametrize("game", ["Tic-tac-toe", "Corral"])
def test_one_click_starts_a_game_against_the_house(page, game):
    page.goto("/")
    page.get_by_role("link", name=f"Play {game} against").click()

    expect(page).to_have_url(re.compile(r"/games/\d+$"))
    number = page.url.rpartition("/")[2]
    page.goto("/")
    expect(card(page, "Live games")).to_contain_text(f"{game} · game {number}")
    expect(card(page, "Who is here").get_by_text("you", exact=True)).to_be_visible()
    expect(page.get_by_text("Your game is still on.")).to_be_visible()


def test_an_empty_hall_offers_a_demonstration(page):
    answer(page, "live", games=[], total=0)
    # Chess would keep the house thinking throughout the other tests.
    page.route("/api/demonstrations", lambda route: route.continue_(post_data={"kind": "tictactoe"}))
    page.goto("/")
    page.get_by_role("button", name="Start a demonstration").click()

    expect(page).to_have_url(re.compile(r"/games/\d+$"))


def test_players_come_and_go_without_disturbing_focus_or_selection(page, hall):
    with line_player(hall, "front-zoe", games=["go"]):
        page.goto("/")
        link = page.get_by_role("link", name="Challenge front-zoe to Go")
        link.focus()
        link.select_text()
        with line_player(hall, "front-abe"):
            expect(card(page, "Who is here")).to_contain_text("front-abe")
        expect(card(page, "Who is here")).not_to_contain_text("front-abe")

        expect(link).to_be_focused()
        assert page.evaluate("String(getSelection())") == "Challenge"
        expect(link).to_have_attribute("href", "/play/go?opponent=front-zoe")


def test_the_operators_title_and_welcome_are_text_and_the_games_are_in_the_operators_order(new_page):
    page = new_page(viewport={"width": 360, "height": 740})
    hall = page.request.get("/api/hall").json()
    games = {"go": hall["games"]["go"], "nine_mens_morris": hall["games"]["chess"] | UNDESCRIBED}
    answer(page, "hall", **hall | {"title": MARKUP, "welcome": f"Hello.\n\n{MARKUP}", "games": games})
    page.goto("/")

    expect(page.get_by_role("heading", level=1)).to_have_text(MARKUP)
    expect(page.locator(".welcome p")).to_have_text(["Hello.", MARKUP])
    expect(page.locator(".invitation h2")).to_have_text(["Go", "Nine mens morris"])
    expect(page.locator(".invitation p")).to_have_text([games["go"]["summary"], "For 2 players."])
    expect(page.locator(".invitation img")).to_have_attribute("src", games["go"]["emblem"])
    expect(page.locator(".invitation .initials")).to_have_attribute("data-initials", "NM")

    page.locator(".brand span").evaluate("(title) => { title.textContent = 'W'.repeat(60); }")
    for link in page.locator(".masthead a").all():
        expect(link).to_be_in_viewport(ratio=0.99)


def test_a_site_for_watching_offers_no_game(page):
    answer(page, "hall", **page.request.get("/api/hall").json() | {"watch_only": True})
    answer(page, "live", games=[], total=0)
    page.goto("/")

    expect(card(page, "Live games")).to_contain_text("The hall is quiet")
    expect(card(page, "Who is here")).to_contain_text("house")
    expect(page.locator("main").get_by_role("button")).to_have_count(0)
    expect(page.locator("a[href^='/play/']")).to_have_count(0)
    expect(page.get_by_role("link", name="Sign in")).to_have_count(0)


def test_a_tournament_has_a_link_to_its_stage_and_a_match_has_none(page):
    cup = {"id": 1, "title": "Cup", "game": "go", "format": "cup", "status": "finished", "entrants": 2}
    answer(page, "tournaments", tournaments=[cup, cup | {"id": 2, "match": True, "round": 1, "rounds": 1}], total=2)
    page.goto("/")

    expect(card(page, "Tournaments").get_by_role("listitem")).to_have_count(2)
    expect(page.get_by_role("link", name="The stage of")).to_have_attribute("href", "/tournaments/1/stage")


def test_a_family_of_eighty_games_is_a_list_to_search_and_its_house_players_hide_nobody(page):
    hall = page.request.get("/api/hall").json()
    family = ["openspiel.connect_four", *(f"openspiel.game_{number}" for number in range(79))]
    hall["games"] |= dict.fromkeys(family, hall["games"]["tictactoe"] | UNDESCRIBED)
    answer(page, "hall", **hall)
    house = {"name": "openspiel.game_0-random", "house": True, "available": False, "games": []}
    pages = {"1": {"players": [house], "more": 2}, "2": {"players": [house | {"name": "zoe", "house": False}]}}
    page.route("**/api/players?*", lambda route: route.fulfill(json={"total": 2, **pages[route.request.url[-1]]}))
    page.goto("/")

    expect(card(page, "Who is here").get_by_role("listitem").first).to_contain_text("zoe")
    expect(page.locator(".invitation")).to_have_count(5)
    page.get_by_label("Find a game").fill("connect_f")
    card(page, "OpenSpiel games").get_by_role("link").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Play Connect four (OpenSpiel)")
    expect(page.get_by_label("Kind of game", exact=True)).to_have_value("openspiel.connect_four")


def test_names_and_titles_with_markup_stay_text(page):
    player = {"name": MARKUP, "registered": True, "house": False, "available": True, "games": ["go"]}
    cup = {"id": 1, "title": MARKUP, "game": "go", "format": "cup", "status": "open", "entrants": 2}
    answer(page, "players", players=[player], total=1)
    answer(page, "tournaments", tournaments=[cup], total=1)
    answer(page, "ratings", ratings=[{"kind": "go", "rank": 1, "name": MARKUP, "rating": 3.0, "games": 1}])
    page.goto("/")

    for heading in ("Who is here", "Tournaments", "Leaderboards"):
        expect(card(page, heading)).to_contain_text(MARKUP)
    expect(page.locator("main img:not(.emblem), main b")).to_have_count(0)
    for heading in ("Who is here", "Leaderboards"):
        name = card(page, heading).get_by_role("link", name=MARKUP, exact=True)
        expect(name).to_have_attribute("href", f"/players?{urlencode({'name': MARKUP})}")
    expect(card(page, "Leaderboards").get_by_role("link", name="Go")).to_have_attribute("href", "/leaderboards/go")


def test_a_command_is_copied_with_this_host_and_its_port(new_page, hall):
    page = new_page(permissions=["clipboard-read"])
    page.goto("/")
    page.get_by_role("button", name="Copy the Text command").click()

    assert page.evaluate("navigator.clipboard.readText()").strip() == f"nc 127.0.0.1 {hall.port('text')}"


def test_the_record_is_filtered_and_paged_through_the_address(page, hall):
    with line_player(hall, "front-ann") as ann, line_player(hall, "front-bob"):
        for _ in range(26):
            challenge(ann, "front-bob")
            ann.ask("resign")
            ann.hear("end")
    games = card(page, "The record").get_by_role("listitem")

    page.goto("/games")
    page.get_by_label("Player").fill("front-ann ")
    page.get_by_label("Player").press("Enter")
    expect(page).to_have_url("/games?player=front-ann")
    page.get_by_role("link", name="Older").click()
    expect(games).to_have_count(1)
    expect(games).to_contain_text("front-ann resigned")

    page.go_back()
    expect(games).to_have_count(25)
    expect(page.get_by_label("Player")).to_have_value("front-ann")

    loser = games.first.get_by_role("link", name="front-ann").first
    expect(loser).to_have_attribute("href", "/players?name=front-ann")
    loser.click(trial=True)  # It lies over the link of the whole row.
    games.first.click(position={"x": 20, "y": 20})
    expect(page).to_have_url(re.compile(r"/games/\d+$"))

    for words, reason in [("Ran out of time", "timeout"), ("three in a row", "three_in_a_row")]:
        with page.expect_request(re.compile(f"/api/games\\?reason={reason}&")):
            page.goto(f"/games?reason={words}")


def test_a_wrong_filter_is_explained(page):
    page.goto("/games?tournament=first")

    expect(card(page, "The record")).to_contain_text("tournament: Input should be a valid integer")


def test_the_chosen_theme_outlasts_a_reload(page):
    page.goto("/")
    page.get_by_role("button", name="Dark theme", pressed=False).click()
    page.reload()

    expect(page.locator("html")).to_have_css("color-scheme", "dark")


def test_an_unknown_address_leads_back_to_the_hall_by_keyboard(page):
    page.goto("/cellar")
    expect(page.get_by_role("heading", name="No such page")).to_be_visible()
    for key in ("Tab", "Enter", "Tab", "Enter"):
        page.keyboard.press(key)

    expect(page.get_by_role("heading", name="Take a seat")).to_be_visible()


def test_no_page_is_wider_than_a_phone(new_page):
    page = new_page(viewport={"width": 360, "height": 740})
    for path in PAGES:
        page.goto(path)
        expect(page.locator("main .card").first).to_be_visible()
        expect(page.get_by_text("Loading…")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path


def test_a_protocol_that_the_site_does_not_know_is_listed_as_the_hall_describes_it(page):
    about = page.request.get("/api/hall").json()
    about["ports"]["shogi"] = 7499
    about["protocols"]["shogi"] = {"title": "Shogi", "summary": "The CSA protocol"}
    page.route("/api/hall", lambda route: route.fulfill(json=about))
    page.goto("/")
    listed = page.get_by_role("region", name="Connect a bot").get_by_role("listitem")
    expect(listed).to_have_count(len(about["ports"]) - 1)  # All but the web port.
    expect(listed.last).to_contain_text("Shogi port 7499The CSA protocolnc 127.0.0.1 7499")
