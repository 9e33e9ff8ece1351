"""A replay's plots of what the players thought."""

import re

from playwright.sync_api import expect

from tests.support.halls import wait_until
from tests.system.browser.controls import region
from tests.system.browser.line_player import challenge, line_player

NOTES = [{"score": 25, "depth": 11}, {"score": 40, "depth": 9}, None, {"mate": 1}, {"score": -(2**31) + 1}]
SCALE = """async (scores) => {
  const { MEASURES } = await import("/static/js/game/plot/measures.js");
  const { labels, height } = MEASURES[0].scale(scores);
  return [labels, [0, 2, 20_000, -Infinity].map((score) => Number(height(score).toFixed(2)))];
}"""


def test_notes_are_plotted_from_one_side_and_the_plot_moves_the_replay(page, hall):
    """The record's pages are cut down to two steps, so the plots need the rest from elsewhere."""

    def cut_short(route):
        replay = route.fetch().json()
        steps = replay.get("steps", [])
        route.fulfill(json={**replay, "steps": steps[:2], "more": steps[2]["step"] if steps[2:] else None})

    with line_player(hall, "hopeful") as first, line_player(hall, "sure") as second:
        game = challenge(first, "sure")
        for player, action, note in zip([first, second] * 3, [1, 5, 2, 9, 3], NOTES, strict=False):
            player.move(action, note=note)
    wait_until(lambda: page.request.get(f"/api/games/{game}").ok, "the record")
    page.route(f"**/api/games/{game}*", cut_short)
    page.goto(f"/games/{game}")

    card = region(page, "Move by move")
    plots = card.get_by_role("slider")
    expect(card).to_contain_text("Scores are from the side of hopeful (X).")
    expect(card.get_by_role("row")).to_contain_text(["ScoreDepthTime", "hopeful-21M", "sure-M1"])

    track = card.locator(".track")
    track.click(position={"x": 0.4 * track.bounding_box()["width"], "y": 30})
    expect(page.locator(".board-frame .marks .mark")).to_have_count(2)
    expect(page.locator(".moves [aria-current]")).to_contain_text("-0.40/9")
    plots.press("ArrowLeft")
    expect(plots).to_have_attribute("aria-valuetext", re.compile(r"1 of 5, hopeful: score \+0.25, depth 11, \d"))
    assert page.evaluate(SCALE, [0.2, -0.3, 0.5, 7, 20_000]) == [["+10", "+2", "0", "-2", "-10"], [0.5, 0.75, 1, -0.1]]
