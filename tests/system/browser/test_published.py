"""A published copy, under a sub-path of a web server that knows nothing of it."""

import re
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.sync_api import expect

from gamehall.publishing.publication import publish
from gamehall_matchmaker.record import stored_game
from tests.support import publications
from tests.support.commands import run
from tests.support.lobby_clients import JsonClient
from tests.support.organiser import start
from tests.system.browser.line_player import line_player
from tests.system.browser.organising import play_out, started
from tests.system.simulation.world import World

SUB_PATH = "static/~teacher/2027 final"


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture
def folder(tmp_path):
    return tmp_path / SUB_PATH


@pytest.fixture
def page(new_page, tmp_path):
    """At the folder's address. It must ask for nothing but files that are there, and open no socket."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=tmp_path)) as server:
        Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        root, strays = f"http://127.0.0.1:{server.server_port}/{SUB_PATH.replace(' ', '%20')}/", []
        page = new_page(base_url=root)
        page.on("request", lambda request: request.url.startswith(root) or strays.append(request.url))
        page.on("response", lambda response: response.status < 400 or strays.append(response.url))
        page.on("websocket", lambda socket: strays.append(socket.url))
        yield page
        page.close()
        server.shutdown()
    assert not strays


def test_a_running_halls_tournament_is_browsed_from_its_table_to_a_download(hall, folder, page):
    with line_player(hall, "pub-ann") as ann, line_player(hall, "pub-bob") as bob:
        number = started(hall, title="The final", roster=["pub-ann", "pub-bob"])
        game = play_out(ann, bob)
        run(hall, "tournament", "show", number, "--follow")
    assert "1 game," in run(hall, "tournament", "publish", number, folder)

    page.goto("./")
    page.get_by_role("region", name="Standings").get_by_role("link", name="pub-ann").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("pub-ann")
    page.get_by_role("link", name=f"Game {game}").click()
    expect(page.locator(".verdict")).to_contain_text("wins")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download JSON").click()
    assert download.value.suggested_filename == f"game-{game}.json"
    page.go_back()
    page.go_back()
    expect(page.get_by_role("region", name="Winner")).to_be_visible()
    expect(page.get_by_role("button", name="Organise")).to_be_hidden()
    expect(page.locator('a[href^="/"]')).to_have_count(0)


def test_a_plug_ins_replay_and_stage_need_no_hall(installed, sqlite, folder, page, new_page, monkeypatch):
    monkeypatch.setattr(stored_game, "STEPS_PER_PAGE", 3)
    world, names = World.hall(), ("ann", "bob", "cat")
    clients = [JsonClient.login(world, name) for name in names]
    start(world, *names, game="sealed_bids", options={"rounds": 2})
    publications.play_out(world, clients)
    assert not publish(publications.source_of(world, sqlite), folder).complaints

    page.goto(f"games/{min(world.database.results)}.html")
    expect(page.get_by_role("slider")).to_have_value("6")
    expect(page.locator(".bids")).to_be_visible()
    expect(page.locator(".moves button")).to_have_count(6)

    page.goto("stage.html?round=1&auto=no")
    expect(page.locator(".showing .bids")).to_be_visible()
    expect(page.locator(".seat-swatch").first).to_have_css("background-color", "rgb(46, 134, 171)")
    page.keyboard.press("l")
    expect(page).to_have_url(re.compile(r"stage\.html\?round=end"))
    page.reload()
    expect(page.locator(".showing")).to_contain_text("Final standings")

    from_disk = new_page()
    from_disk.goto((folder / "index.html").as_uri())
    expect(from_disk.get_by_role("rowheader")).to_have_count(3)
    expect(from_disk.get_by_text("The boards and replays need")).to_be_visible()
    assert from_disk.locator("img.emblem").evaluate("image => image.naturalWidth") > 0
