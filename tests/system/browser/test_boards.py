"""The boards of tic-tac-toe, Corral, chess and Go, played through the real pages."""

import json
import re
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.system.browser.line_player import challenge, line_player

ARROWS = (("ArrowLeft", "ArrowRight"), ("ArrowUp", "ArrowDown"))
SHUFFLED = "rk3r2/pppppppp/8/8/8/8/PPPPPPPP/RK3R2 w KQkq - 0 1"
PROMOTION = "8/1P6/7k/7p/8/8/8/K7 w - - 0 1"


def play_the_house(page, kind, **options):
    query = urlencode({"opponent": f"{kind}-random", "options": json.dumps({"move_timeout_s": 0, **options})})
    page.goto(f"/play/{kind}?{query}")


def cell(page, name):
    """The cell whose accessible name begins with these facts."""
    return page.get_by_role("gridcell", name=re.compile(rf"^{re.escape(name)}(,|$)"))


def cells_with(page, fact):
    return page.get_by_role("gridcell", name=fact)


def names(cells):
    return cells.evaluate_all("cells => cells.map(cell => cell.ariaLabel.split(', ')[0])")


def described(page):
    return page.locator(".board-cell").evaluate_all("cells => cells.map(cell => cell.ariaLabel).join()")


def click(target):
    target.click()


def press(target):
    """Walk from the grid's one tab stop to a cell with the arrow keys, and press Enter."""
    page = target.page
    place = "cell => [cell, cell.parentNode].map(part => [...part.parentNode.children].indexOf(part))"
    cursor = page.locator("[role=gridcell][tabindex='0']")
    cursor.focus()
    for here, there, keys in zip(cursor.evaluate(place), target.evaluate(place), ARROWS, strict=True):
        for _ in range(abs(there - here)):
            page.keyboard.press(keys[there > here])
    page.keyboard.press("Enter")


def middle(target):
    box = target.bounding_box()
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}


def is_my_move(page):
    """Wait until the board wants input or the game is over, and say which."""
    finished = page.locator(".stage .badge", has_text="finished")
    expect(page.locator(".board-cell.open").or_(finished).first).to_be_visible()
    return not finished.count()


def resign(page):
    page.get_by_role("button", name="Resign", exact=True).click()
    page.get_by_role("button", name="Yes, resign").click()
    expect(page.locator(".verdict")).to_contain_text("resigned")


by_mouse_and_keyboard = pytest.mark.parametrize("choose", [click, press])


@by_mouse_and_keyboard
def test_tictactoe_is_played_to_a_marked_losing_line(page, choose):
    play_the_house(page, "tictactoe")
    while is_my_move(page):
        choose(cells_with(page, "empty").first)
    if "Draw" in page.locator(".verdict").inner_text():
        expect(cells_with(page, "empty")).to_have_count(0)
    else:
        expect(cells_with(page, "losing line").nth(2)).to_be_visible()


@by_mouse_and_keyboard
def test_corral_is_played_until_the_last_knight_is_in_the_barn(page, choose):
    play_the_house(page, "corral", size=6, knights=3)
    while is_my_move(page):
        choose(page.locator(".board-cell.open").and_(cells_with(page, re.compile(r"knights?(,|$)"))).last)
        choose(cells_with(page, "legal move").first)
    expect(page.locator(".verdict")).to_contain_text("win")
    expect(page.get_by_text("0 knights outside the barn")).to_be_visible()


def test_the_most_knights_are_counted_and_can_be_moved_at_random_after_an_undo(page):
    play_the_house(page, "corral", size=30, knights=255)
    news = page.locator(".board-news")
    expect(news).to_contain_text("to move")
    knights = int(news.inner_text().split()[0])
    before = described(page)
    assert sum(map(int, re.findall(r"(\d+) knights?(?! moved)\b", before))) == knights

    page.locator("[aria-label$='legal move']").first.click()
    expect(news).to_have_text(f"{knights - 1} knights to move")
    page.get_by_role("button", name="Undo").click()
    expect(news).to_have_text(f"{knights} knights to move")
    page.get_by_role("button", name="Finish at random").click()
    expect(news).to_have_text(re.compile(r"\d{3} knights to move"))
    assert described(page) != before
    resign(page)


@by_mouse_and_keyboard
def test_chess_shows_a_pieces_legal_moves_and_the_reply(page, choose):
    play_the_house(page, "chess")
    assert is_my_move(page)
    choose(cell(page, "g1, white knight"))
    assert names(cells_with(page, "legal move")) == ["f3", "h3"]
    choose(cell(page, "f3"))
    expect(cell(page, "f3, white knight")).to_be_visible()
    expect(cells_with(page, re.compile("black .* just moved"))).to_be_visible()
    resign(page)


def test_a_dragged_piece_moves_only_to_a_legal_square(page):
    play_the_house(page, "chess")
    assert is_my_move(page)
    cell(page, "e2").drag_to(cell(page, "e5"))
    expect(cell(page, "e2, white pawn")).to_be_visible()
    cell(page, "d2").drag_to(cell(page, "d4"))
    expect(cell(page, "d4, white pawn")).to_be_visible()
    resign(page)


def test_a_finger_drags_a_piece_on_a_phone(new_page):
    page = new_page(has_touch=True, is_mobile=True, viewport={"width": 360, "height": 740})
    play_the_house(page, "chess")
    assert is_my_move(page)
    screen = page.context.new_cdp_session(page)
    for kind, squares in (("touchStart", ["e2"]), ("touchMove", ["e3"]), ("touchMove", ["e4"]), ("touchEnd", [])):
        points = [middle(cell(page, square)) for square in squares]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    expect(cell(page, "e4, white pawn")).to_be_visible()
    resign(page)


def test_a_promotion_can_be_called_off_and_then_chosen(page):
    play_the_house(page, "chess", fen=PROMOTION)
    assert is_my_move(page)
    cell(page, "b7").drag_to(cell(page, "b8"))
    expect(page.get_by_role("button", name="queen")).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog", name="Promote to")).to_have_count(0)

    press(cell(page, "b7, white pawn"))
    press(cell(page, "b8"))
    page.get_by_role("button", name="rook").click()
    expect(cell(page, "b8, white rook")).to_be_visible()
    resign(page)


def test_black_sits_at_the_bottom_takes_en_passant_and_castles_with_check(page, hall):
    page.goto("/play/chess")
    name = page.locator(".play header strong").inner_text()
    with line_player(hall, "whitney") as white:
        challenge(white, name, "chess", fen="4k2r/8/8/8/3p4/8/4P3/5K2 w k - 0 1")
        for theirs, mine in (("e2e4", ("d4", "e3")), ("f1g1", ("e3", "e2")), ("g1f2", ("e8", "g8"))):
            white.move(theirs)
            assert is_my_move(page)
            for square in mine:
                cell(page, square).click()
        for square in ("e4, empty", "g8, black king", "f8, black rook", "f2, white king, in check"):
            expect(cell(page, square)).to_be_visible()
        expect(page.locator(".pieces .piece")).to_have_count(4)
        assert names(page.get_by_role("gridcell"))[::63] == ["h1", "a8"]


def test_in_chess960_the_king_takes_its_rook_to_castle_after_an_opening(page, hall):
    page.goto("/play/chess")
    name = page.locator(".play header strong").inner_text()
    news = page.locator(".board-frame p")
    with line_player(hall, "fischer") as white:
        challenge(white, name, "chess", chess960=True, fen=SHUFFLED, moves="a2a3 a7a6")
        white.move("b1a1")
        assert is_my_move(page)
        expect(news).to_have_text("white castles queenside")
        cell(page, "b8, black king").click()
        cells_with(page, "castles kingside").click()
        for square in ("c1, white king", "d1, white rook", "g8, black king", "f8, black rook", "b8, empty"):
            expect(cell(page, square)).to_be_visible()
        white.move("h2h3")
        white.ask("resign")

    expect(page.locator(".moves li")).to_have_text(["1. a3 a6", "2. O-O-O O-O", "3. h3"])
    expect(page.locator(".moves .book")).to_have_text(["a3", "a6"])
    page.get_by_role("button", name="O-O", exact=True).click()
    expect(news).to_have_text("black castles kingside")


@by_mouse_and_keyboard
def test_go_is_played_to_a_score(page, choose):
    play_the_house(page, "go", size=5, komi=0.5, max_moves=6)
    assert is_my_move(page)
    choose(cell(page, "2-3"))
    expect(cell(page, "2-3, black stone")).to_be_visible()
    while is_my_move(page):
        choose(page.locator(".board-cell.open").first)
    expect(page.locator(".board-news")).to_have_text(re.compile(r"Black \d+, White \d+\.5 with 0\.5 komi"))


def test_go_shows_a_ghost_only_on_legal_points_and_tells_of_a_pass(page, hall):
    page.goto("/play/go")
    name = page.locator(".play header strong").inner_text()
    with line_player(hall, "blake") as black:
        challenge(black, name, "go", size=3)
        black.move("2-1")
        assert is_my_move(page)
        page.get_by_role("button", name="Pass", exact=True).click()
        expect(page.locator(".board-news")).to_have_text("White passed")
        black.move("1-2")
        expect(cell(page, "1-1, empty, not allowed")).to_be_visible()
        for point, ghosts in (("3-3", 1), ("1-1", 0)):
            cell(page, point).hover()
            expect(page.locator(".ghost > g")).to_have_count(ghosts)
        page.get_by_role("button", name="Pass", exact=True).click()
        black.move("pass")
        expect(page.locator(".board-news")).to_have_text("Black 9, White 0")
        expect(cells_with(page, "black territory")).to_have_count(7)
