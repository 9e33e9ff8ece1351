"""The words for a finished game's result, and the page of one whose seed is still secret."""

from playwright.sync_api import expect

from tests.system.browser.line_player import challenge, line_player
from tests.system.browser.organising import play_out

VERDICTS = """async (cases) => {
  const { resultOf, verdict } = await import("/static/js/game/result.js");
  return cases.map(([end, seat]) => verdict(resultOf(end), ["ann", "bob", "cat"], seat));
}"""
SEAL = "Its seed is secret until the other games of its table are over."


def test_each_seat_is_told_its_own_place(page):
    nobody_won = {"winners": [], "places": [1, 1, 3]}
    ann_won = {"winners": [0], "places": [1, 2, 2]}
    cases = [
        (nobody_won, 2, "You come third"),
        (nobody_won, 0, "You share first place"),
        (nobody_won, None, "ann and bob share first place"),
        ({"winners": [], "places": [1, 1, 1]}, 2, "Draw"),
        ({"winners": [0, 1], "places": [1, 1, 3]}, 1, "You share the win"),
        (ann_won, 1, "You share second place"),
        (ann_won | {"ruling": {"winners": [2], "places": [3, 2, 1]}}, 0, "You come third"),
        (ann_won | {"ruling": {"winners": [], "places": None}}, 0, "No result"),
    ]
    page.goto("/tournaments")

    assert page.evaluate(VERDICTS, [[end, seat] for end, seat, _ in cases]) == [words for *_, words in cases]


def test_a_game_whose_seed_is_secret_says_so_and_is_replayed_without_its_actions(page, hall):
    with line_player(hall, "sealed-one") as one, line_player(hall, "sealed-two") as two:
        challenge(one, "sealed-two")
        game = play_out(one, two)

    def seal(route):
        response = route.fetch()
        record = response.json()
        for step in record.get("steps", ()):
            step.pop("action", None)
            step.pop("notation", None)
        route.fulfill(response=response, json=record | {"seed": None, "sealed": SEAL, "formats": []})

    page.route(f"**/api/games/{game}", seal)
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(f"/games/{game}")

    expect(page.locator(".summary")).to_contain_text(SEAL)
    expect(page.get_by_role("link", name="Download")).to_have_count(0)
    page.get_by_role("button", name="Step back").click()
    expect(page.locator(".moves [aria-current]")).to_have_text("hidden")
    assert not any(url.endswith(f"/api/live/{game}") for url in asked), "a replay would log a 404"
