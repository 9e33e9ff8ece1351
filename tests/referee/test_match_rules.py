import pytest

from gamehall_proto.journal_pb2 import MatchRules, Opening, SeatClock
from tests.support.lobby_clients import JsonClient, TextClient
from tests.support.stored_games import stored
from tests.system.simulation.world import World


def start_game(rules, kind="chess"):
    """A hall, and the two players of a game that its referee takes for a match's."""
    world = World.hall(gateways=2)
    handlers = world.with_role("referee")[0].node.handlers
    on_opening = handlers[Opening]

    def on_match(link, opening):
        opening.match.CopyFrom(rules)
        on_opening(link, opening)

    handlers[Opening] = on_match
    ann, bob = JsonClient.login(world, "ann"), JsonClient.login(world, "bob", -1)
    ann.do("play", opponent="bob", game=kind)
    return world, ann, bob


def replace_referee(world):
    world.start_referee()
    world.with_role("referee")[0].kill()
    world.run(2)


def times_in(state):
    return {key: state[key] for key in state if key.endswith(("_ms", "_to_go"))}


def test_each_seat_has_its_own_clock_which_survives_the_referee_and_is_on_record():
    clocks = [SeatClock(base_ms=10_000, increment_ms=100, moves=2), SeatClock(move_ms=20_000)]
    world, ann, bob = start_game(MatchRules(clocks=clocks))
    start, state = ann.events()
    assert start["time_controls"] == [
        {"base_ms": 10_000, "increment_ms": 100, "moves": 2, "move_ms": 0},
        {"base_ms": 0, "increment_ms": 0, "moves": 0, "move_ms": 20_000},
    ]
    both = {"clocks_ms": [10_000, None], "increments_ms": [100, 0]}
    assert times_in(state) == both | {"moves_to_go": 2, "time_ms": 10_000}
    assert times_in(bob.events("state")[0]) == both
    (cy := TextClient.login(world, "cy")).do(f"OBSERVE {start['game']}")
    assert cy.events("state")[0]["Clocks"] == "9.8 -"

    ann.do("move", action="e4", position=1)
    replace_referee(world)
    bob.do("move", action="e5", position=2)
    ann.do("move", action="d4", position=3)
    told = ann.events("state")
    world.run(19)
    assert not bob.events("end")
    world.run(2)
    assert bob.events("end")[0]["message"] == "bob ran out of time"

    replay = stored(world.database.results[start["game"]]).replay(0, seat=0)
    assert (replay["match"], replay["time_controls"]) == (True, start["time_controls"])
    first, _, second = steps = replay["steps"][1:4]
    assert [times_in(step["state"]) for step in steps] == list(map(times_in, told))
    assert [state["moves_to_go"] for state in told] == [1, 1, 2]
    assert told[-1]["clocks_ms"] == [20_200 - first["elapsed_ms"] - second["elapsed_ms"], None]


@pytest.mark.parametrize("clock", [SeatClock(base_ms=2000, moves=1), SeatClock(base_ms=60_000, move_ms=2000)])
def test_a_flag_falls_at_the_nearer_limit_and_before_the_next_period(clock):
    world, ann, _ = start_game(MatchRules(clocks=[clock, SeatClock()]))
    assert ann.events("state")[0]["time_ms"] == 2000
    world.run(2.2)
    assert ann.events("end")[0]["message"] == "ann ran out of time"


def test_a_match_without_clocks_of_its_own_keeps_those_of_the_options():
    _, ann, _ = start_game(MatchRules())
    start, state = ann.events()
    assert "time_controls" not in start
    assert times_in(state) == {"clocks_ms": [900_000] * 2, "time_ms": 900_000}


def test_the_count_towards_an_adjudication_survives_the_referee():
    world, ann, bob = start_game(MatchRules(loss_cp=100, loss_moves=2))
    ann.do("move", action="f3", position=1, note={"score": -100})
    bob.do("move", action="e5", position=2)
    replace_referee(world)
    ann.do("move", action="g4", position=3, note={"mate": -1})
    *_, state, end = bob.events()
    assert (state["your_turn"], state["to_act"]) == (False, [])
    assert (end["result"], end["reason"], end["forfeits"]) == ("win", "adjudication", [])
    assert end["message"] == "adjudicated: ann saw a score of -100 or worse for 2 moves"
