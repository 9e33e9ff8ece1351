import pytest
from playwright.sync_api import expect

from tests.system.failover.nodes import joining, wait_for_games, wait_until_linked
from tests.system.failover.players import BOARD, duels


@pytest.fixture(scope="module")
def hall(module_halls):
    """Of its own, since these tests harm it."""
    return module_halls.serve({**BOARD, "referees": 2, "corral.move_timeout_s": 600})


def test_a_killed_referee_stays_listed_while_its_games_move_to_another(page, hall):
    wait_until_linked(hall)
    with duels(hall.port(), 4):
        wait_for_games(hall, 2, 2)
        page.goto("/cluster")
        games = page.get_by_role("figure", name="Games at each referee")
        expect(games.locator("strong")).to_have_text(["2", "2"])
        expect(page.get_by_role("figure", name="Relay latency")).to_contain_text("ms")

        with joining(hall, "referee"):
            hall.processes("referee")[0].kill()

        expect(page.get_by_role("row").filter(has_text="gone")).to_have_count(1)
        expect(games).to_contain_text("(gone)")
        expect(page.locator(".figures")).to_contain_text("Handed over2")
        expect(page.locator(".figures")).to_contain_text("Live games4")


def test_a_banner_shows_for_as_long_as_the_hall_is_away(page):
    page.goto("/cluster")
    expect(page.get_by_text("healthy")).to_be_visible()
    banner = page.get_by_text("The hall is not answering")

    page.context.set_offline(True)
    expect(banner).to_be_visible()
    page.context.set_offline(False)
    expect(banner).to_be_hidden()


def test_a_page_waits_out_a_proxys_502(page):
    page.route("**/api/**", lambda route: route.fulfill(status=502, body="<html>no upstream</html>"))
    page.goto("/tournaments")
    expect(page.locator("#away")).to_contain_text("The hall is not answering")
    page.unroute("**/api/**")
    expect(page.locator("#away")).to_be_hidden()
    expect(page.get_by_role("heading", name="Tournaments", exact=True)).to_be_visible()


def test_a_full_disk_and_refused_rows_are_shown(page):
    def ail(route):
        route.fulfill(json={**route.fetch().json(), "disk_trouble": "it is full", "record_dropped": 2})

    page.route("**/api/status", ail)
    page.goto("/cluster")
    expect(page.get_by_text("Trouble with the disk: it is full")).to_be_visible()
    expect(page.get_by_text("The database refused 2 rows")).to_be_visible()
    page.unroute_all(behavior="wait")


def test_with_a_metrics_token_the_cluster_is_shown_only_to_the_operator(new_page, halls, tmp_path):
    (tmp_path / "token").write_text("a-token-for-prometheus")
    hall = halls.serve({"access.metrics_token_file": tmp_path / "token"})
    page = new_page(base_url=f"http://127.0.0.1:{hall.port('web')}")
    page.goto("/cluster")
    page.get_by_label("Admin token").fill((hall.folder / "gamehall-data" / "admin-token").read_text().strip())
    page.get_by_role("button", name="Unlock").click()
    expect(page.get_by_text("healthy")).to_be_visible()
