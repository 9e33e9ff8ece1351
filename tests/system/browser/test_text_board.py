import pytest
from playwright.sync_api import expect

from tests.system.browser.line_player import challenge, line_player


@pytest.fixture(scope="module")
def hall(module_halls):
    """In place of the folder's hall, one with games whose views are text."""
    games = {"extra_games": "openspiel.hex,openspiel.phantom_ttt", "openspiel.hex.board_size": 19}
    return module_halls.serve({**games})


def test_text_view_is_a_fixed_width_board_that_fits_a_phone_with_a_button_for_each_action(new_page, hall):
    page = new_page(viewport={"width": 414, "height": 800})
    board = page.get_by_role("group", name="The board")
    buttons = page.get_by_role("group", name="Your actions").get_by_role("button")
    with line_player(hall, "ann") as rival:
        rival.ask("seek", game="openspiel.hex")
        page.goto("/play/openspiel.hex")
        page.get_by_role("button", name="Join the queue").click()
        rival.move()
        expect(buttons).to_have_count(19 * 19 - 1)
        expect(board).to_have_css("white-space", "pre")
        assert page.evaluate("document.documentElement.scrollWidth") == 414
        page.get_by_label("Find an action").fill("S11")
        buttons.click()
        expect(board).to_contain_text(". o")


def test_spectator_is_shown_the_hidden_board_when_the_game_is_over(new_page, hall):
    page = new_page()
    board = page.get_by_role("group", name="The board")
    with line_player(hall, "bob") as bob, line_player(hall, "cat"):
        page.goto(f"/games/{challenge(bob, 'cat', 'openspiel.phantom_ttt')}")
        bob.move()
        expect(board).to_contain_text("only its players see it")
        bob.ask("resign")
        expect(board).to_contain_text("x..")


def test_player_reads_its_own_secret_moves_and_not_its_opponents(page, hall):
    page.goto("/play/openspiel.phantom_ttt")
    with line_player(hall, "dan") as dan:
        challenge(dan, page.locator(".play header strong").inner_text(), "openspiel.phantom_ttt")
        dan.move()
        choice = page.get_by_role("group", name="Your actions").get_by_role("button").last
        action = choice.inner_text()
        choice.click()
        expect(page.locator(".moves .notation")).to_have_text(["hidden", action])
