"""A crash, a time-out and an illegal move are told apart, by the words that the bridges really use."""

from types import SimpleNamespace

import pytest

from gamehall_clients.programs.entrants.entrant import OUT_OF_TIME
from gamehall_clients.programs.stdio import mistakes
from gamehall_clients.programs.stdio.activity import Doing
from gamehall_clients.programs.stdio.silence import Silence
from gamehall_matchmaker.arenas.failures import failure_of
from gamehall_proto.journal_pb2 import Forfeit
from gamehall_proto.runs import RunReport

TURN = SimpleNamespace(real_time=False, legal=[1, 2])


class Doings(set):
    @property
    def is_idle(self):
        return Doing.READING in self


def run(**fields):
    return RunReport(name="ann", cpu_ms=0, peak_memory_bytes=0, **fields)


def silence(doing, unread=0, rest=""):
    process = SimpleNamespace(
        look=lambda: Doings({doing}), unread_bytes=lambda: unread, output=SimpleNamespace(rest=rest), is_late=True
    )
    return Silence(process, 1, "after 1 s").explain()


@pytest.mark.parametrize(
    ("fault", "failure"),
    [
        (mistakes.refused("9", 9, 9, TURN, "illegal_action", "no such cell"), "illegal_move"),
        (mistakes.refused("x", "x", "x", TURN, "malformed_action", "no number"), "illegal_move"),
        (mistakes.refused("[1]", [1], [1], TURN, "malformed_action", "no number"), "illegal_move"),
        (mistakes.not_a_list("1", 1, TURN), "illegal_move"),
        *[(silence(doing), "timeout") for doing in Doing],
        (silence(Doing.UNKNOWN, unread=1), "timeout"),
        (silence(Doing.UNKNOWN, rest="4"), "timeout"),
        (OUT_OF_TIME, "timeout"),
        ("exited with status 1. It last logged: played the illegal action", "crash"),
    ],
)
def test_a_bridge_forfeits_with_one_code_so_its_words_decide(fault, failure):
    assert failure_of(Forfeit(reason="protocol_error"), run(fault=fault)) == failure


@pytest.mark.parametrize(
    ("reason", "detail", "failure"),
    [
        ("timeout", "", "timeout"),
        ("illegal_action", "", "illegal_move"),
        ("protocol_error", "", "illegal_move"),
        ("disconnected", "", "crash"),
        ("resigned", "its program failed", "crash"),
        ("resigned", "its move was refused", "illegal_move"),
        ("resigned", "well played", None),
    ],
)
def test_otherwise_the_ending_decides(reason, detail, failure):
    assert failure_of(Forfeit(reason=reason, detail=detail), run()) == failure


def test_a_broken_limit_is_a_crash_whatever_came_of_it():
    assert failure_of(Forfeit(reason="timeout"), run(broken_limit="used more than 16 MB of memory")) == "crash"
    assert failure_of(None, run()) is None
