"""A crash, a time-out and an illegal move are told apart."""

import pytest

from gamehall_matchmaker.runners.failures import failure_of
from gamehall_proto.journal_pb2 import Forfeit
from gamehall_proto.runs import RunReport


def run(**fields):
    return RunReport(name="ann", cpu_ms=0, peak_memory_bytes=0, **fields)


@pytest.mark.parametrize("kind", ["crash", "timeout", "illegal_move"])
def test_a_bridge_forfeits_with_one_code_so_its_report_decides(kind):
    assert failure_of(Forfeit(reason="protocol_error"), run(fault="hung", fault_kind=kind)) == kind


def test_a_fault_of_no_stated_kind_is_a_crash():
    assert failure_of(None, run(fault="hung")) == "crash"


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
