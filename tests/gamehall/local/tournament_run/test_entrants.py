"""Whose fault it is when an engine does not start."""

from unittest.mock import AsyncMock

import pytest

from gamehall.local.tournament_run.entrants import Entrants
from gamehall.local.tournament_run.plan import Plan
from gamehall_clients import ClientError
from gamehall_clients.programs.entrants.entrant import Login
from gamehall_clients.programs.launchers.plain import Plain
from gamehall_clients.programs.program import Program
from gamehall_proto.tournament import Spec

LOGINS = {"ann": Login("", 0, "")}


def entrants_with(launcher, folder):
    plan = Plan([], [Program("ann", "uci", ("false",), folder)], Spec(game="chess", size=2), 1, False, 1, 1)
    return Entrants(plan, launcher, folder)


def test_an_engine_that_exits_at_once_forfeits(tmp_path, loop):
    entrants = entrants_with(Plain(), tmp_path)
    with pytest.raises(ClientError, match="no program can play"):
        loop.run_until_complete(entrants.prepare(LOGINS))
    assert "crashed" in entrants.unable()["ann"]


def test_a_machine_that_cannot_start_an_engine_stops_the_run_and_blames_nobody(tmp_path, loop):
    launcher = Plain()
    launcher.start = AsyncMock(side_effect=ClientError("too many open files"))
    entrants = entrants_with(launcher, tmp_path)
    with pytest.raises(ExceptionGroup) as raised:
        loop.run_until_complete(entrants.prepare(LOGINS))
    assert ([str(error) for error in raised.value.exceptions], entrants.unable()) == (["too many open files"], {})
