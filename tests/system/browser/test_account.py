"""The page on which a visitor signs in, and finds out what became of its connections."""

from hashlib import sha256

from playwright.sync_api import expect

from tests.system.browser.line_player import line_player
from tests.system.browser.organising import admin_token, organise, play_out

TOKEN = "5eed" * 8


def sign_in(page, name, token=""):
    page.get_by_label("Name", exact=True).fill(name)
    page.get_by_label("Token", exact=True).fill(token)
    page.get_by_role("button", name="Sign in").click()


def test_an_entrant_signs_in_and_sees_its_rating_its_games_and_why_its_connection_ended(hall, page):
    organise(hall, "players", hashes=dict.fromkeys(["wanda", "xavi"], sha256(TOKEN.encode()).hexdigest()))
    with line_player(hall, "wanda", token=TOKEN) as wanda, line_player(hall, "xavi", token=TOKEN) as xavi:
        xavi.ask("seek", game="tictactoe")
        wanda.ask("seek", game="tictactoe")
        game = play_out(wanda, xavi)
        assert not wanda.ask("<img src=x>")["ok"]
    urls = []
    page.on("request", lambda request: urls.append(request.url))
    page.goto("/account")
    sign_in(page, "wanda")
    expect(page.get_by_role("alert")).to_have_text("wanda is registered: give its token")
    sign_in(page, "wanda", TOKEN)

    log = page.get_by_role("region", name="Recent connections")
    expect(log).to_contain_text("Why it ended")
    expect(log).to_contain_text("disconnected")
    expect(log).to_contain_text("<img src=x>")
    expect(log.get_by_role("link")).to_have_attribute("href", f"/games/{game}")
    expect(page.get_by_role("region", name="Recent games")).to_contain_text("WonTic-tac-toe v xavi")
    expect(page.get_by_role("region", name="Ratings")).to_contain_text("Tic-tac-toe")

    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Sign in")
    assert TOKEN not in page.evaluate("JSON.stringify([sessionStorage, localStorage])") + "".join(urls)


def test_a_guest_needs_only_a_valid_name_and_the_admin_token_can_be_forgotten(hall, page):
    page.goto("/account")
    sign_in(page, "two words")
    expect(page.get_by_role("alert")).to_contain_text("a name has no spaces")
    sign_in(page, "<i>yan")
    expect(page.get_by_role("heading", level=1)).to_have_text("<i>yan")

    page.get_by_label("Admin token").fill(admin_token(hall))
    page.get_by_role("button", name="Unlock").click()
    page.get_by_role("button", name="Forget the token").click()
    expect(page.get_by_label("Admin token")).to_be_focused()
    assert admin_token(hall) not in page.evaluate("JSON.stringify(sessionStorage)")
