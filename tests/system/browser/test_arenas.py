"""An arena as its organiser and its entrants see it, with a real runner."""

import csv
import hashlib
import io
import re
import subprocess
import zipfile
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from gamehall_proto.roster.sheets import to_csv
from tests.support.halls import GAMEHALL, PATIENCE_S, gamehall, require_program
from tests.system.browser.controls import confirm, press, region, unlock
from tests.system.browser.organising import admin_token

MARKUP = "<img src=x onerror=alert(1)>"
BOT = """import json, sys
for number, line in enumerate(sys.stdin, 1):
    print("thinking", number, file=sys.stderr)
    print(json.dumps(json.loads(line)["legal"][0]), flush=True)
"""
CRASHER = f"import sys; sys.exit('{MARKUP} \\x07' + 'w' * 3000)"


@pytest.fixture(scope="module")
def hall(module_halls):
    """Its own, so that the arena's games are in no other test's lists."""
    return module_halls.serve({"house.max_games": 50, "runners.local": "false"})


def source(name, text):
    return {"name": name, "mimeType": "text/plain", "buffer": text.encode()}


def downloaded(page, where, button):
    with page.expect_download() as download:
        press(where, button)
    return download.value.path()


def rows_of(file):
    return list(csv.DictReader(io.StringIO(file.read_text("utf-8-sig"))))


def latest(page):
    return page.get_by_role("status", name="Latest version")


@contextmanager
def runner_added_on(page, hall):
    page.goto("/cluster")
    press(page, "Add a token")
    page.get_by_label("Name", exact=True).fill("lab")
    token_file = downloaded(page, page, "Download and add")
    confirm(page, "Close")
    command = [*GAMEHALL, "runner", "--hall", f"127.0.0.1:{hall.port('web')}", "--token-file", token_file]
    with subprocess.Popen([*command, "--work-dir", hall.folder / "runner"], stdin=subprocess.DEVNULL) as runner:
        try:
            yield
        finally:
            runner.terminate()
            runner.wait(PATIENCE_S)


def create_arena(page):
    """Returns the rows of the file of tokens."""
    page.goto("/arenas/new")
    page.get_by_label("Title").fill(MARKUP)
    page.get_by_label("Let people join").check()
    page.get_by_label("Or load it from a file").set_input_files(source("roster.csv", "login,Section\nann,=1+1\n"))
    expect(page.get_by_text("1 entrant: ann")).to_be_visible()
    page.get_by_label("tictactoe-random").check()
    page.get_by_text("Limits", exact=True).click()
    page.get_by_label("Games for each version").fill("2")
    page.get_by_label("Games against each mark").fill("2")
    return rows_of(downloaded(page, page, "Create arena"))


def join(page, link, name):
    """The first answer is lost, after the hall has registered the name."""
    page.goto(link)
    page.route("**/api/arenas/1/join", lambda route: (route.fetch(), route.abort()), times=1)
    page.get_by_label("Name", exact=True).fill(name)
    press(page, "Join")
    expect(page.get_by_role("alert")).to_contain_text("not answering")
    press(page, "Join")
    token = page.get_by_role("group", name="Your token").locator("code").inner_text()
    page.get_by_role("link", name="I have saved it").click()
    return token


def test_an_arena_is_run_and_entered_without_any_command(hall, new_page):
    require_program("bwrap")
    organiser, ann, bob = new_page(), new_page(viewport={"width": 360, "height": 740}), new_page()
    urls = []
    for page in (organiser, ann, bob):
        page.on("request", lambda request: urls.append(request.url))
    organiser.goto("/account")
    unlock(organiser, admin_token(hall))
    expect(organiser.get_by_role("link", name="New arena")).to_be_visible()

    with runner_added_on(organiser, hall):
        [row] = create_arena(organiser)
        assert (row["name"], row["section"]) == ("ann", "'=1+1")
        expect(organiser.get_by_role("heading", level=1)).to_have_text(MARKUP)
        link = region(organiser, "Organiser").get_by_text("/join#").inner_text()
        secrets = [row["token"], join(bob, link, "<b>/bob"), admin_token(hall)]
        bob.get_by_label("Choose files").set_input_files([source("bot.py", BOT), source("notes é.txt", "mine")])

        ann.goto("/")
        region(ann, "Open arenas").get_by_role("link", name=MARKUP).click()
        ann.get_by_label("Name", exact=True).fill("ANN")
        ann.get_by_label("Token").fill(row["token"])
        ann.get_by_label("Stay signed in").check()
        press(ann, "Sign in")
        ann.get_by_label("Choose files").set_input_files(source("bot.py", CRASHER))
        expect(latest(ann)).to_contain_text("Version 1 failed")
        expect(ann.get_by_role("group", name="The program's log")).to_contain_text(f"{MARKUP} \\u0007www")
        assert ann.evaluate("document.documentElement.scrollWidth") <= 360
        own_row = region(ann, "Ladder").get_by_role("link", name="ann")
        own_row.focus()
        ann.get_by_label("Choose files").set_input_files(source("bot.py", BOT))
        expect(latest(ann)).to_contain_text("Version 2 is on the ladder")
        expect(region(ann, "Ladder").locator("[aria-current]")).to_contain_text("±")
        expect(own_row).to_be_focused()
        expect(latest(bob)).to_contain_text("Version 1 is on the ladder")

        press(organiser, "Close arena")
        confirm(organiser, "Close the arena")
        ann.get_by_role("link", name="Your versions, games and logs").click()
        against_the_mark = region(ann, "Games").get_by_role("listitem").filter(has_text="tictactoe-random").first
        against_the_mark.get_by_role("link", name=re.compile(r"^game \d+$")).click()
        expect(region(ann, "Your program")).to_contain_text("gamehall rerun")
        ann.get_by_text("turn 2", exact=True).click()
        expect(ann.locator(".log .current")).to_have_text(re.compile(r"turn 2thinking 2"))

        bob.goto(ann.url)
        expect(region(bob, "Your program")).to_contain_text("only for its owner")
        expect(organiser.get_by_text("Finished", exact=True)).to_be_visible()

    press(organiser, "Grade sheet")
    sheet = downloaded(organiser, organiser, "Download")
    where = f"--port={hall.port('web')}"
    gamehall("arena", "export", 1, where, "--output=grades.csv", cwd=hall.folder, check=True)
    assert sheet.read_bytes() == (hall.folder / "grades.csv").read_bytes()
    press(organiser, "Sources")
    with zipfile.ZipFile(downloaded(organiser, organiser, "Download")) as sources:
        files = {name: sources.read(name).decode() for name in sources.namelist()}
    assert "ann/last,ann,,2" in files.pop("index.csv")
    assert files == {"ann/last/bot.py": BOT, "_b__bob/last/bot.py": BOT, "_b__bob/last/notes é.txt": "mine"}

    ann.goto("/arenas/1")
    press(ann, "Sign out")
    expect(region(ann, "Your program")).to_contain_text("This arena is closed")
    bob.goto(link)
    expect(bob.get_by_text("nobody can join")).to_be_visible()
    gamehall("arena", "extension", 1, "ann", "in 2 days", where, cwd=hall.folder, check=True)
    expect(region(organiser, "Organiser")).to_contain_text(re.compile("not final.*ann may hand in until"))
    assert row["token"] not in ann.evaluate("JSON.stringify([localStorage, sessionStorage])")
    assert not [url for url in urls for secret in secrets if secret in url]


def test_the_site_hashes_tokens_and_guards_cells_as_the_commands_do(page):
    texts = ["é" * 3 + "t" * length for length in range(130)]
    cells = ["=1", " +a", "-", "-1,5", "'a", 'a"b', "a;=b\n@c", "\t1", "\N{FULLWIDTH EQUALS SIGN}1", "a,b", "", "é"]
    page.goto("/arenas")
    hashes, sheet = page.evaluate(
        """async ([texts, cells]) => {
          const { sha256 } = await import("/static/js/tokens.js");
          const { toCsv } = await import("/static/js/files/csv.js");
          return [texts.map(sha256), [...new Uint8Array(await toCsv([cells]).arrayBuffer())]];
        }""",
        [texts, cells],
    )
    assert hashes == [hashlib.sha256(text.encode()).hexdigest() for text in texts]
    assert bytes(sheet) == to_csv([cells])
