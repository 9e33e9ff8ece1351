"""The list of moves and the clocks, in a live game and in its replay."""

import re

from playwright.sync_api import expect

from tests.system.browser.line_player import challenge, line_player

BLACK_TO_MOVE = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 23"
ROWS = """async ([steps, seats, isSimultaneous]) => {
  const { replayedMoves, rowsOf } = await import("/static/js/game/move-rows.js");
  const numbered = steps.map((step, index) => ({ step: index + 1, type: "move", ...step }));
  const text = (move) => `${move.seat}:${move.deed ?? move.notation ?? move.action ?? "?"}${move.isStandIn ? "*" : ""}`;
  const rows = rowsOf(replayedMoves(numbered, steps.length), seats, isSimultaneous);
  return rows.map(({ number, moves, deeds }) => [number, ...moves.map(text), ...deeds.map(text)].join(" "));
}"""
CLOCKS = """async () => {
  const { Clocks } = await import("/static/js/game/clocks.js");
  let now = 0;
  performance.now = () => now;
  const clocks = new Clocks(0, { move_timeout_s: 0 });
  const state = { position: 7, to_act: [1], clocks_ms: [60_000, 50_000] };
  const read = () => [0, 1].map((seat) => clocks.leftMs(seat, true));
  clocks.show(state);
  clocks.correct({ ...state, position: 6, clocks_ms: [1, 1] });
  now += 1000;
  const before = read();
  clocks.correct({ ...state, clocks_ms: [60_000, 30_000] });
  now += 2000;
  return [before, read()];
}"""


def rows(page):
    return page.get_by_role("list", name="Moves").get_by_role("listitem")


def test_latecomer_gets_every_move_can_look_back_and_keeps_the_list_in_the_replay(page, hall):
    with line_player(hall, "early") as white, line_player(hall, "bird") as black:
        game = challenge(white, "bird", "chess", fen=BLACK_TO_MOVE, clock_s=600, increment_s=2.5)
        black.move("g8f6")
        page.goto(f"/games/{game}")
        expect(rows(page)).to_have_text(["23... Nf6"])
        expect(page.locator(".game-terms span")).to_have_text(["10 min + 2.5 s", f"Fen: {BLACK_TO_MOVE}"])
        white.move("e4e5")
        black.move("g7g5")
        expect(rows(page)).to_have_text(["23... Nf6", "24. e5 g5"])

        page.get_by_role("button", name="Nf6").click()
        white.move("e5f6")
        expect(rows(page).last).to_have_text("25. exf6")
        expect(page.get_by_role("gridcell", name="e4, white pawn")).to_be_visible()
        page.get_by_role("button", name="Back to the live position").click()
        expect(page.get_by_role("gridcell", name="f6, white pawn")).to_be_visible()

        live_rows = rows(page).element_handles()
        black.ask("resign")
    expect(page.get_by_role("slider")).to_have_value("5")
    page.get_by_role("button", name="Step back").click()
    expect(page.locator(".moves [aria-current]")).to_have_text("exf6")
    assert all(row.evaluate("row => row.isConnected") for row in live_rows), "no row is drawn again"
    expect(page.locator(".verdict").get_by_role("link")).to_have_text(["early", "bird"])


def test_player_has_the_list_and_can_look_back_until_its_turn_comes(page, hall):
    page.goto("/play/tictactoe")
    with line_player(hall, "lister") as opponent:
        challenge(opponent, page.locator(".play header strong").inner_text())
        opponent.move(1)
        page.get_by_role("gridcell", name="middle centre").and_(page.locator(".open")).click()
        expect(rows(page)).to_have_text(["1. top left centre"])

        expect(page.locator(".verdict")).to_have_text("lister to move")
        page.get_by_role("button", name="Earlier position").click()
        expect(page.get_by_role("gridcell", name="middle centre, empty")).to_be_visible()
        opponent.move(9)
        expect(page.locator(".board-cell.open")).to_have_count(6)

        page.reload()
        expect(rows(page)).to_have_text(["1. top left centre", re.compile("2. bottom right")])


def test_rows_keep_the_order_of_play_and_a_spectators_state_corrects_a_seats_clocks(page):
    page.goto("/games/0")
    secret = [{"seat": 1}, {"seat": 0, "action": 7}, {"seat": 0}]
    assert page.evaluate(ROWS, [secret, 2, False]) == ["1 1:?", "2 0:7", "3 0:?"]
    assert page.evaluate(ROWS, [secret, 2, True]) == ["1 1:? 0:7", "2 0:?"]

    each_move = [{"seat": index % 2, "number": index + 1, "notation": "x"} for index in range(3)]
    assert page.evaluate(ROWS, [each_move, 2, False]) == ["1 0:x 1:x", "3 0:x"]
    rounds = [{"seat": seat, "number": number} for seat, number in [(0, 1), (1, 1), (2, 2)]]
    assert page.evaluate(ROWS, [rounds, 3, False]) == ["1 0:? 1:?", "2 2:?"]
    assert page.evaluate(ROWS, [[rounds[0], *rounds], 4, False]) == ["1 0:? 0:? 1:?", "2 2:?"]

    leaves = {"seat": 1, "type": "leave", "reason": "resigned", "stand_in_moves": [{"seat": 1, "notation": "b"}]}
    ends = {"seat": 2, "type": "timeout"}
    assert page.evaluate(ROWS, [[{"seat": 0, "notation": "a"}, leaves, ends], 4, False]) == ["1 0:a 1:b* 1:resigns"]

    assert page.evaluate(CLOCKS) == [[60_000, 49_000], [60_000, 28_000]]
