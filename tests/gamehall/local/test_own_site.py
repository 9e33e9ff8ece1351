"""`tournament run` and `match` keep their site open, for visitors who can only watch."""

import asyncio
import json
import signal
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path

import aiohttp
import pytest
from click.testing import CliRunner

from gamehall.cli import main
from gamehall.local import own_site
from gamehall.local.own_site import OwnSite, where_to_watch
from gamehall_clients.sdk.api import Api
from tests.gamehall.local.tournament_run.runs import processes_of, running, standings
from tests.gateway.web.visitors import Player, fetch
from tests.support.halls import GAMEHALL, PATIENCE_S, port_block

BOT = 'import json, sys\nfor line in sys.stdin:\n    print(json.loads(line)["legal"][0], flush=True)\n'
RUN = ("tournament", "run", "roster.csv", "--game=tictactoe", "--no-sandbox")
MATCH = ("match", "ann", "bob", "--game=tictactoe", "--games=2")


@pytest.fixture(autouse=True)
def _in_a_folder_with_two_bots(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("roster.csv").write_text("name,full name\nann,Ann Private\nbob,Bob Private\n")
    for name in ("ann", "bob"):
        Path(name).mkdir()
        Path(name, "bot.py").write_text(BOT)


@pytest.fixture
def port():
    with port_block() as base:
        yield base


def news_until_it_stays_open(command):
    news = ""
    while "stays open" not in news:
        news += (line := command.stderr.readline())
        assert line, news
    return news


def closed(command, signal_number=signal.SIGINT):
    """Its exit status and its result."""
    command.send_signal(signal_number)
    result, _ = command.communicate(timeout=PATIENCE_S)
    return command.returncode, result


@contextmanager
def playing_match(*flags):
    words = [*GAMEHALL, *MATCH, *map(str, flags)]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as match:
        try:
            yield match
        finally:
            match.kill()


async def visit_as_a_stranger(site):
    async with aiohttp.ClientSession(site) as http:
        visitor = await Player.greet(http)
        claims = [{"name": "ann"}, {"name": "eve", "token": "t" * 32}, {"auto": "tictactoe"}]
        refusals = [await visitor.do("login", **claim) for claim in claims]
        assert (await visitor.do("login", games=[]))["ok"]
        refusals += [await visitor.do(command) for command in ("seek", "play", "comment", "resume", "connections")]
        refusals += [(await fetch(http, path, "POST"))[1] for path in ("/api/demonstrations", "/api/connections")]
        assert {each["message"] for each in refusals} == {"visitors of this site can only watch"}
        for path in ("/api/status", "/api/tournaments/1/full-names", "/api/games/1/runs"):
            assert (await fetch(http, path))[0] == 401
        assert (await visitor.do("tournament", tournament=1))["head"]["status"] == "finished"


def test_a_tournaments_site_outlasts_its_programs_and_opens_again_without_play(tmp_path, port):
    site, api = f"http://127.0.0.2:{port}", Api("127.0.0.2", port)
    flags = [*RUN[3:], "--data-dir=kept", f"--web-port={port}", "--web-host=127.0.0.2", "--set=title=The final"]
    with running(tmp_path, *flags, "--public-names") as run:
        news = news_until_it_stays_open(run)
        assert f"{site}/tournaments/1\n" in news and f"{site}/tournaments/1/stage\n" in news
        assert not [each for each in processes_of(tmp_path) if each.cwd().endswith(("ann", "bob"))]
        hall, games = api.get("/api/hall"), api.get("/api/games")["games"]
        assert (hall["title"], list(hall["games"]), len(games)) == ("The final", ["tictactoe"], 1)
        assert api.get("/api/tournaments/1/public-names")["names"] == {"ann": "Ann Private", "bob": "Bob Private"}
        asyncio.run(visit_as_a_stranger(site))
        status, table = closed(run)
    assert (status, len(standings(table))) == (0, 2)

    with running(tmp_path, *flags) as run:
        assert "already finished" in news_until_it_stays_open(run)
        assert api.get("/api/games")["games"] == games
        assert api.get("/api/tournaments/1/public-names")["names"] == {}
        assert closed(run, signal.SIGHUP) == (0, table)


def test_a_match_keeps_its_verdict_as_its_status_and_is_shown_again_without_play(port, monkeypatch):
    monkeypatch.setenv("GAMEHALL_WELCOME", "Hello")
    api, shown = Api("127.0.0.2", port), []
    for is_over in (False, True):
        with playing_match("--json", "--web-port", port, "--web-host=127.0.0.2", "--set=title=Duel") as match:
            news = news_until_it_stays_open(match)
            hall, games = api.get("/api/hall"), api.get("/api/games")["games"]
            status, result = closed(match)
        assert f"Watch at http://127.0.0.2:{port}/tournaments/1\n" in news
        assert ("nothing is played" in news, hall["title"], hall["welcome"]) == (is_over, "Duel", "Hello")
        assert (status, json.loads(result)["verdict"], len(games)) == (4, "undecided", 2)
        shown.append((games, result))
    assert shown[0] == shown[1]


@pytest.mark.parametrize("words", [RUN, MATCH])
def test_a_port_that_is_taken_is_named_before_anything_is_written(tmp_path, words):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        result = CliRunner().invoke(main, [*words, f"--web-port={port}"])
    assert (result.exit_code, f"cannot listen on 127.0.0.1 port {port}" in result.output) == (1, True)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["ann", "bob", "roster.csv"]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [(["--port=1", "--keep-open"], "another hall to play in"), (["--set=record.url=x"], "only title, welcome")],
)
def test_a_match_refuses_flags_that_would_do_nothing(flags, cause):
    result = CliRunner().invoke(main, [*MATCH, *flags])
    assert (result.exit_code, cause in result.output) == (2, True), result.output


@pytest.mark.parametrize(("host", "exposed"), [("", []), ("0.0.0.0", ["web"])])
def test_only_the_flag_opens_a_port_to_other_machines_and_only_the_sites(host, exposed):
    given = {"host": "0.0.0.0", "web_host": "0.0.0.0"}
    with OwnSite(host, 8000).settings(given, ["web", "json_lines", "chess"]) as settings:
        assert list(filter(settings.is_exposed, settings.open_ports())) == exposed
        assert (settings.web.watch_only, settings.per_address.is_on) == (True, bool(host))


def test_a_site_on_every_interface_is_announced_by_addresses_that_a_phone_can_use(monkeypatch):
    monkeypatch.setattr(own_site, "own_addresses", lambda: ["192.0.2.7", "198.51.100.1"])
    with OwnSite("0.0.0.0", 8000).settings({}, []) as settings:
        first, others, _ = where_to_watch(settings, 3, has_stage=False)
    assert (first, others.split()[-1]) == ("Watch at http://192.0.2.7:8000/tournaments/3", "http://198.51.100.1:8000")
