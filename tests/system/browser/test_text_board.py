import pytest
from playwright.sync_api import expect

from tests.system.browser.line_player import line_player


@pytest.fixture(scope="module")
def hall(module_halls):
    """In place of the folder's hall, one with a game whose view is text."""
    return module_halls.serve({"referees": 1, "extra_games": "openspiel.hex", "openspiel.hex.num_cols": 19})


def test_text_view_is_a_fixed_width_board_that_fits_a_phone_with_a_button_for_each_action(new_page, hall):
    page = new_page(viewport={"width": 414, "height": 800})
    board = page.get_by_role("group", name="The board")
    buttons = page.get_by_role("group", name="Your actions").get_by_role("button")
    with line_player(hall, "ann") as rival:
        rival.ask("seek", game="openspiel.hex")
        page.goto("/play/openspiel.hex")
        page.get_by_role("button", name="Join the queue").click()
        rival.move()
        expect(buttons).to_have_count(19 * 11 - 1)
        expect(board).to_have_css("white-space", "pre")
        assert page.evaluate("document.documentElement.scrollWidth") == 414
        page.get_by_label("Find an action").fill("S11")
        buttons.click()
        expect(board).to_contain_text(". o")
