"""Any board fits its box, and on a game's page it fits the window together with the controls."""

import pytest
from playwright.sync_api import expect

from tests.system.browser.line_player import challenge, line_player

WINDOWS = [(1366, 768), (1920, 1080), (390, 844)]
RENDERER = """export default (container, { act }) => {
  const board = container.appendChild(document.createElement("div"));
  board.className = "rogue";
  Object.assign(board.style, { background: "tan", display: "grid", gridTemplateColumns: "1fr 1fr", ...STYLE });
  for (const name of "abcd") {
    const cell = board.appendChild(document.createElement("button"));
    cell.textContent = name;
    cell.onclick = () => act(name).catch(() => (board.dataset.chosen = name));
  }
  addEventListener("keydown", () => (board.dataset.key = "heard"));
  return { show: ({ view }) => view.height && (board.style.height = view.height) };
};"""
SHAPES = {
    "tall": '{ height: "2000px" }',
    "wide": '{ width: "2000px", height: "500px" }',
    "released rule": '{ width: "min(100%, 78vh)", aspectRatio: 1 }',
}
SMALL_BOARD = """async ([kind, width, height, view]) => {
  const { smallBoard } = await import("/static/js/boards/small.js");
  window.board = await smallBoard({ kind, players: ["ann", "bob"] });
  Object.assign(board.element.style, { width: `${width}px`, height: `${height}px` });
  board.show({ view, to_act: [0] });
  document.querySelector("main").replaceChildren(board.element);
}"""
FILLS_ITS_BOX = """(selector) => {
  const [box, drawn] = [".small-board", selector].map((each) => document.querySelector(each)?.getBoundingClientRect());
  if (!drawn) return false;
  const [left, top] = [drawn.left - box.left, drawn.top - box.top];
  const isCentred = Math.abs(left - box.right + drawn.right) < 2 && Math.abs(top - box.bottom + drawn.bottom) < 2;
  return isCentred && Math.abs(Math.min(left, top)) < 2;
}"""
ARE_IN_THE_WINDOW = """(selector) => [...document.querySelectorAll(selector)].every((element) => {
  const { left, top, right, bottom } = element.getBoundingClientRect();
  return left >= 0 && top >= 0 && right <= innerWidth && bottom <= innerHeight;
})"""
TWO_FRAMES = "() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"


def install(page, style):
    """Tic-tac-toe's rules under another name, with a renderer of this style."""

    def rename(route):
        answer = route.fetch().json()
        if isinstance(answer.get("games"), dict):
            answer["games"]["rogue"] = answer["games"]["tictactoe"] | {"renderer": "/rogue.js"}
        route.fulfill(json=answer | {"kind": "rogue"})

    source = RENDERER.replace("STYLE", style)
    page.route("**/rogue.js", lambda route: route.fulfill(body=source, content_type="text/javascript"))
    page.route("**/api/hall", rename)
    page.route("**/api/live/*", rename)


def test_small_boards_fill_any_box_and_have_no_controls(page):
    install(page, SHAPES["tall"])
    page.goto("/cellar")
    expect(page.get_by_role("heading", level=1)).to_be_visible()  # The page will not empty `main` again.
    for kind, view, drawn in [
        ("go", {"board": "B../.W./...", "last": "2-2", "moves": "1-1 2-2"}, ".board-face"),
        ("unknown", "x . o\n. x .", ".plain"),
        ("rogue", {}, ".rogue"),
    ]:
        for box in [(120, 120), (1200, 500)]:
            page.evaluate(SMALL_BOARD, [kind, *box, view])
            page.wait_for_function(FILLS_ITS_BOX, arg=drawn)
            expect(page.locator(".board-tray, .board-cell, .plain-actions")).to_have_count(0)

    page.keyboard.press("x")
    assert page.locator(".rogue").get_attribute("data-key") is None
    before = page.locator(".rogue").bounding_box()
    page.evaluate("board.show({ view: { height: '1700px' } })")
    expect(page.locator(".rogue")).to_have_css("height", "1700px")
    page.evaluate(TWO_FRAMES)
    after = page.locator(".rogue").bounding_box()
    assert after | {"height": 0} == before | {"height": 0}, "a board that shrinks stays where it is"


@pytest.mark.parametrize("shape", SHAPES)
def test_plug_ins_board_fits_the_window_with_the_controls_and_is_hit_where_it_is_seen(page, hall, shape):
    install(page, SHAPES[shape])
    board, name = page.locator(".rogue"), shape.split()[0]
    with line_player(hall, name.ljust(32, "W")) as first, line_player(hall, name):
        page.goto(f"/games/{challenge(first, name)}")
        expect(board).to_be_visible()
        for width, height in WINDOWS:
            page.set_viewport_size({"width": width, "height": height})
            page.evaluate(TWO_FRAMES)
            page.wait_for_function(ARE_IN_THE_WINDOW, arg=".rogue, .players li, .moves, .replay, .verdict")
            box = board.bounding_box()
            for cell, share in [("a", 0.4), ("d", 0.6)]:
                page.mouse.click(box["x"] + share * box["width"], box["y"] + share * box["height"])
                expect(board).to_have_attribute("data-chosen", cell)
            if shape == "released rule":
                assert box["width"] == pytest.approx(board.evaluate("board => board.offsetWidth"), abs=1), "unscaled"


def test_each_clock_is_at_its_side_of_the_board_and_nothing_needs_scrolling(new_page, hall):
    page = new_page(viewport={"width": 1366, "height": 768})
    page.goto("/play/chess")
    name = page.locator(".play header strong").inner_text()

    def from_the_top():
        parts = {each: page.get_by_role("timer", name=f"{each}'s clock") for each in ("upper", name)}
        parts |= {square: page.get_by_role("gridcell", name=square) for square in ("e1", "e8")}
        return sorted(parts, key=lambda each: parts[each].bounding_box()["y"])

    with line_player(hall, "upper") as white:
        challenge(white, name, "chess", clock_s=600)
        white.move("e2e4")
        expect(page.locator(".verdict")).to_have_text("Your move")
        assert from_the_top() == ["upper", "e1", "e8", name]
        assert page.evaluate("document.documentElement.scrollHeight") == 768
        white.ask("resign")
    page.get_by_role("button", name="First position").click()
    expect(page.get_by_role("gridcell", name="e2, white pawn")).to_be_visible()
    assert from_the_top() == ["upper", "e1", "e8", name]
    assert page.evaluate("document.documentElement.scrollHeight") == 768
    expect(page.locator(".players .seat-swatch").first).to_have_css("background-color", "rgb(255, 255, 255)")
