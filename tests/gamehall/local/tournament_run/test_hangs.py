"""Under `tournament run`, a program that hangs loses one game at most."""

import sys
from pathlib import Path

from gamehall_proto.tournament import Bout
from tests.gamehall.local.tournament_run.runs import outcome, processes_of, running, standings, write_roster
from tests.support.lobby_clients import JsonClient
from tests.system.simulation.world import World

ENTRANT = (sys.executable, "-S", Path(__file__).with_name("entrant.py"))
MATE_IN_ONE = "k3r2R/pp6/8/8/8/8/3P1P2/3RKR2 w - - 0 1"


def test_a_program_that_hangs_loses_that_game_and_plays_the_next(tmp_path):
    program = ("json", *ENTRANT, "json", "h8e8")
    write_roster(tmp_path, {"ann": (*program, "has.hung"), "bob": program})
    flags = ["--game", "chess", "--games-per-pairing", 4, "--move-timeout", 3, "--set", f"chess.fen={MATE_IN_ONE}"]
    with running(tmp_path, *flags) as run:
        table, news = outcome(run)
        assert processes_of(tmp_path) == []
    assert standings(table) == [("1", "bob", "3"), ("2", "ann", "1")]
    assert (news.count("is started again"), "ann ran out of time in game" in news) == (1, True), news


def test_a_connection_that_ran_out_of_time_gets_no_game_while_it_rests():
    world = World.hall(lobby={"rest_after_timeout_s": 30})
    ann, bob = (JsonClient.login(world, name, auto="tictactoe") for name in ("ann", "bob"))
    world.run(301)
    assert ann.events("end")[0]["reason"] == "timeout"
    assert (ann.error("play", opponent="bob"), bob.error("play", opponent="ann")) == ("busy", "busy")
    world.run(30)
    assert ann.kinds() == ["start", "state"]


def test_only_a_no_show_is_an_absentee():
    bouts = [Bout(entrants=(3, 4), points=(1, 0), reason=reason) for reason in ("bob did not show up", "bob withdrew")]
    assert [bout.absentees for bout in bouts] == [[4], []]
