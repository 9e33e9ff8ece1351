"""Plug-in games' move lists, which are made in a process of their own."""

from contextlib import closing

import pytest

from gamehall_bus.config.settings import Settings
from gamehall_proto.journal import HEADER, MOVE
from gamehall_proto.journal_pb2 import Opening, Seat
from gamehall_referee.notation_host import ENTRIES_PER_REQUEST, NotationHost
from tests.support.halls import wait_until


@pytest.fixture
def host(installed):
    with closing(NotationHost(Settings(plug_in_timeout_s=30))) as host:
        yield host


class Listed:
    def __init__(self, host, actions, kind="faulty_notation"):
        opening = Opening(kind=kind, rules_version=1, options="{}", seats=[Seat()]).SerializeToString()
        entries = [opening, *(HEADER.pack(MOVE, 0, 0, 0) + b'"%b"' % action.encode() for action in actions)]
        self.lister, self.taken = host.lister(entries), []

    def notations(self, end):
        wait_until(lambda: self.taken.extend(self.lister.take(end)) or len(self.taken) >= end, "the moves")
        return [move.notation for moves in self.taken for move in moves]


def test_a_crash_costs_one_list_the_rest_of_its_notation_and_the_others_nothing(host):
    length = ENTRIES_PER_REQUEST + 10
    sound, faulty = Listed(host, ["a"] * length), Listed(host, ["a", "crash", "a"])
    assert (sound.notations(3), faulty.notations(2)) == (["a 0", "a 1"], ["a 0"])
    assert faulty.notations(4) == ["a 0", None, None]
    assert sound.notations(length + 1) == [f"a {number}" for number in range(length)]


def test_a_list_ends_if_its_game_crashes_without_the_notation_too_or_cannot_be_imported(host):
    assert Listed(host, ["crash", "a"], kind="faulty").notations(3) == []
    assert Listed(host, ["a"], kind="unimportable").notations(2) == []


def test_the_worker_forgets_a_list_that_nobody_wants(host):
    for _ in range(3):
        Listed(host, ["a"]).notations(2)
    assert len(host._worker.games) == 1
