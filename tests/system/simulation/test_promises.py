import logging

import pytest

from gamehall_bus.member import Member
from gamehall_gateway.games.journals import Journals
from tests.system.simulation.audit import Audit
from tests.system.simulation.bots import CorralBot
from tests.system.simulation.scenario import simulate
from tests.system.simulation.world import World

pytestmark = pytest.mark.needs_source  # The audit patches methods.


@pytest.fixture(autouse=True)
def quiet(caplog):
    caplog.set_level(logging.ERROR)


@pytest.mark.parametrize("first_seed", range(0, 60, 10))
def test_every_promise_holds_through_random_faults(first_seed):
    for seed in range(first_seed, first_seed + 10):
        assert simulate(seed).results


def test_a_seed_replays_exactly():
    first, second = simulate(7), simulate(7)
    assert (first.results, first.world.now) == (second.results, second.world.now)


def hand_over_with_moves_in_flight():
    """The matchmaker gives up referees that are alive, and that the gateway still hears."""
    world = World.hall(games={"corral": {"size": 30}})
    with Audit(world).watching() as audit:
        for _ in range(20):
            CorralBot(world, audit)
        world.delay_s = 0.3
        for _ in range(10):
            world.partitions |= {(referee, world.matchmaker) for referee in world.with_role("referee")}
            world.start_referee()
            world.run(5)


def test_the_simulation_fails_when_a_new_epoch_does_not_seal_the_old(monkeypatch):
    hand_over_with_moves_in_flight()
    on_seal = Journals.on_seal

    def without_sealing(journals, link, seal):
        earlier = dict(journals.by_epoch)
        on_seal(journals, link, seal)
        journals.by_epoch |= earlier

    monkeypatch.setattr(Journals, "on_seal", without_sealing)
    with pytest.raises(AssertionError, match=r"journal|position|two results|a bot got an error"):
        hand_over_with_moves_in_flight()


def test_the_simulation_fails_when_nodes_forget_the_results_that_they_have_passed_on(monkeypatch):
    monkeypatch.setattr(Member, "keep_result", Member.tell_matchmaker)
    with pytest.raises(AssertionError, match="the record lacks what the players"):
        for seed in range(100):
            simulate(seed)


def test_a_restarted_matchmaker_lists_what_the_referees_hold_though_one_died_meanwhile():
    world = World.hall(referees=3, gateways=2, games={"corral": {"size": 30}})
    audit = Audit(world)
    bots = [CorralBot(world, audit) for _ in range(21)]
    for bot in bots:
        bot.think = lambda *_: None
    world.run(2)
    games = set(world.matchmaker.node.directory.games)
    world.matchmaker.kill()
    world.with_role("referee")[0].kill()
    world.start_matchmaker()
    world.run(6.5)
    audit.check_directory()
    assert set(world.matchmaker.node.directory.games) == games
    assert (len(games), len(world.matchmaker.node.offers)) == (10, 1)
