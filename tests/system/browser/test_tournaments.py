"""Tournaments as an organiser and an onlooker see them."""

import re
from urllib.parse import urlsplit

from playwright.sync_api import expect

from tests.support.rosters import CANVAS
from tests.system.browser.controls import confirm, press, region, unlock
from tests.system.browser.line_player import line_player
from tests.system.browser.organising import admin_token, organise, play_out, started

MARKUP = "<img src=x onerror=alert(1)>"


def test_an_organiser_creates_pauses_and_repairs_a_tournament_and_follows_it_to_its_end(hall, page):
    urls = []
    page.on("request", lambda request: urls.append(request.url))
    page.goto("/tournaments/new")
    unlock(page, "a guess")
    expect(page.get_by_role("alert")).to_contain_text("not the hall's admin token")
    unlock(page, admin_token(hall))
    page.get_by_label("Title").fill(MARKUP)
    page.get_by_label("Game", exact=True).select_option("tictactoe")
    page.get_by_label("Games a pairing").fill("2")
    page.locator("[name=move_timeout_s]").fill("300")
    page.get_by_label("Roster", exact=True).fill("una\nUNA")
    press(page, "Create tournament")
    expect(page.get_by_role("alert")).to_contain_text("line 2: UNA is already on line 1")
    page.get_by_label("Roster", exact=True).fill("Class 4b\n\nSeat\tName\n1\tuna\n2\t<b>vic\n")
    press(page, "Create tournament")
    expect(page.get_by_role("heading", level=1)).to_have_text(MARKUP)
    expect(region(page, "Organiser")).to_contain_text("It takes at most")

    with line_player(hall, "una") as una:
        expect(page.get_by_role("list", name="Here now")).to_have_text("una")
        expect(page.get_by_role("list", name="Never seen")).to_have_text("<b>vic")
        with line_player(hall, "<b>vic") as vic:
            expect(region(page, "Check-in")).to_contain_text("2 of 2 here")
            press(page, "Start")
            confirm(page, "Start")
            expect(region(page, "Round 1").get_by_role("link", name="Watch <b>vic v una")).to_have_count(1)
            expect(region(page, "Boards").locator(".small-board")).to_be_visible()

            press(page, "Pause")
            page.get_by_label("Note").fill(MARKUP)
            game = play_out(una, vic)
            expect(page.locator(".rounds")).to_contain_text("1 of 2 decided, 1 under way")
            expect(page.get_by_label("Note")).to_be_focused()
            confirm(page, "Pause")
            expect(region(page, "Interventions on record").locator("blockquote")).to_have_text(MARKUP)

            press(page, "Repair <b>vic v una")
            page.get_by_label("Ruling").select_option(label="<b>vic wins")
            press(page, "Overrule")
            expect(page.get_by_role("alert")).to_contain_text("choose which")
            page.get_by_label("Game", exact=True).select_option("1")
            confirm(page, "Overrule")
            press(page, "Resume")
            confirm(page, "Resume")
            play_out(una, vic)
            expect(region(page, "Winner")).to_contain_text("<b>vic2 points")

    region(page, "Cross-table").get_by_role("link", name="set by the organiser").first.click()
    expect(page).to_have_url(re.compile(f"/games/{game}$"))
    expect(page.locator(".verdict")).to_contain_text("<b>vic winsOverruled. As played")
    page.goto("/tournaments")
    expect(page.get_by_role("link", name=MARKUP).first).to_contain_text("Finished")
    assert not [url for url in urls if admin_token(hall) in url or "guess" in url]


def test_a_cups_bracket_fills_in_without_taking_the_focus_and_a_tie_can_be_replayed(hall, page):
    number = started(hall, format="cup", roster=["seed1", "seed2", "seed3"], absent_wait_s=600)
    page.goto(f"/tournaments/{number}")
    contenders = region(page, "Bracket").locator(".contender")
    expect(contenders).to_contain_text(["seed1", "Bye", "seed2", "seed3", "seed1", "To be decided"])
    page.get_by_label("Round to show").focus()

    with line_player(hall, "seed2") as second, line_player(hall, "seed3") as third:
        game = play_out(second, third)
    expect(contenders).to_contain_text(["seed1", "Bye", "seed2", "seed3 goes through", "seed1", "seed3"])
    expect(contenders.nth(3).locator("a.mark")).to_have_attribute("href", f"/games/{game}")
    organise(hall, f"tournaments/{number}/result", names=["seed3", "seed1"], points=[1, 0])
    expect(region(page, "Winner")).to_contain_text("seed3")
    expect(page.get_by_label("Round to show")).to_be_focused()

    press(page, "Organise")
    unlock(page, admin_token(hall))
    page.get_by_label("Round to show").select_option(label="Semi-finals")
    press(page, "Repair seed2 v seed3")
    confirm(page, "Overrule")
    expect(region(page, "Interventions on record")).to_contain_text(f"Set aside: game {game}")
    expect(page.locator(".title-bar")).to_contain_text("Paused")
    organise(hall, f"tournaments/{number}/cancel")


def test_a_large_cups_bracket_has_no_box_for_a_bye(hall, page):
    number = started(hall, format="cup", roster=[f"cup{seed}" for seed in range(40)], absent_wait_s=600)
    page.goto(f"/tournaments/{number}")
    expect(region(page, "Bracket").locator(".tier").first.locator(".tie")).to_have_count(8)
    expect(region(page, "Bracket").get_by_role("link")).to_have_count(40)
    organise(hall, f"tournaments/{number}/cancel")


def test_an_organiser_changes_the_field_and_cancels_only_after_confirming(hall, page):
    number = organise(hall, "tournaments", spec={"game": "chess", "roster": ["early", "leaver"]})["id"]
    page.goto(f"/tournaments/{number}")
    press(page, "Organise")
    unlock(page, admin_token(hall))
    press(page, "Cancel tournament")
    confirm(page, "Not now")
    press(page, "Admit")
    page.get_by_label("Name", exact=True).fill("early")
    press(page.get_by_role("dialog"), "Admit")
    expect(page.get_by_role("alert")).to_have_text("early is already entered")
    page.get_by_label("Name", exact=True).fill("late")
    confirm(page, "Admit")
    press(page, "Withdraw")
    page.get_by_label("Entrant", exact=True).select_option("leaver")
    confirm(page, "Withdraw")
    expect(page.get_by_role("list", name="Never seen").get_by_role("listitem")).to_have_text(["early", "late"])
    press(page, "Cancel tournament")
    confirm(page, "Cancel the tournament")
    expect(page.locator(".title-bar")).to_contain_text("Cancelled")


def test_a_tournament_that_is_not_there_says_so(page):
    page.goto("/tournaments/999999")
    expect(page.get_by_role("heading", level=1)).to_have_text("No such tournament")


def test_a_pasted_gradebook_gives_full_names_that_only_the_organiser_sees_until_they_are_made_public(hall, new_page):
    page, onlooker = new_page(), new_page()
    page.goto("/tournaments/new")
    unlock(page, admin_token(hall))
    page.get_by_label("Game", exact=True).select_option("tictactoe")
    page.get_by_label("Wait for the absent").fill("600")
    page.get_by_label("Roster", exact=True).fill("team,name\na,ann\nb,")
    expect(page.get_by_role("status").filter(has_text="line 3")).to_be_visible()
    page.get_by_label("Roster", exact=True).fill(CANVAS.replace("Ray", "<b>Ray"))
    expect(page.get_by_text("2 entrants: alee (Ann Lee), zray (Zoë <b>Ray).")).to_be_visible()
    press(page, "Create tournament")
    names = page.get_by_role("list", name="Never seen").get_by_role("listitem")
    expect(names).to_have_text(["Ann Lee (alee)", "Zoë <b>Ray (zray)"])

    path = urlsplit(page.url).path
    organise(hall, f"{path[1:]}/start")
    expect(region(page, "Standings")).to_contain_text("Ann Lee alee")
    organise(hall, f"{path[1:]}/profiles", profiles={"zray": {"public": True}})
    onlooker.goto(path)
    expect(region(onlooker, "Standings")).to_contain_text("Zoë <b>Ray zray")
    expect(region(onlooker, "Standings").get_by_role("link", name="Ray")).to_have_attribute(
        "href", "/players?name=zray"
    )
    assert "Ann Lee" not in onlooker.content()
    organise(hall, f"{path[1:]}/cancel")


def test_on_a_public_hall_guests_must_be_allowed_and_the_page_says_what_a_tournament_waits_for(halls, new_page):
    hall = halls.serve({"web.origins": '["https://hall.example"]'})
    page = new_page(base_url=f"http://127.0.0.1:{hall.port('web')}")
    page.goto("/tournaments/new")
    unlock(page, admin_token(hall))
    page.get_by_label("Game", exact=True).select_option("tictactoe")
    page.get_by_label("Roster", exact=True).fill("una\nvic")
    press(page, "Create tournament")
    expect(page.get_by_role("alert")).to_contain_text("una is not registered")
    page.get_by_label("Unregistered entrants").select_option(label="Allow them")
    press(page, "Create tournament")
    with line_player(hall, "una"):
        expect(page.get_by_role("list", name="Here now")).to_have_text("una")
        organise(hall, "tournaments/1/start")
        hall.processes("gateway-worker")[0].kill()
        expect(page.locator(".tournament .notice")).to_contain_text("0 of 1 entrants are back")
