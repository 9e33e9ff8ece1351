"""How many games are played at once by default."""

from pathlib import Path

import pytest

from gamehall_clients.match import local_player
from gamehall_clients.match.local_player import LocalPlayer, default_concurrency
from gamehall_clients.programs import cores
from gamehall_clients.programs.program import Program


def player(protocol="uci", *words, **options):
    return LocalPlayer(Program("new", protocol, ("./new", *words), Path("/")), options)


@pytest.mark.parametrize(
    ("players", "sandbox_mb", "games"),
    [
        pytest.param([player(), player()], None, 15, id="engines take turns"),
        pytest.param([player(), player(), player(Threads="4")], None, 3, id="threads"),
        pytest.param([player("gtp", "--threads", "5"), player("gtp")], None, 3, id="threads in a command"),
        pytest.param([player(Threads="64"), player(Threads="many")], None, 1, id="more threads than cores"),
        pytest.param([player(Hash="4000"), player(hash="4000")], None, 3, id="hash tables fill the memory"),
        pytest.param([player("stdio"), player()], None, 8, id="a bot may think at any time"),
        pytest.param([player(), None], None, 8, id="house player"),
        pytest.param([player(), player()], 4000, 4, id="sandbox"),
    ],
)
def test_default_concurrency_leaves_no_program_short_of_a_core_or_memory(monkeypatch, players, sandbox_mb, games):
    monkeypatch.setattr(cores, "usable_cores", lambda: range(16))
    monkeypatch.setattr(cores, "_physical_cores", lambda: range(16))
    for module in (cores, local_player):
        monkeypatch.setattr(module, "spare_memory_mb", lambda: 32_000)
    assert default_concurrency(players, sandbox_mb=sandbox_mb) == games
