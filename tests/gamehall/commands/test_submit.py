"""`gamehall submit`, before a hall whose answers the test gives."""

import json
from urllib.parse import parse_qs, urlsplit

import pytest
from click.testing import CliRunner

from gamehall.cli import main
from gamehall_clients.sdk.api import Api
from gamehall_clients.submitting import asking, following
from tests.support.folders import fill

ARENA = {"id": 1, "title": "", "game": "tictactoe", "deadline": None, "entrants": 2, "games": 0}
ARENA |= dict.fromkeys(("is_closed", "is_paused", "is_settled"), False)
PAGE = "Your page: http://hall.test/arenas/1/entrant?name=ann"


def own(status, *, stands=1, waiting_for="", is_provisional=True, **fields):
    """Ann's report, with her version 2."""
    rating = {"rating": None, "error": None, "games": 0}
    version = {"version": 2, "submitted_at": "2026-01-01T00:00:00Z", "status": status, "disqualified": False}
    version |= {"digest": "", "size_bytes": 1, "has_source": True, "has_build_log": True, "problem": "", "note": ""}
    version |= dict.fromkeys(("comparison", "trial_game", "checks")) | rating | fields
    row = {"name": "ann", "kind": "person", "version": stands, "rank": 3, "is_provisional": is_provisional, **rating}
    return {
        "row": row,
        "withdrawn": False,
        "versions": [version],
        "scores": [],
        "deadline": None,
        "why_no_submission": "",
        "waiting_for": waiting_for,
        "challenge_games_waiting": 0,
        "checks": [{"game": 7, "seat": 0, "version": 1, "failure": "crash"}],
        "challenge_games_left": 0,
    }


class Hall:
    def __init__(self, folder):
        self.folder, self.requests = fill(folder, {"bot.py": "pass"}), []
        self.answers = {"1": [ARENA], "versions": [{"version": 2, "is_new": True}]}

    def exchange(self, _method, path, *_body):
        self.requests.append((what := urlsplit(path).path.rpartition("/")[2], parse_qs(urlsplit(path).query)))
        if isinstance(answer := self.answers[what].pop(0), Exception):
            raise answer
        return 403 if "error" in answer else 200, json.dumps(answer).encode()

    def submit(self, *arguments, status=0, token="secret"):
        words = ["submit", *map(str, arguments), "--arena=1", "--name=ann", "--hall=http://hall.test"]
        result = CliRunner().invoke(main, words, env={"HALL_TOKEN": token}, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output.splitlines()


@pytest.fixture
def hall(tmp_path, monkeypatch):
    hall = Hall(tmp_path)
    monkeypatch.setattr(Api, "_exchange", hall.exchange)
    monkeypatch.setattr(Api, "check_reachable", lambda _: None)
    monkeypatch.setattr(asking, "FIRST_RETRY_S", 0)
    monkeypatch.setattr(following, "FIRST_PAUSE_S", 0)
    return hall


def test_it_follows_a_version_to_its_checks_and_its_rating(hall):
    checked = {"stands": 2, "checks": [{"game": 7, "outcome": "survives"}]}
    comparison = {"version": 1, "verdict": "stronger", "difference": 120.2, "error": 80}
    hall.answers["own"] = [
        own("waiting", waiting_for="No runner is connected."),
        *(own(status) for status in ("building", "building", "trial")),
        own("accepted", stands=2),
        own("accepted", **checked),
        own("accepted", **checked, is_provisional=False, games=100, rating=1620.4, error=55, comparison=comparison),
    ]
    assert hall.submit(hall.folder, "--follow") == [
        "Submitted version 2.",
        "Waiting. No runner is connected.",
        "Building.",
        "Playing a trial game.",
        "Version 2 is accepted, and stands.",
        "Running its checks.",
        "Checks, from games that earlier versions lost: it survives 1 of 1.",
        "  Game 7, lost by a crash: survives",
        "Playing on the ladder.",
        "After 100 games its rating is 1620 +/- 55, at rank 3.",
        "It is measurably stronger than version 1: +120 +/- 80 Elo.",
        PAGE,
    ]


@pytest.mark.parametrize("trial_game", [None, 9])
def test_a_failure_shows_the_programs_own_words_as_text(hall, trial_game):
    log = "bot.c:1: error\r\n\x1b[2J\there\n"
    run = {"name": "ann", "cpu_ms": 1, "peak_memory_bytes": 1, "log": log}
    hall.answers |= {"run": [{"run": run}]} if trial_game else {"build-log": [{"log": log}]}
    hall.answers["own"] = [own("failed", problem="printed \x07", trial_game=trial_game)]
    assert hall.submit(hall.folder, status=1)[1:] == [
        "  bot.c:1: error",
        "  \\x1b[2J    here",
        PAGE,
        "Error: version 2 failed: the program printed \\x07. Version 1 still stands.",
    ]


def test_through_a_restart_it_repeats_the_same_upload(hall):
    hall.answers["versions"][:0] = [ConnectionResetError(), ConnectionRefusedError()]
    hall.answers["own"] = [ConnectionRefusedError(), own("accepted", stands=2, checks=[])]
    assert hall.submit(hall.folder)[-2:] == ["Version 2 is accepted, and stands.", PAGE]
    first, *others = [query["upload"] for what, query in hall.requests if what == "versions"]
    assert others == [first, first]


def test_a_refusal_is_not_repeated(hall):
    hall.answers["versions"] = [{"error": "forbidden", "message": "the deadline has passed"}]
    assert hall.submit(hall.folder, status=1) == ["Error: the deadline has passed"]


def test_it_need_not_wait_and_can_go_back(hall):
    hall.answers["choose"] = [{"version": 1}]
    assert hall.submit(hall.folder, "--no-wait") == ["Submitted version 2.", PAGE]
    assert hall.submit("--version=1") == ["Version 1 stands again.", PAGE]


def test_nothing_is_sent_without_a_token_or_a_program(hall):
    assert "HALL_TOKEN" in hall.submit(hall.folder, token="", status=1)[0]
    assert "has no bot.toml" in hall.submit(fill(hall.folder / "other", {"a.txt": "", "b.txt": ""}), status=1)[0]
    assert [what for what, _ in hall.requests] == ["1"]
