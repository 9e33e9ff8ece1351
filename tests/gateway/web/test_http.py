import asyncio
import io

import pytest
from yarl import URL

from gamehall_gateway.web.guards import MAX_BODY_BYTES
from gamehall_gateway.web.headers import HEADERS
from tests.gateway.web.visitors import PROXY, TITLE, WELCOME, Player, fetch, run_async, visit


@pytest.mark.parametrize(
    ("path", "status", "content_type"),
    [
        ("/", 200, "text/html"),
        ("/tournaments/new", 200, "text/html"),
        ("/games/7/", 200, "text/html"),
        ("/nowhere", 404, "text/html"),
        ("/static/js/main.js", 200, "text/javascript"),
        ("/static/css/base.css", 200, "text/css"),
        ("/static/js/none.js", 404, "application/json"),
        ("/static/js/%2e%2e/index.html", 404, "application/json"),
        ("/renderers/chess.js", 404, "application/json"),
        ("/emblems/none.svg", 404, "application/json"),
        ("/api/nothing", 404, "application/json"),
        ("/api/drain", 405, "application/json"),
        ("/api/live?page=0", 400, "application/json"),
        ("/api/live/999999", 404, "application/json"),
        ("/healthz", 200, "text/plain"),
    ],
)
@run_async
async def test_every_response_has_its_type_and_the_safety_headers(hall, path, status, content_type):
    async with visit(hall) as http, http.get(URL(path, encoded=True)) as response:
        assert (response.status, response.content_type) == (status, content_type)
        assert {name: response.headers[name] for name in HEADERS} == HEADERS


@run_async
async def test_a_file_is_sent_again_only_if_it_has_changed(hall):
    async with visit(hall) as http:
        first = await http.head("/static/js/main.js")
        assert first.headers["Cache-Control"] == "no-cache"
        for tag, status in {first.headers["ETag"]: 304, '"an-older-release"': 200}.items():
            assert (await http.head("/static/js/main.js", headers={"If-None-Match": tag})).status == status


@run_async
async def test_a_foreign_page_can_neither_post_nor_use_a_token(hall):
    own = f"127.0.0.1:{hall.port('web')}"
    welcome = (None, f"http://{own}", f"https://{own}", PROXY)
    foreign = ("null", "", "http://127.0.0.1", f"http://{own}.example.org", f"{PROXY}:8443", "http://hall.example.org")
    async with visit(hall) as http:
        for origin in (*welcome, *foreign):
            headers, status = {} if origin is None else {"Origin": origin}, 401 if origin in welcome else 403
            assert (await fetch(http, "/api/drain", "POST", headers=headers))[0] == status, origin
            headers["Authorization"] = "Bearer wrong"
            assert (await fetch(http, "/api/connections?name=ann", headers=headers))[0] == status, origin


@run_async
async def test_a_bad_body_or_a_token_in_the_url_gets_an_error_that_names_the_cause(hall):
    cases = [
        ("?name=ann&token=hush", {}, 400, "in the body"),
        ("", {"data": io.BytesIO(bytes(MAX_BODY_BYTES + 1))}, 413, f"{MAX_BODY_BYTES} bytes"),
        ("", {"data": b"[" * 100_000}, 400, "not a JSON object"),
    ]
    async with visit(hall) as http:
        for query, options, expected, cause in cases:
            status, answer = await fetch(http, f"/api/connections{query}", "POST", **options)
            assert (status, cause in answer["message"]) == (expected, True)
    assert "hush" not in hall.log


@run_async
async def test_the_hall_describes_its_ports_and_games(hall):
    async with visit(hall) as http:
        _, described = await fetch(http, "/api/hall")
    chess = described["games"]["chess"]
    assert (described["ports"]["go"], described["tls"]) == (hall.port("go"), False)
    assert described["protocols"].keys() == described["ports"].keys()
    assert described["protocols"]["go"] == {"title": "Go", "summary": "The Go course protocol"}
    assert (chess["draw_offers"], chess["renderer"], "blue" in chess["house"]) == (True, None, True)
    assert chess["option_schema"].keys() == chess["options"].keys() | {"moves", "chess960"}


@run_async
async def test_a_game_has_its_appearance_and_its_emblem_is_only_a_picture(hall):
    async with visit(hall) as http:
        _, described = await fetch(http, "/api/hall")
        game = described["games"]["tictactoe"]
        emblem = await http.get(game["emblem"])
        assert (emblem.content_type, "<svg" in await emblem.text()) == ("image/svg+xml", True)
    assert {"default-src 'none'", "sandbox"} <= set(emblem.headers["Content-Security-Policy"].split("; "))
    assert (game["title"], len(game["seat_colours"]), bool(game["summary"])) == ("Tic-tac-toe", 2, True)
    assert list(described["games"])[:5] == ["tictactoe", "chess", "go", "corral", "battle"]
    assert described["other_games"] == {}


@run_async
async def test_the_title_is_text_in_every_page_and_the_api_has_it_with_the_welcome(hall):
    async with visit(hall) as http:
        _, described = await fetch(http, "/api/hall")
        pages = [await (await http.get(path)).text() for path in ("/", "/leaderboards", "/nowhere")]
    assert (described["title"], described["welcome"]) == (TITLE, WELCOME)
    for page in pages:
        assert page.count(">Café &lt;/title&gt;&lt;b&gt; &amp; Co<") == 2
        assert "Gamehall" not in page


@run_async
async def test_a_game_and_its_players_are_listed_as_soon_as_it_starts(hall):
    async with visit(hall) as http:
        cat, _dan = await Player.greet(http, "cat"), await Player.greet(http, "dan")
        game = (await cat.do("play", opponent="dan", game="go"))["game"]
        listed = {"game": game, "kind": "go", "players": ["cat", "dan"], "tournament": None, "arena": None}
        assert (await fetch(http, "/api/live"))[1]["games"][0] == listed
        unrated = {"rated": False, "why_unrated": "one of its players is a guest"}
        shown = (await fetch(http, f"/api/live/{game}"))[1]
        assert (shown.pop("options")["size"], shown) == (9, listed | unrated)
        assert listed not in (await fetch(http, "/api/live?kind=chess"))[1]["games"]
        assert (await fetch(http, f"/api/live?game={game}"))[1]["games"] == [listed]
        assert (await fetch(http, "/api/live?game=999999"))[1]["games"] == []
        players = {each["name"]: each for each in (await fetch(http, "/api/players"))[1]["players"]}
        assert (players["cat"]["available"], players["go-random"]["house"]) == (False, True)
        await cat.do("resign")


@run_async
async def test_a_demonstration_is_played_to_its_end(hall):
    async with visit(hall) as http:
        fan = await Player.greet(http, "onlooker")
        _, answer = await fetch(http, "/api/demonstrations", "POST", json={"kind": "tictactoe"})
        watched = await fan.do("observe", game=answer["game"])
        assert watched["players"] == ["tictactoe-perfect", "tictactoe-random"]
        assert (await fan.next("end"))["winners"] in ([0], [])


@run_async
async def test_a_full_port_and_a_hasty_address_are_told_which_limit_they_met(halls):
    limits = {"web.max_connections": 1, "per_address.max_requests_per_s": 1, "per_address.exempt": "[]"}
    hall = halls.serve({"referees": 0, **limits})
    async with visit(hall) as first, visit(hall) as second:
        while (answer := await fetch(first, "/api/nothing"))[0] == 404:
            await asyncio.sleep(0)
        assert (answer[0], "1 a second" in answer[1]["message"]) == (429, True)
        status, refusal = await fetch(second, "/api/live")
        assert (status, "full" in refusal["message"]) == (503, True)
