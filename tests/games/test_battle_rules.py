import numpy as np
import pytest

from gamehall_games.battle import Battle, BattleOptions
from gamehall_games.battle.field import NOBODY
from gamehall_games.battle.grid import MIDDLE, grid_of
from gamehall_games.battle.orders import obey
from gamehall_games.game import MalformedAction, Outcome
from tests.games.battlefields import GRID, TARGET, flat_field, station


def battle(seats=2, **options):
    game = Battle(seats, BattleOptions(**options), 1)
    return game, [int(np.flatnonzero(game.field.owner == slot)[0]) for slot in range(seats)]


def press(game, seat, key, cell):
    game.apply(seat, ["key", ord(key), *grid_of(32, 24).centre(cell)])


@pytest.mark.parametrize(
    ("slot", "troops", "key", "direction", "vectors"),
    [
        (0, 5, "", 2, 5),
        (0, 5, "", 0, 0),
        (0, 0, "", 0, 0),
        (0, 0, "", 2, 1),
        (0, 5, "", MIDDLE, 0),
        (0, 5, "z", 2, 0),
        (1, 5, "", 0, 1),
        (1, 5, "z", 0, 1),
        (0, 5, "?", 0, 1),
    ],
)
def test_only_the_owner_changes_vectors_and_setting_one_takes_troops(slot, troops, key, direction, vectors):
    station(field := flat_field(), 0, TARGET, troops, vectors=1)
    obey(field, slot, key, TARGET, direction)
    assert field.vectors[TARGET] == vectors


def test_no_vector_leads_off_the_board():
    station(field := flat_field(), 0, 0, 5)
    obey(field, 0, "", 0, 0)
    assert field.vectors[0] == 0


def test_a_reserve_stays_behind():
    station(field := flat_field(), 0, TARGET, 400, vectors=1)
    obey(field, 0, "3", TARGET, MIDDLE)
    for tick in range(100):
        field.advance(tick)
    assert field.troops[0, TARGET] == 300


@pytest.mark.parametrize(("owner", "vectors"), [(1, 1 << 3), (NOBODY, 3), (0, 3)])
def test_an_attack_on_another_players_cell_turns_each_held_neighbour_to_it(owner, vectors):
    field, (north, contested, *_) = flat_field(), GRID.neighbours[TARGET]
    for cell in (north, contested):
        station(field, 0, cell, 10, vectors=3)
    field.owner[TARGET], field.troops[1, contested] = owner, 1
    obey(field, 0, "a", TARGET, MIDDLE)
    assert field.vectors[[north, contested]].tolist() == [vectors, 3]


@pytest.mark.parametrize(
    ("key", "before", "after"),
    [
        ("b", (901, 0, 0), (1, 1, 10)),
        ("b", (901, 3, 7), (1, 4, 7)),
        ("b", (900, 0, 0), None),
        ("b", (999, 4, 7), None),
        ("s", (501, 4, 7), (1, 3, 7)),
        ("s", (501, 1, 7), (1, 0, 0)),
        ("s", (500, 4, 7), None),
        ("s", (999, 0, 0), None),
    ],
)
def test_building_and_scuttling_cost_troops(key, before, after):
    station(field := flat_field(), 0, TARGET, 0)
    field.troops[0, TARGET], field.parts[TARGET], field.rate[TARGET] = before
    obey(field, 0, key, TARGET, MIDDLE)
    assert (field.troops[0, TARGET], field.parts[TARGET], field.rate[TARGET]) == (after or before)


@pytest.mark.parametrize(
    ("before", "owner", "after"),
    [
        ((995, 0), 0, [1000, 0]),
        ((0, 0), 0, [10, 0]),
        ((0, 5), 1, [0, 15]),
        ((1, 1), NOBODY, [0, 0]),
        ((12, 12), 0, [11, 11]),
    ],
)
def test_a_base_goes_to_its_sole_occupant_and_grows_unless_contested(before, owner, after):
    station(field := flat_field(), 0, TARGET, 0)
    field.troops[:2, TARGET], field.parts[TARGET], field.rate[TARGET], field.reserve[TARGET] = before, 4, 10, 2
    field.advance(1)
    assert (field.owner[TARGET], field.troops[:2, TARGET].tolist()) == (owner, after)
    assert field.reserve[TARGET] == (2 if owner == 0 else 0)


def test_a_tick_takes_a_players_16_oldest_inputs_and_the_rest_wait():
    game, (home, _) = battle()
    for key in "1" * 15 + "23":
        press(game, 0, key, home)
    for reserve in (2, 3):
        game.tick()
        assert game.field.reserve[home] == reserve


def test_players_take_turns_to_be_obeyed_first():
    game, homes = battle(3)
    order = []
    game._obey = lambda field, slot, *_: order.append(slot)
    for _ in range(3):
        for seat, home in enumerate(homes):
            press(game, seat, "Z", home)
        game.tick()
    assert order == [1, 2, 0, 2, 0, 1, 0, 1, 2]


@pytest.mark.parametrize("action", [None, ["mouse", 1], ["mouse", 1.5, 2], ["key", "a", 1, 1], ["mouse", True, True]])
def test_a_misshapen_action_is_refused(action):
    with pytest.raises(MalformedAction):
        battle()[0].apply(0, action)


def test_a_leavers_troops_vanish_and_the_last_one_left_wins():
    game, _ = battle(3)
    game.forfeit(0, "resigned")
    game.tick()
    assert (game.to_act, game.outcome, game.field.survivors()) == ((1, 2), None, [1, 2])
    game.forfeit(2, "resigned")
    assert (game.outcome[:2], game.field.survivors()) == (((1,), "resigned"), [1])


@pytest.mark.parametrize(("seats", "ruined", "winners"), [(2, [0], (1,)), (2, [0, 1], ()), (1, [0], ())])
def test_a_player_with_no_troops_and_no_whole_base_is_out(seats, ruined, winners):
    game, _ = battle(seats)
    game.tick()
    assert game.outcome is None
    for slot in ruined:
        game.field.troops[slot], game.field.parts[game.field.owner == slot] = 0, 3
    game.tick()
    assert game.outcome[:2] == (winners, "last_standing")
    assert not np.isin(game.field.owner, ruined).any()


@pytest.mark.parametrize(("lead", "winners"), [(0, ()), (1, (1,))])
def test_at_the_time_limit_most_troops_win(lead, winners):
    game, homes = battle(time_limit_s=1)
    game.field.troops[1, homes[1]] += lead
    while game.outcome is None:
        game.tick()
    assert (game.ticks, game.outcome) == (10, Outcome(winners, "time_limit", [10 + 1800, 10 + 1800 + lead]))


def test_a_score_is_the_ticks_lasted_and_for_those_still_in_the_time_limit_and_their_troops():
    game, homes = battle(5, time_limit_s=1)
    game.field.troops[4, homes[4]] += 7
    for tick in range(1, 11):
        if tick in (3, 10):
            ruined = 0 if tick == 3 else 2
            game.field.troops[ruined], game.field.parts[game.field.owner == ruined] = 0, 3
        if tick in (6, 8):
            game.forfeit(1 if tick == 6 else 0, "disconnected")
        if tick == 9:
            snapshot, (game, _) = game.snapshot(), battle(5, time_limit_s=1)
            game.restore(snapshot)
        game.tick()
    assert game.outcome == Outcome((4,), "time_limit", [2, 5, 9, 10 + 1800, 10 + 1807])
