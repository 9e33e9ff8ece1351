"""What was shown is on record, and the record is enough to go on from."""

import pytest

from gamehall_matchmaker.arenas import manager
from gamehall_proto.arena.results import pack_result
from gamehall_proto.record_pb2 import ArenaGame, ArenaPage
from tests.support.arenas import SimulatedArena, arena_hall, refused, token_of
from tests.support.fake_runner import FakeRunner


@pytest.mark.parametrize("seed", range(4))
def test_a_crash_at_any_moment_takes_back_nothing_that_was_shown(seed, monkeypatch):
    monkeypatch.setattr(manager, "BYTES_PER_SLICE", 1)
    arena = SimulatedArena(arena_hall(seed=seed), games=6)
    for name, text in [("ann", "crasher"), ("ann", "first"), ("bob", "last")]:
        arena.submit(name, text)
    for _ in range(3):
        arena.world.run(arena.world.random.uniform(0, 0.8))
        decided = [each.status for each in arena.own("ann").versions if each.status in ("accepted", "failed")]
        games = arena.report().games
        arena.restart()
        assert {each.status for each in arena.own("ann").versions} >= set(decided)
        assert arena.report().games >= games
    report = arena.settle()
    assert 6 <= report.games == len(arena.games("ladder")) <= 7
    assert len(arena.games("trial")) == 3
    [check] = arena.until(lambda: arena.version("ann", 2).checks)
    assert (check.game, check.outcome) == (arena.version("ann", 1).trial_game, "survives")
    arena.restart()
    assert arena.report().ladder == report.ladder


def test_while_the_database_is_down_no_change_is_taken_or_shown():
    arena = SimulatedArena(slots=0)
    arena.submit("ann", "broken")
    runner = FakeRunner(arena.world, build_s=1)
    arena.until(lambda: runner.built)
    arena.world.database.is_up = False
    arena.until(lambda: arena.world.matchmaker.node.write_queue.trouble)
    for request in (lambda: arena.own("ann"), lambda: arena.submit("bob", "first")):
        with refused("unavailable", "database"):
            request()
    arena.world.database.is_up = True
    arena.until(lambda: not arena.world.matchmaker.node.write_queue.trouble)
    assert arena.version("ann", 1).status == "failed"


FIRST_FORMAT = [
    ("entrant", 1, '{"id":1,"name":"ann","kind":"person","withdrawn":false,"extension":"2030-03-01T00:00:00Z",'
     '"history":[{"since":"2029-12-01T00:00:00Z","version":1}],"checks":[{"game":7,"seat":1,"version":1,'
     '"failure":"timeout"}],"challenges":[{"nonce":"n","asked_at":"2029-12-31T12:00:00Z","versions":[1,1],'
     '"seeds":[5],"unplayed":[1]}]}'),
    ("head", 0, '{"id":1,"spec":{"title":"Old","game":"tictactoe","seats":2,"options":{"move_timeout_s":10.0},'
     '"limits":{"memory_mb":64,"processes":1,"disk_mb":1,"output_mb":1,"start_up_s":1.0},"rules":"",'
     '"deadline":"2029-12-31T00:00:00Z","games":2,"games_per_mark":2,"by_invitation":false},"nonce":"n",'
     '"invitation":null,"is_paused":true}'),
    ("version", 1, '{"id":1,"entrant":1,"number":1,"submitted_at":"2029-12-01T00:00:00Z","preference":1,'
     '"status":"accepted","upload":"u","digest":"d","size_bytes":9,"has_source":true,"has_build_log":false,'
     '"problem":"","trial_game":3,"replaced":null,"checks":{"2":["fails","It hung."]},"disqualified":false,"note":""}'),
]  # fmt: skip


@pytest.mark.parametrize("game", ["tictactoe", "uninstalled"])
def test_pages_of_the_first_format_stay_readable_even_without_their_game(game):
    arena = SimulatedArena(slots=0)
    arena.world.database.arena_pages = {
        (1, kind, number): ArenaPage(arena=1, kind=kind, number=number, json=json.replace("tictactoe", game))
        for kind, number, json in FIRST_FORMAT
    }
    arena.restart()
    own = arena.world.ask(token_of("ann"), "arena.own", arena=1, name="ann")
    assert (own["row"]["version"], own["challenge_games_waiting"], own["deadline"]) == (1, 1, "2030-03-01T00:00:00Z")
    assert own["versions"][0]["checks"] == [{"game": 2, "outcome": "fails", "why": "It hung."}]
    assert ("paused" if game == "tictactoe" else "there is no game called uninstalled") in own["waiting_for"]


def test_nobody_is_shown_ratings_that_are_still_being_counted():
    arena = SimulatedArena(roster=["ann", "bob", "cy"])
    for name in ("ann", "bob", "cy"):
        arena.hand_in(name, "first")
    played = arena.settle().games
    season = pack_result([2, 1], [1, 2]) * 100_000 + pack_result([3, 2], [1, 2]) * 100_000
    arena.world.database.arena_games[0] = ArenaGame(arena=arena.id, result=season)
    arena.world.matchmaker.kill()
    arena.world.saved_state.gateways = []  # So that the next one waits for none, and is asked as it reads.
    arena.world.start_matchmaker()
    assert [grade.row.name for grade in arena.grades().grades] == ["cy", "bob", "ann"]
    assert arena.report().games == played + 200_000
    arena.organise("arena.disqualify", name="bob", version=1)
    assert arena.report().games < played
