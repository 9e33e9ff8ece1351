"""A match's page."""

from playwright.sync_api import expect

from tests.support.matches import SimulatedMatch, match_spec
from tests.system.browser.controls import confirm, press, region, unlock
from tests.system.browser.organising import admin_token, organise


def test_a_match_is_listed_as_one_and_its_organiser_is_offered_what_it_accepts(page, hall):
    limits = [{"time_control": {"moves": 40, "base_s": 10, "increment_s": 0.1}}, {"depth": 6}]
    terms = {"sprt": {"elo0": 0, "elo1": 5}, "is_local": True, "adjudication": {"loss_cp": 600, "loss_moves": 3}}
    spec = match_spec({"new": "first", "old": "last"}, games=1_000_000, terms=terms, limits=limits)
    number = organise(hall, "tournaments", spec=spec)["id"]
    organise(hall, f"tournaments/{number}/start")

    page.goto("/tournaments")
    page.get_by_role("link", name=f"Match {number}").filter(has_text="0 of 1,000,000 games").click()
    expect(page.get_by_role("list", name="Players").locator("li")).to_have_text(["new40/10+0.1 s", "olddepth 6"])
    expect(page.get_by_role("meter")).to_have_attribute("aria-valuetext", "0.00, between -2.94 and +2.94")
    expect(region(page, "Players and terms")).to_contain_text("A loss at a score of -600 centipawns or worse")

    press(page, "Organise")
    unlock(page, admin_token(hall))
    buttons = region(page, "Organiser").get_by_role("button")
    expect(buttons).to_have_text(["Pause", "Cancel match"])
    press(page, "Cancel match")
    confirm(page, "Cancel the match")
    expect(buttons).to_have_count(0)


def test_a_league_shows_its_ranking_forfeits_and_pairs_and_that_they_are_all_the_same(page):
    """Its report is from the simulated hall, which needs no programs."""
    match = SimulatedMatch(programs={"broken": "crasher", "low": "first", "high": "last"}, games=4)
    match.finish()
    report = match.report()
    answer = report.model_dump(mode="json")
    answer["head"]["spec"]["title"] = "broken vs low vs high"
    page.route("**/api/tournaments/987", lambda route: route.fulfill(json=answer))
    page.goto("/tournaments/987")
    low = page.get_by_role("heading", level=1).get_by_role("link", name="low")
    expect(low).to_have_attribute("href", f"/players?name=low&tournament={report.head.id}")

    names = [report.head.entrants[rank.player].name for rank in report.ranking]
    expect(region(page, "Ranking").get_by_role("rowheader")).to_have_text(names)
    expect(region(page, "Forfeits").get_by_role("row")).to_have_text(["PlayerCrash", "broken8"])
    expect(page.locator(".notice")).to_contain_text("are all the same")
    pentanomial = page.get_by_role("list", name="Pentanomial")
    expect(pentanomial).to_contain_text("0 points: 2 pairs")
    page.get_by_label("Players to show").select_option(label="low v high")
    expect(pentanomial).to_contain_text("1 point: 2 pairs")

    first_pair = region(page, "Games").get_by_role("row").last.locator("a.mark")
    expect(first_pair).to_have_text(["0", "0"])
    expect(first_pair.last).to_have_attribute("href", f"/games/{report.matches[0].bouts[1].game}")
