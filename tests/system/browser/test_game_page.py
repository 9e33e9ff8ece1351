import re

from playwright.sync_api import expect

from gamehall_proto.tokens import hash_token
from tests.support.halls import wait_until
from tests.system.browser.line_player import challenge, line_player
from tests.system.browser.organising import organise, started


def verdict(page):
    return page.locator(".verdict")


def cell(page, name):
    return page.get_by_role("gridcell", name=name)


def begin(page, opponent, kind="tictactoe"):
    page.goto(f"/play/{kind}")
    page.get_by_role("button", name=f"Play {opponent}").click()
    expect(verdict(page)).to_have_text("Your move")


def sign_in(page, name, token=""):
    page.goto("/tournaments")
    page.evaluate("async ([...who]) => (await import('/static/js/identity.js')).signIn(...who)", [name, token])


def test_seat_survives_a_reload_and_the_death_of_the_web_worker(page, hall):
    with line_player(hall, "patient") as opponent:
        begin(page, "patient")
        cell(page, "top left").click()
        opponent.move(5)

        page.reload()
        expect(cell(page, "middle centre, O")).to_be_attached()
        cell(page, "top centre").click()
        expect(verdict(page)).to_have_text("patient to move")

        [worker] = hall.processes("web-worker")
        worker.kill()
        opponent.move(9)
        expect(cell(page, "bottom right, O")).to_be_attached()
        cell(page, "top right").click()

        expect(verdict(page)).to_contain_text("patient wins")
        expect(page.get_by_role("slider")).to_have_value("5")


def test_reload_between_games_logs_in_again_though_the_old_connection_is_slow_to_close(page):
    sign_in(page, "lingerer")
    page.goto("/play/tictactoe")
    expect(page.get_by_text("You are here as lingerer")).to_be_visible()
    still_open = {"connections": [{"closed_at": None}]}
    page.route("**/api/connections", lambda route: route.fulfill(json=still_open), times=1)
    with page.expect_websocket() as opened:
        page.goto("/tournaments")
    opened.value.wait_for_event("framereceived", lambda frame: '"lingerer"' in frame)


def test_corrals_queue_has_the_halls_time_so_that_a_person_meets_a_bot(page, hall):
    usual_s = page.request.get("/api/hall").json()["games"]["corral"]["options"]["move_timeout_s"]
    page.goto("/play/corral")
    expect(page.get_by_text(f"A move may take {usual_s:g} s.")).to_be_visible()
    with line_player(hall, "queuer") as bot:
        bot.ask("seek", game="corral")
        page.get_by_role("button", name="Join the queue").click()
        assert bot.hear("start")["options"]["move_timeout_s"] == usual_s
        bot.ask("resign")


def test_player_who_wanders_off_is_led_back_then_resigns_and_plays_again(page, hall):
    with line_player(hall, "steady") as opponent:
        begin(page, "steady")
        first_game = page.url
        page.get_by_role("link", name="Tournaments").click()
        page.get_by_role("link", name="Return to it").click()

        page.get_by_role("button", name="Resign").click()
        page.get_by_role("button", name="Yes, resign").click()
        assert opponent.hear("end")["reason"] == "resigned"

        page.get_by_role("link", name="Play again").click()
        expect(verdict(page)).to_have_text("Your move")
        assert page.url != first_game


def test_corral_gives_a_person_more_time_than_a_bot(page):
    page.goto("/play/corral")
    expect(page.locator("[name=move_timeout_s]")).to_have_value("120")


def test_chosen_options_reach_the_game_and_a_draw_can_be_agreed(page, hall):
    with line_player(hall, "peaceful") as opponent:
        page.goto("/play/chess")
        page.get_by_text("Options", exact=True).click()
        page.get_by_label("Clock (seconds)").fill("7200")
        page.get_by_role("button", name="Play peaceful").click()
        expect(page.get_by_role("timer", name="peaceful's clock")).to_have_text("2:00:00")

        opponent.ask("draw")
        page.get_by_role("button", name="Accept the draw").click()
        expect(verdict(page)).to_contain_text("Draw")


def test_challenge_takes_a_visitor_to_the_game_and_a_second_tab_can_take_the_seat(page, hall):
    sign_in(page, "<i>host</i>")
    page.goto("/play/go")
    with line_player(hall, "caller") as caller:
        game = challenge(caller, "<i>host</i>")
        expect(page).to_have_url(re.compile(f"/games/{game}$"))
        expect(page.get_by_role("list", name="Players")).to_contain_text("<i>host</i>")

        with page.expect_popup() as opened:
            page.evaluate("void open(location.href)")
        expect(verdict(opened.value)).to_have_text("caller to move")
        expect(page.get_by_role("alert").filter(has_text="Another tab")).to_be_visible()


def test_taken_name_and_absent_opponent_are_explained(page, hall):
    with line_player(hall, "twin"):
        sign_in(page, "twin")
        page.goto("/play/tictactoe?opponent=nobody")
        expect(page.get_by_text("Somebody else has your name")).to_be_visible()
        page.get_by_role("button", name="Play as a guest").click()
        expect(page.get_by_text("You cannot play nobody now")).to_be_visible()


def test_coming_to_play_does_not_disconnect_ones_own_bot(page, hall):
    token = "c0de" * 8
    organise(hall, "players", hashes={"owner": hash_token(token)})
    with line_player(hall, "owner", token=token) as bot:
        sign_in(page, "owner", token)
        page.goto("/play/tictactoe")
        take_over = page.get_by_role("button", name="Play here as owner")
        expect(take_over).to_be_visible()
        assert bot.ask("ping")["ok"]

        take_over.click()
        assert bot.hear("bye")["error"] == "replaced"


def test_entrant_is_taken_to_each_game_of_a_tournament_and_told_of_a_kick(page, hall):
    token = "7e57" * 8
    organise(hall, "players", hashes=dict.fromkeys(["tia", "tom"], hash_token(token)))
    sign_in(page, "tia", token)
    page.goto("/play/tictactoe")
    with line_player(hall, "tom", token=token) as tom:
        started(hall, roster=["tia", "tom"], games_per_pairing=2)
        expect(page).to_have_url(re.compile(f"/games/{tom.hear('start')['game']}$"))
        page.reload()
        expect(page.get_by_role("button", name="Resign")).to_be_visible()
        tom.ask("resign")
        expect(page).to_have_url(re.compile(f"/games/{tom.hear('start')['game']}$"))
        expect(verdict(page)).to_contain_text("move")

        organise(hall, "players/kick", name="tia", reason="closing time")
        expect(page.locator("#toasts")).to_contain_text("closing time")
        expect(verdict(page)).to_contain_text("tom wins")


def test_a_page_says_whether_its_game_is_rated_and_shows_a_refused_move_once_it_is_over(page, hall):
    token, markup = "fa12" * 8, "<img src=x>"
    organise(hall, "players", hashes=dict.fromkeys(["rita", "rolf"], hash_token(token)))
    rating = page.locator(".stage .rating")
    with line_player(hall, "rita", token=token) as rita, line_player(hall, "rolf", token=token) as rolf:

        def queue():
            for player in (rita, rolf):
                assert player.ask("seek", game="go")["ok"]
            return rolf.hear("start")["game"]

        def resign():
            rita.ask("resign")
            rolf.hear("end")

        def next_game_if_unrated():
            resign()
            game = queue()
            return not page.request.get(f"/api/live/{game}").json()["rated"] and game

        page.goto(f"/games/{queue()}")
        expect(rating).to_have_text("Rated")
        page.goto(f"/games/{wait_until(next_game_if_unrated)}")
        expect(rating).to_contain_text("Not rated: the same players are rated in only 5 games a day")
        resign()

        page.goto(f"/games/{challenge(rita, 'rolf')}")
        expect(rating).to_have_text("Not rated: it is a challenge")
        assert rita.ask("move", action=markup, position=1)["error"] == "malformed_action"
        resign()
    expect(page.locator(".summary")).to_contain_text(f"Its last move was refused: {markup}")
    expect(rating).to_have_text("Not rated: it is a challenge")
