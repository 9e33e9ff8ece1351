"""Which losses on time in a local match are played again."""

import asyncio
from types import SimpleNamespace

import pytest

from gamehall_clients.runner.local import hold_ups
from gamehall_clients.runner.local.hold_ups import MAX_REPLAYS, MAX_REPLAYS_AFTER_STOPS, HoldUps, Replays, TrustedCore
from gamehall_clients.runner.seats import turns
from gamehall_clients.runner.seats.turns import Turns

NEW, OLD = ("new", 0), ("old", 1)


class Machine:
    """A clock that the test moves, and a runner that looks at it often unless it is held up."""

    def __init__(self):
        self.now, self.hold_ups = 0.0, HoldUps()

    def run_for(self, seconds):
        for _ in range(round(seconds * 100)):
            self.stand_still(0.01)

    def stand_still(self, seconds):
        self.now += seconds
        self.hold_ups.look()


@pytest.fixture
def machine(loop, monkeypatch):
    made = Machine()
    for module in (hold_ups, turns):
        monkeypatch.setattr(module, "time", SimpleNamespace(monotonic=lambda: made.now))
    watching = loop.create_task(made.hold_ups.watch())
    loop.run_until_complete(asyncio.sleep(0))
    yield made
    watching.cancel()
    loop.run_until_complete(asyncio.wait([watching]))


@pytest.mark.parametrize(
    ("thought_s", "held_up_s", "has_answered", "is_excused"),
    [
        pytest.param(0.9, 0, True, True, id="held up in the hall"),
        pytest.param(1.0, 0, True, False, id="too slow"),
        pytest.param(0.9, 0.2, True, True, id="held up in the runner"),
        pytest.param(1.1, 0.2, True, False, id="too slow besides"),
        pytest.param(0.98, 0.2, False, False, id="hangs"),
    ],
)
def test_loss_on_time_is_excused_only_by_an_answer_within_the_programs_own_time(
    loop, machine, thought_s, held_up_s, has_answered, is_excused
):
    timed = Turns(TrustedCore(None, machine.hold_ups))

    async def story():
        answer = loop.create_future()
        timed.follow({"your_turn": True, "time_ms": 1000})
        asking = asyncio.create_task(timed.ask(lambda turn: answer, None))
        await asyncio.sleep(0)
        machine.run_for(thought_s)
        machine.stand_still(held_up_s)
        if has_answered:
            answer.set_result("e2e4")
            await asking
        asking.cancel()
        return await timed.answers_in_its_own_time()

    assert loop.run_until_complete(story()) == is_excused


def test_loss_on_time_is_excused_if_the_turn_never_reached_the_program(loop, machine):
    assert loop.run_until_complete(Turns(TrustedCore(None, machine.hold_ups)).answers_in_its_own_time())


def test_only_a_long_hold_up_is_a_stop(machine):
    for seconds in (0.1, 0.4, 0.6, 600):
        machine.stand_still(seconds)
    assert machine.hold_ups.stops == 2


def is_replayed(replays, held_up, players=(NEW, OLD), was_stopped=False):
    return replays.allows(replays.before(players), held_up, was_stopped=was_stopped)


@pytest.mark.parametrize(("was_stopped", "most"), [(False, MAX_REPLAYS), (True, MAX_REPLAYS_AFTER_STOPS)])
def test_game_that_is_always_held_up_counts_in_the_end_though_the_other_of_its_pair_goes_well(was_stopped, most):
    replays, verdicts = Replays(), []
    for _ in range(most + 2):
        assert not is_replayed(replays, [], [("old", 0), ("new", 1)])
        verdicts.append(is_replayed(replays, [NEW], was_stopped=was_stopped))
    assert verdicts == [True] * most + [False] * 2
    assert [is_replayed(replays, []), is_replayed(replays, [NEW])] == [False, True]


def test_one_hold_up_excuses_all_the_games_that_were_under_way():
    replays = Replays()
    games = [replays.before([NEW, OLD]) for _ in range(2 * MAX_REPLAYS)]
    assert all(replays.allows(before, [NEW], was_stopped=False) for before in games) and is_replayed(replays, [NEW])
