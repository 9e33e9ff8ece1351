"""The grid of small boards. The list of live games is each test's own, since the hall has other tests' games too."""

import re

from playwright.sync_api import expect

from tests.support.halls import wait_until
from tests.system.browser.line_player import challenge, line_player

MARKUP = "<img src=x><b>bold</b>"
SET_HIDDEN = """(hidden) => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange", { bubbles: true }));
}"""


def list_as_live(page, games, total=None):
    def answer(route):
        entries = [{"game": game} for game in games]
        route.fulfill(json={"games": entries, "total": total or len(games), "more": None})

    page.route(re.compile(r"/api/live(\?|$)"), answer)


def shown_games(page):
    return [int(path.rpartition("/")[2]) for path in page.locator(".picture").evaluate_all("(all) => all.map(String)")]


def test_a_board_has_names_and_clocks_and_then_the_result_and_a_hidden_tab_watches_nothing(page, hall):
    sockets = []
    page.on("websocket", lambda socket: sockets.append(socket))
    with line_player(hall, "board-ann") as ann, line_player(hall, "board-bob"):
        game = challenge(ann, "board-bob", "chess", clock_s=600, increment_s=0)
        list_as_live(page, [game])
        page.clock.install()
        page.goto("/games")
        black, white = page.locator(".live-board .seat").nth(0), page.locator(".live-board .seat").nth(1)

        expect(white.get_by_role("link")).to_have_attribute("href", "/players?name=board-ann")
        expect(white).to_have_text(re.compile(r"board-ann9:\d\d"))
        expect(black).to_have_text("board-bob10:00")
        expect(page.get_by_role("link", name=f"Watch game {game}, Chess").locator(".small-board")).to_be_visible()
        ann.move("e2e4")
        expect(black).to_have_text(re.compile(r"board-bob9:\d\d"))

        page.evaluate(SET_HIDDEN, True)
        wait_until(lambda: page.clock.run_for(1000) or all(socket.is_closed() for socket in sockets))
        ann.ask("resign")
        ann.hear("end")
    wait_until(lambda: page.request.get(f"/api/games/{game}").ok)
    page.evaluate(SET_HIDDEN, False)

    lines = ["board-bob1", "board-ann0", f"Resigned · Chess · game {game}"]
    expect(page.locator(".live-board :is(.seat, .caption)")).to_have_text(lines)


def test_games_that_are_over_at_once_are_shown_from_the_record_and_replaced_while_a_live_one_stays_put(new_page, hall):
    page = new_page(viewport={"width": 390, "height": 844})
    with line_player(hall, "brief-ann") as ann, line_player(hall, "brief-bob"):
        brief = []
        for _ in range(5):
            brief.append(challenge(ann, "brief-bob"))
            ann.move()
            ann.ask("resign")
            ann.hear("end")
        wait_until(lambda: page.request.get(f"/api/games/{brief[-1]}").ok)
        lasting = challenge(ann, "brief-bob")
        list_as_live(page, listed := [lasting, *brief[:3]], total=100_000)
        page.clock.install()
        page.goto("/")

        expect(page.get_by_role("region", name="Live games")).to_contain_text("100,000 live")
        expect(page.locator(".live-board.over .small-board")).to_have_count(3)
        expect(page.locator(".live-board .small-board")).to_have_count(4)
        seen = [shown_games(page)]
        listed[:] = brief[3:] + listed

        def has_shown_all():
            page.clock.run_for(500)
            if (now := shown_games(page)) != seen[-1]:
                seen.append(now)
            return set(brief[3:]) <= {game for games in seen for game in games}

        wait_until(has_shown_all)

    assert len({games.index(lasting) for games in seen}) == 1
    assert max(map(len, seen)) == 4


def test_a_game_needs_only_its_number_and_the_names_to_show_stay_text(page, hall):
    with line_player(hall, "mark-ann") as ann, line_player(hall, "mark-bob"):
        game = challenge(ann, "mark-bob")
        page.goto("/cellar")
        page.evaluate(
            """async ([game, shown]) => {
                const { liveBoards } = await import("/static/js/game/live-board.js");
                const boards = liveBoards(new AbortController().signal, { nameOf: () => shown });
                document.body.append(boards.element);
                boards.show([{ game }]);
            }""",
            [game, MARKUP],
        )

        expect(page.locator(".live-board .seat a")).to_have_text([MARKUP, MARKUP])
        expect(page.locator(".live-board .seat a").last).to_have_attribute("href", "/players?name=mark-ann")
