"""From a submission to the version that stands."""

from base64 import b64decode

from tests.support.arenas import SimulatedArena
from tests.support.fake_runner import source_of


def test_a_version_is_built_and_tried_and_then_climbs_the_ladder():
    arena = SimulatedArena(house_marks=["tictactoe-random"])
    assert arena.submit("ann", "first") == {"version": 1, "is_new": True}
    arena.submit("bob", "last")
    report = arena.settle()
    assert {row.name: row.version for row in report.ladder} == {"ann": 1, "bob": 1, "tictactoe-random": 1}
    assert all(row.games >= 4 and row.rating and not row.is_provisional for row in report.ladder)
    assert report.games == len(arena.games("ladder"))
    assert (report.games_to_play, report.waiting_for) == (0, "")

    version = arena.version("ann", 1)
    assert (version.status, version.checks, version.comparison) == ("accepted", [], None)
    [trial] = [game for game in arena.games("trial") if game.game == version.trial_game]
    assert [(seat.name, seat.version) for seat in trial.seats] == [("ann", 1), ("tictactoe-random", 0)]
    assert arena.world.database.runs[trial.game, "ann"].log == "the log of ann"
    assert arena.ask("ann", "arena.build_log", version=1) == {"log": "the build of first"}
    assert b64decode(arena.ask("ann", "arena.source", version=1)["data"]) == source_of("first").data
    assert arena.world.ask("", "arena.entrant", arena=1, name="ann")["scores"]
    assert len(arena.world.ask("", "arena.history", arena=1)["lines"]) == 3
    assert arena.world.ask("", "arenas")["total"] == 1
    assert len(arena.grades().grades) == 2
