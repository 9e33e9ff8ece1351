"""Which cores a game's programs get, and what the organiser is told of a machine that is too small."""

from pathlib import Path

import pytest

from gamehall.local.tournament_run import seating
from gamehall.options.sandbox import Launching
from gamehall_clients.programs.program import JSON, STDIO, Program
from gamehall_clients.programs.sandbox import Limits
from gamehall_clients.programs.sharing import cores_for


def programs(kinds):
    """`s` is a stdio program, and `c` a client."""
    return [Program("ann", STDIO if kind == "s" else JSON, ("bot",), Path("/ann")) for kind in kinds]


@pytest.fixture
def machine(monkeypatch):
    def make(cores, spare_mb=1 << 20):
        monkeypatch.setattr(seating, "usable_cores", lambda: list(range(cores)))
        monkeypatch.setattr(seating, "spare_memory_mb", lambda: spare_mb)

    return make


@pytest.mark.parametrize(
    ("cores", "seats", "concurrency", "expected"),
    [(8, 3, 2, [[0, 1, 2], [3, 4, 5]]), (2, 6, 1, [[0, 1]]), (3, 2, 2, [[0, 1], [2, 0]])],
)
def test_a_board_has_a_core_for_each_seat_or_all_that_there_are(machine, cores, seats, concurrency, expected):
    machine(cores)
    assert seating.boards(seats, concurrency) == expected


@pytest.mark.parametrize(
    ("kinds", "cores", "expected"),
    [
        ("scsc", 4, [2, 0, 3, 1]),
        ("ssss", 2, [0, 1, 0, 1]),
        ("cccc", 2, [0, 1, 0, 1]),
        ("sscs", 2, [1, 1, 0, 1]),
        ("ccsc", 3, [0, 1, 2, 0]),
        ("cs", 1, [0, 0]),
        ("", 2, []),
    ],
)
def test_a_client_shares_a_core_only_with_clients_unless_there_is_just_one(kinds, cores, expected):
    assert cores_for(programs(kinds), range(cores)) == expected


@pytest.mark.parametrize(
    ("kinds", "is_sandboxed", "cores", "spare_mb", "phrases"),
    [
        ("sssss", True, 4, 4096, []),
        ("ss", True, 2, 2048, []),
        ("ssss", True, 2, 4096, ["Each is paused between its turns"]),
        ("sssc", True, 2, 4096, ["Clients cannot be paused"]),
        ("ssss", False, 2, 100, ["Without the sandbox, any program can slow"]),
        ("ssss", True, 4, 3000, ["give --memory 750 or less"]),
    ],
)
def test_the_organiser_is_told_what_cannot_be_fair_at_four_seats(
    machine, kinds, is_sandboxed, cores, spare_mb, phrases
):
    machine(cores, spare_mb)
    warnings = seating.shortages(programs(kinds), 4, Launching(is_sandboxed, Limits()))
    assert all(phrase in warning for phrase, warning in zip(phrases, warnings, strict=True))
