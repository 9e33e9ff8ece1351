"""Whatever is asked of an arena, and in whatever order, it settles, and a restart changes nothing that it shows."""

import logging
from contextlib import suppress

import pytest

from gamehall_proto.errors import HallError
from tests.support.arenas import SimulatedArena, arena_hall
from tests.support.fake_runner import FakeRunner

PEOPLE = ("ann", "bob", "cy")
NAMES = (*PEOPLE, "model", "tictactoe-random")
TEXTS = ("first", "last", "random", "random 2", "random 3", "broken", "crasher", "absent", "foreign")


def do_something(arena, dice):
    name, version = dice.choice(NAMES), dice.randint(1, 3)

    def replace_runner():
        arena.runner.kill()
        arena.runner = FakeRunner(arena.world, slots=3)

    weighted = [
        (8, lambda: arena.submit(name, dice.choice(TEXTS))),
        (2, lambda: arena.ask(name, "arena.choose", version=version)),
        (2, lambda: arena.ask(name, "arena.challenge", opponent=dice.choice(NAMES))),
        (3, lambda: arena.organise("arena.disqualify", name=name, version=version, disqualified=dice.random() < 0.5)),
        (1, lambda: arena.organise("arena.withdraw", name=name)),
        (1, lambda: arena.organise("arena.admit", roster=PEOPLE, reference_marks=["model"], house_marks=NAMES[-1:])),
        (1, lambda: arena.organise("arena.pause", paused=dice.random() < 0.3)),
        (0.5, lambda: arena.organise("arena.close")),
        (1, lambda: arena.organise("arena.change", deadline=arena.in_hours(1))),
        (1, lambda: arena.organise("arena.extend", name=name, until=arena.in_hours(2))),
        (1, lambda: (arena.own(name), arena.grades(), arena.organise("arena.history", name=name))),
        (0.5, replace_runner),
        (0.5, arena.restart),
    ]
    weights, actions = zip(*weighted, strict=True)
    with suppress(HallError):
        dice.choices(actions, weights)[0]()
    arena.world.run(dice.uniform(0, 0.3))


@pytest.mark.parametrize("seed", range(2))
def test_a_season_of_requests_at_random(seed, caplog):
    arena = SimulatedArena(arena_hall(seed=seed), PEOPLE, reference_marks=["model"], house_marks=NAMES[-1:], games=2)
    for _ in range(60):
        do_something(arena, arena.world.random)
    arena.organise("arena.pause", paused=False)
    arena.until(lambda: not any(arena.own(name).challenge_games_waiting for name in NAMES))
    report = arena.settle()
    arena.until(arena.world.matchmaker.node.is_idle)

    shown = [arena.own(name) for name in NAMES]
    left_out = {(own.row.name, each.version) for own in shown for each in own.versions if each.disqualified}
    rated = [game for game in arena.games("ladder") if not any((s.name, s.version) in left_out for s in game.seats)]
    assert report.games == len(rated)
    assert not any((row.name, row.version) in left_out for row in report.ladder)
    arena.restart()
    arena.settle()
    assert [arena.own(name).versions for name in NAMES] == [own.versions for own in shown]
    assert arena.report().ladder == report.ladder
    assert not [record for record in caplog.records if record.levelno >= logging.ERROR]
