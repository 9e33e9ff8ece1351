"""What the runner tells the hall of a game that it calls."""

import asyncio
from pathlib import Path
from unittest.mock import Mock

import pytest

from gamehall.local.tournament_run.caller import Caller
from gamehall.local.tournament_run.games import Games
from gamehall.local.tournament_run.plan import Plan
from gamehall.local.tournament_run.reports import Reports
from gamehall_clients.programs.program import STDIO, Program
from gamehall_proto.tournament import Spec


class HallWithOneGame:
    """The game is over as soon as it is called."""

    def __init__(self, **game):
        self.game, self.calls = {"place": (1, 1, 1), **game}, []

    def post(self, _path, body):
        self.calls += body["calls"]
        called = [{**self.game, "is_over": True} for _ in body["calls"]]
        return {"due": [] if self.calls else [self.game], "called": called, "is_over": bool(self.calls)}


@pytest.mark.parametrize(
    ("game", "starts_afresh"),
    [
        ({"players": ["ann", "bob", "default-1"], "default_players": ["default-1"]}, True),
        ({"players": ["ann", "bob", "latecomer"]}, False),
        ({"players": ["ann", "bob", "latecomer"], "withdrawn": ["latecomer"]}, True),
    ],
)
def test_a_seed_is_not_shared_with_a_latecomer_whose_program_somebody_else_runs(game, starts_afresh):
    hall, roster = HallWithOneGame(**game), ["ann", "bob"]
    programs = [Program(name, STDIO, ("bot",), Path(name)) for name in roster]
    spec = Spec(game="picks", roster=roster, seats=3)
    plan = Plan([], programs, spec, concurrency=1, is_sandboxed=True, start_wait_s=0, start_up_s=0)
    asyncio.run(Games(plan, Caller(hall, Mock()), {}, Reports(hall)).play())
    assert [call["starts_afresh"] for call in hall.calls] == [starts_afresh]
