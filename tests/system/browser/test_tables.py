"""Tournaments at tables of three or more. Battle is the built-in game that has them."""

import re
from urllib.parse import urlsplit

from playwright.sync_api import expect

from tests.system.browser.controls import confirm, press, region, unlock
from tests.system.browser.line_player import line_player
from tests.system.browser.organising import admin_token, organise, started

PHONE = {"width": 360, "height": 740}


def sheet(page, name):
    return page.get_by_role("listitem", name=name, exact=True)


def rows(where):
    return where.locator("tbody tr")


def test_an_organiser_creates_a_league_at_tables_and_repairs_its_games(hall, page):
    page.goto("/tournaments/new")
    unlock(page, admin_token(hall))
    seats = page.get_by_label("Seats", exact=True)
    expect(seats).to_be_hidden()
    page.get_by_label("Game", exact=True).select_option("battle")
    expect(seats).to_have_value("2")
    page.get_by_label("Format").select_option("gauntlet")
    seats.select_option("3")
    expect(page.get_by_label("Format")).to_have_value("league")
    expect(page.get_by_label("Format")).not_to_contain_text("Gauntlet")
    expect(page.get_by_label("Rules", exact=True)).not_to_contain_text("Strict")
    expect(page.get_by_label("Games a table")).to_have_value("3")
    page.get_by_label("Wait for the absent").fill("600")
    page.get_by_label("Roster", exact=True).fill("tyra\n<b>ulf\nval")
    press(page, "Create tournament")
    expect(region(page, "Organiser")).to_contain_text("It has 1 round, and an entrant plays up to 3 games.")
    expect(region(page, "Check-in")).to_contain_text("The field is 1 table of 3.")

    path, table = urlsplit(page.url).path[1:], sheet(page, "Table 1")
    with line_player(hall, "tyra") as tyra, line_player(hall, "<b>ulf") as ulf, line_player(hall, "val"):
        organise(hall, f"{path}/start")
        for player in (tyra, ulf):
            game = player.hear("start")["game"]
        expect(table.get_by_role("link", name="Watch game 1")).to_have_attribute("href", f"/games/{game}")
        organise(hall, f"{path}/pause")
        for player in (tyra, ulf):
            player.ask("resign")
        expect(rows(table).first).to_contain_text("val21st")
    expect(rows(table).filter(has_text="tyra")).to_contain_text("03rdforfeit")

    press(page, "Repair table 1")
    page.get_by_label("Ruling").select_option(label="Set the places")
    expect(page.get_by_label("Place of tyra")).to_have_value("0")
    page.get_by_label("Place of tyra").select_option(label="1st")
    confirm(page, "Overrule")
    organise(hall, f"{path}/result", names=["tyra", "val", "<b>ulf"], places=[1, 2, 3], leg=2)
    expect(rows(table)).to_have_text(["tyra3½1st1st", "val2½1st2nd", "<b>ulf03rd3rd"])
    expect(rows(region(page, "Standings")).first).to_contain_text("3½200")

    table.get_by_role("link", name="Game 1").click()
    expect(page.locator(".verdict")).to_contain_text(re.compile("(tyra and val|val and tyra) winOverruled"))
    expect(page.locator(".summary")).to_contain_text(re.compile(r"It counts as 1st \w+, 1st \w+, 3rd <b>ulf"))
    page.go_back()
    press(page, "Repair table 1")
    page.get_by_label("Game", exact=True).select_option("1")
    confirm(page, "Overrule")
    expect(rows(table)).to_have_text(["tyra21st", "val12nd", "<b>ulf03rd"])
    organise(hall, f"{path}/cancel")


def test_a_cup_shows_who_went_on_from_each_table_and_ranks_no_house_player(hall, page):
    roster = [f"c{number}" for number in range(1, 8)]
    number = started(hall, game="battle", seats=4, format="cup", roster=roster, absent_wait_s=600)
    report = page.request.get(f"/api/tournaments/{number}").json()
    names = {entrant["slot"]: entrant["name"] for entrant in report["head"]["entrants"]}
    # In the reverse order of their names, the house player wins its table.
    tables = [sorted((names[slot] for slot in match["slots"]), reverse=True) for match in report["matches"]]
    for table in tables:
        for leg in range(1, 5):
            organise(hall, f"tournaments/{number}/result", names=table, places=[1, 2, 3, 4], round=1, leg=leg)
    through = [[name for name in table if name in roster][:2] for table in tables]
    page.goto(f"/tournaments/{number}")

    expect(region(page, "Bracket").locator(".through .short-name")).to_have_text([*through[0], *through[1]])
    expect(region(page, "Bracket").locator(".out", has_text="default-1")).to_contain_text("house")
    expect(rows(region(page, "Standings"))).to_have_count(len(roster))
    press(page, "Round 1, table 2")
    expect(sheet(page, "Table 2")).to_be_focused()
    expect(sheet(page, "Table 2")).to_contain_text(f"Through: {', '.join(through[1])}")
    organise(hall, f"tournaments/{number}/cancel")


def test_any_table_of_the_largest_field_can_be_found_on_a_phone(hall, new_page):
    roster = [f"p{number:03}" for number in range(256)]
    number = started(hall, game="battle", seats=6, format="swiss", roster=roster, absent_wait_s=600)
    page = new_page(viewport=PHONE)
    page.goto(f"/tournaments/{number}")

    expect(page.locator(".sheet")).to_have_count(12)
    page.get_by_label("Whose tables to show").select_option(label="p255")
    expect(page.locator(".sheet")).to_contain_text(["p255"])
    page.locator(".cross-table [data-board='43']").first.click()
    expect(sheet(page, "Table 43")).to_be_in_viewport()
    expect(page.get_by_label("Whose tables to show")).to_have_value("0")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    organise(hall, f"tournaments/{number}/cancel")
