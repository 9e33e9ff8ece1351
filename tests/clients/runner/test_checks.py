"""A new version against games that its entrant has lost."""

from datetime import datetime

import pytest

from gamehall_clients.runner import checks
from gamehall_clients.runner.fairness import spent
from gamehall_matchmaker.record.stored_game import StoredGame
from gamehall_proto.arena.jobs import CheckedGame, ChecksJob
from gamehall_proto.journal import LEAVE, parting
from tests.support.journals import result

CRASH = (LEAVE, 9, parting("disconnected", ""))


def check(parts, script, move_timeout_s=60, protocol="stdio"):
    """In the record the program played 1 and 2, the other 4 and 5, and then it crashed."""
    finished = result(7, "tictactoe", [1, 4, 2, 5], last=CRASH, options={"move_timeout_s": move_timeout_s})
    stored = StoredGame(finished.SerializeToString(), datetime(2030, 1, 1), rated=False)
    parts.replays[7] = lambda seat, start: stored.replay(start, seat=seat)
    version = parts.version({"bot.toml": f"run = 'sh bot.sh'\nprotocol = '{protocol}'", "bot.sh": script})
    job = parts.job(ChecksJob, program=version, checks=[CheckedGame(game=7, seat=0)])
    (checked,) = parts.wait(parts.checks.run(job)).results
    return checked.outcome, checked.why


def playing(*moves, then="read turn"):
    return "".join(f"read turn; echo {move}; " for move in moves) + then


@pytest.mark.parametrize(
    ("script", "outcome", "why"),
    [
        (playing(1, 2, 3), "survives", ""),
        (playing(9, 8, 7), "survives", ""),
        (playing(1, 2, then="read turn; exit 4"), "fails", "In turn 3, the program exited with status 4"),
        (playing(9, 8, 5), "fails", "In turn 3, "),
        (playing(1, 4), "fails", "In turn 2, "),
        (playing(9, 1), "unknown", "In turn 2, after its moves had left the record"),
    ],
)
def test_only_a_failure_counts_against_a_version(parts, script, outcome, why):
    found = check(parts, script)
    assert found[0] == outcome and found[1].startswith(why)


def test_turn_has_only_its_own_time(parts, monkeypatch):
    monkeypatch.setattr(spent, "_LEAST_S", 3600)
    found = check(parts, "read turn; sleep 60", move_timeout_s=0.1)
    assert found == ("fails", "In turn 1, the program had not answered when its 100 ms had run out.")


def test_checks_that_the_job_has_no_time_for_are_unknown(parts, monkeypatch):
    monkeypatch.setattr(checks, "CHECKS_S", 0.1)
    assert check(parts, "read turn; sleep 60") == ("unknown", "The checks of one version may take 0.1 s in all.")


def test_client_cannot_be_checked(parts):
    assert check(parts, "", protocol="text")[0] == "unknown"
