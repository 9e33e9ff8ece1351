"""The battle's tables and board. What an input did is read from the states that the hall sends to the page."""

import json
import re

from playwright.sync_api import expect

from gamehall_games.battle.grid import MIDDLE, NOWHERE, grid_of

SIZE = 12
GRID = grid_of(SIZE, SIZE)
LEVEL, OWNER, VECTORS, RESERVE = 2, 5, 6, 7
EDGE_KEYS = "iolkju"
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True, "device_scale_factor": 2}
HAS_COLOUR = """(canvas, colour) => {
  const [red, green, blue] = colour.match(/\\d+/g).map(Number);
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  return data.some((value, at) => value === red && data[at + 1] === green && data[at + 2] === blue);
}"""


class Commander:
    """A visitor at the battle's page, and what the hall has told it."""

    def __init__(self, page):
        self.page = page
        self.cells = {}
        self.start = None
        page.on("websocket", self._listen)
        page.goto("/play/battle")

    def choose(self, **options):
        self.page.get_by_text("Options", exact=True).click()
        for name, value in {"width": SIZE, "height": SIZE, "number_of_bases": 1, **options}.items():
            field = self.page.locator(f"[name={name}]")
            field.check() if value is True else field.fill(str(value))

    def press(self, button):
        self.page.get_by_role("button", name=button).click()

    def start_alone(self):
        """With nobody to take its cells. Returns its base, and a direction in which there is land."""
        self.choose()
        self.page.get_by_label("House players").select_option("0")
        self.press("Start now")
        expect(self.page.locator(".battle-cursor")).to_be_attached()
        [base] = [index for index, cell in self.cells.items() if cell[OWNER] == 0]
        ways = enumerate(GRID.neighbours[base])
        return base, next(way for way, cell in ways if cell != NOWHERE and self.cells[cell][LEVEL] >= 0)

    def pixel(self, index, direction=MIDDLE):
        place = "(svg, [x, y]) => new DOMPoint(x, y).matrixTransform(svg.getScreenCTM()).toJSON()"
        point = self.page.locator(".battle-stage svg").evaluate(place, GRID.point(index, direction))
        return point["x"], point["y"]

    def wait_for(self, index, field, value):
        if self.cells[index][field] != value:
            self._socket.wait_for_event("framereceived", lambda _: self.cells[index][field] == value)

    def _listen(self, socket):
        self._socket = socket
        socket.on("framereceived", self._hear)

    def _hear(self, frame):
        message = json.loads(frame)
        if message.get("event") == "start":
            self.start = message
        elif message.get("event") == "state":
            self.cells |= {cell[0]: cell for cell in (message.get("view") or message["changes"])["cells"]}


def expect_armies_in_the_players_colours(page):
    swatches = page.get_by_role("list", name="Players").locator(".seat-swatch")
    expect(page.locator(".battle-strength i")).to_have_count(swatches.count())
    for swatch in swatches.all():
        colour = swatch.evaluate("swatch => getComputedStyle(swatch).backgroundColor")
        assert page.locator(".battle-stage canvas").last.evaluate(HAS_COLOUR, colour)


def test_table_with_options_is_joined_and_started_with_house_players(new_page):
    host, guest = Commander(new_page()), Commander(new_page())
    host.choose(exploring=True, start_after=600)
    host.press("Wait for others")
    guest.page.locator(".table-offer", has_text="Exploring: on").get_by_role("button", name="Join").click()
    expect(host.page.get_by_role("timer")).to_contain_text(re.compile(r"Starts in \d+ seconds"))
    expect(guest.page.get_by_role("button", name="Leave the table")).to_be_visible()
    expect(guest.page.get_by_role("button", name="Start")).to_have_count(0)

    host.page.get_by_label("House players").select_option("2")
    host.press("Start the game")

    expect(guest.page.locator(".battle-strength li")).to_have_count(4)
    assert guest.start["players"][2:] == ["battle-bot", "battle-bot"]
    assert guest.start["options"].items() >= {"exploring": True, "width": SIZE}.items()
    assert 0 < len(guest.cells) < SIZE * SIZE


def test_mouse_and_keys_give_orders_before_and_after_a_reload(page):
    ann = Commander(page)
    base, way = ann.start_alone()

    page.mouse.move(*ann.pixel(base, way))
    expect(page.locator(".battle-set")).to_be_attached()
    page.mouse.click(*ann.pixel(base, way))
    ann.wait_for(base, VECTORS, 1 << way)
    page.keyboard.press("3")
    ann.wait_for(base, RESERVE, 3)

    page.mouse.move(0, 0)
    page.reload()
    expect(page.locator(".battle-readout")).to_contain_text("keeps 300")
    page.keyboard.press("z")
    ann.wait_for(base, VECTORS, 0)
    page.keyboard.press(EDGE_KEYS[way])
    ann.wait_for(base, VECTORS, 1 << way)


def test_troops_follow_a_dragged_route_beyond_the_cells_that_they_held(page):
    ann = Commander(page)
    base, _ = ann.start_alone()
    land = {index for index, cell in ann.cells.items() if cell[LEVEL] >= 0}
    near = {base, *GRID.neighbours[base]}
    goal = next(cell for step in near & land for cell in GRID.neighbours[step] if cell in land - near)

    page.mouse.move(*ann.pixel(base))
    page.mouse.down()
    page.mouse.move(*ann.pixel(goal))
    page.mouse.up()

    ann.wait_for(goal, OWNER, 0)
    expect(page.locator(".battle-route")).to_have_attribute("d", "")


def test_phone_gives_orders_by_tap_and_button(new_page):
    ann = Commander(new_page(**PHONE))
    base, way = ann.start_alone()

    ann.page.touchscreen.tap(*ann.pixel(base, way))
    ann.wait_for(base, VECTORS, 1 << way)
    ann.page.get_by_role("button", name="Halt").tap()
    ann.wait_for(base, VECTORS, 0)
    assert ann.page.evaluate("document.documentElement.scrollWidth") <= PHONE["viewport"]["width"]


def test_replay_draws_each_army_in_its_players_colour(page):
    ann = Commander(page)
    ann.choose(time_limit_s=1, exploring=True)
    ann.press("Start now")
    expect(page.get_by_role("group", name="Replay")).to_be_visible()

    page.reload()

    expect(page.locator(".battle-strength li")).to_have_count(2)
    expect_armies_in_the_players_colours(page)
    opening = page.locator(".battle-strength").text_content()
    ann.press("Last position")
    expect(page.locator(".battle-strength")).not_to_have_text(opening)
