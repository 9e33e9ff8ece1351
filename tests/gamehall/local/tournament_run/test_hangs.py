"""Under `tournament run`, a program that hangs loses one game at most."""

import asyncio
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from gamehall_clients.programs import hangs
from gamehall_proto.tournament import Bout, Spec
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


@pytest.fixture
def story(monkeypatch):
    """Plays steps to a watch on a fake clock: each is a time and what happens then. Gives its verdict and the time."""
    clock = SimpleNamespace(now=0)
    relay = SimpleNamespace(newest_connection="", games={})

    async def games_of(connection):
        return relay.games[connection]

    def connect(*games):
        relay.newest_connection = f"connection {len(relay.games)}"
        relay.games[relay.newest_connection] = games
        relay.on_clients(1)

    def tell(*steps):
        async def pass_a_second(_):
            clock.now += 1
            if clock.now > 2000:
                raise TimeoutError
            for _, method, *arguments in (step for step in steps if step[0] == clock.now):
                actions[method](*arguments)

        monkeypatch.setattr(hangs, "asyncio", SimpleNamespace(sleep=pass_a_second))
        try:
            return asyncio.run(watch.until_hung()), clock.now
        except TimeoutError:
            return None

    relay.games_of = games_of
    monkeypatch.setattr(hangs, "time", SimpleNamespace(monotonic=lambda: clock.now))
    watch = hangs.HangWatch(relay, Spec(game="chess", size=2))
    actions = {"connect": connect, "leave": lambda: relay.on_clients(0)}
    actions |= {"time out": watch.note_time_out, "miss": watch.note_missed}
    return tell


@pytest.mark.parametrize(
    ("steps", "verdict"),
    [
        ([], None),
        ([(1, "connect", 7), (5, "time out", 7)], ("ran out of time in game 7", 5)),
        ([(1, "connect", 7), (4, "leave"), (4, "connect", 8), (5, "time out", 7)], None),
        ([(1, "connect"), (10, "leave")], ("has not been connected for 30 s", 41)),
        ([(40, "connect"), (50, "leave")], ("has not been connected for 120 s", 171)),
        ([(1, "connect"), (602, "miss", 1)], ("was connected, but never ready for its game", 602)),
        ([(700, "connect"), (701, "miss", 1), (1400, "miss", 1)], None),
    ],
    ids=["never connects", "times out", "connects anew", "lingers", "is slow to start", "is stuck", "comes late"],
)
def test_what_counts_as_a_hang(story, steps, verdict):
    assert story(*steps) == verdict


def test_a_new_run_is_not_blamed_for_the_last_ones_time_out_but_must_connect(story):
    assert story((1, "connect", 7), (2, "leave"))[1] == 33
    assert story((34, "time out", 7)) == ("has not been connected for 30 s", 64)


def test_only_a_no_show_is_an_absentee():
    bouts = [Bout(entrants=(3, 4), points=(1, 0), reason=reason) for reason in ("bob did not show up", "bob withdrew")]
    assert [bout.absentees for bout in bouts] == [[4], []]
