import re
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.system.browser.line_player import line_player

# As the first release's manual had it: the container's width, 78vh high, and nothing said of scaling.
COUNTS_PIXELS = """export default (container) => {
  const [width, height] = [container.clientWidth, Math.floor(0.78 * innerHeight)];
  const board = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  Object.assign(board.style, { width: `${width}px`, height: `${height}px`, background: "tan" });
  board.onclick = ({ clientX, clientY }) => {
    const { left, top } = board.getBoundingClientRect();
    board.dataset.cell = [(clientX - left) / width, (clientY - top) / height].map((share) => Math.floor(50 * share));
  };
  container.append(board);
  return { show() {} };
};"""


@pytest.fixture(scope="module")
def hall(module_halls, site):
    """In place of the folder's hall, one with the example installed."""
    return module_halls.serve({"sealed_bids.rounds": 1}, env={"PYTHONPATH": str(site)})


@contextmanager
def sealed_bids(page, hall, *rivals):
    """A game of one round, which waits only for the page's bid."""
    with line_player(hall, rivals[0]) as one, line_player(hall, rivals[1]) as other:
        for rival in (one, other):
            rival.ask("seek", game="sealed_bids")
        page.goto("/play/sealed_bids")
        page.get_by_role("button", name="Join the queue").click()
        expect(page.locator(".verdict")).to_have_text("Your move")
        one.move()
        other.move()
        yield
        assert one.hear("end")["reason"] == "most_points"
    expect(page.locator(".verdict")).to_contain_text("Most points")


def test_game_is_played_and_replayed_on_its_own_renderer(page, hall):
    with sealed_bids(page, hall, "ann", "bob"):
        page.get_by_role("button", name="Bid").click()
    expect(page.locator(".bids .face:not(:empty)")).to_have_count(1)
    page.get_by_role("button", name="First position").click()
    expect(page.locator(".bids .face:not(:empty)")).to_have_count(0)


def test_a_renderer_that_counts_pixels_gets_a_players_clicks_right_on_a_phone(new_page, hall):
    page = new_page(viewport={"width": 390, "height": 844})
    renderer = page.request.get("/api/hall").json()["games"]["sealed_bids"]["renderer"]
    page.route(f"**{renderer}", lambda route: route.fulfill(body=COUNTS_PIXELS, content_type="text/javascript"))
    with line_player(hall, "eve") as one, line_player(hall, "fay") as other:
        for rival in (one, other):
            rival.ask("seek", game="sealed_bids")
        page.goto("/play/sealed_bids")
        page.get_by_role("button", name="Join the queue").click()
        expect(page.locator(".stage")).to_have_attribute("style", re.compile("--board-height"))
        board = page.locator(".board-room svg")
        box = board.bounding_box()
        page.mouse.click(box["x"] + 0.99 * box["width"], box["y"] + 0.99 * box["height"])
        expect(board).to_have_attribute("data-cell", "49,49")
        expect(board).to_be_in_viewport(ratio=1)


def test_a_player_who_resigns_sees_the_game_go_on_and_then_every_place_and_score(page, hall):
    page.goto("/account")
    page.get_by_label("Name").fill("quitter")
    page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("quitter")
    with line_player(hall, "ida") as one, line_player(hall, "jo") as other:
        for rival in (one, other):
            rival.ask("seek", game="sealed_bids")
        page.goto("/play/sealed_bids")
        page.get_by_role("button", name="Join the queue").click()
        page.get_by_role("button", name="Resign", exact=True).click()
        page.get_by_role("button", name="Yes, resign").click()
        expect(page.locator(".verdict")).to_contain_text("You have forfeitedThe game goes on without you")
        expect(page.locator(".actions")).to_have_text("Play again")
        one.move()
        other.move()
        end = one.hear("end")

    expect(page.locator(".verdict")).to_contain_text("You come third")
    expect(page.locator(".players .score")).to_have_text([f"score {score}" for score in end["scores"]])
    expect(page.locator(".players li", has_text="quitter")).to_contain_text("3rd forfeited")
    expect(page.locator(".summary")).to_contain_text("quitter forfeited, and the game went on")
    page.goto("/games?player=quitter")
    expect(page.locator(".record")).to_contain_text("3rd quitter (forfeited)")
    page.goto("/account")
    expect(page.locator(".played")).to_contain_text(re.compile("3rdSealed Bids.*forfeited"))


def test_game_without_a_renderer_is_played_in_the_plain_view(page, hall):
    description = page.request.get("/api/hall").json()
    description["games"]["sealed_bids"]["renderer"] = None
    page.route("**/api/hall", lambda route: route.fulfill(json=description))
    with sealed_bids(page, hall, "cy", "di"):
        expect(page.get_by_role("term")).to_have_text(["Prize", "Shown", "Scores", "Hand", "Bid"])
        page.get_by_role("group", name="Your actions").get_by_role("button").click()


@pytest.mark.parametrize(
    ("rivals", "source"),
    [
        (("ed", "flo"), "not JavaScript"),
        (("gus", "hal"), "export default () => ({ show() { throw new Error('oops'); } });"),
    ],
    ids=["on loading", "on drawing"],
)
def test_plain_view_takes_over_from_a_renderer_that_fails(page, hall, rivals, source):
    renderer = page.request.get("/api/hall").json()["games"]["sealed_bids"]["renderer"]
    page.route(f"**{renderer}", lambda route: route.fulfill(body=source, content_type="text/javascript"))
    with sealed_bids(page, hall, *rivals):
        expect(page.get_by_text("This game's board failed")).to_be_visible()
        page.get_by_role("group", name="Your actions").get_by_role("button").click()
