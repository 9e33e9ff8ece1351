import pytest

from gamehall_games.battle import Battle, BattleOptions
from gamehall_games.battle.grid import MIDDLE
from gamehall_games.battle.terrain import choose_bases, mainland_of, raise_land
from gamehall_games.game import Dice, Options
from tests.games.battlefields import GRID, TARGET, flat_field, station


def test_seed_1_gives_the_known_land():
    dice = Dice(1)
    assert [dice.below(1024) for _ in range(4)] == [982, 857, 204, 742]
    level = raise_land(GRID, Dice(1))
    assert level[:12].tolist() == [4, 0, 0, 1, 3, 1, 0, 0, 0, 0, 1, 0]
    assert ((level < 0).sum(), len(mainland_of(GRID, level))) == (116, 649)


@pytest.mark.parametrize(
    ("grouped", "bases"), [(True, [[767, 703, 733], [0, 2, 35]]), (False, [[767, 288, 261], [0, 271, 608]])]
)
def test_seed_1_gives_the_known_bases(grouped, bases):
    dice = Dice(1)
    assert choose_bases(GRID, mainland_of(GRID, raise_land(GRID, dice)), 2, 3, grouped, dice) == bases


def test_a_pixel_is_in_a_cells_middle_or_in_a_direction_or_nowhere():
    points = [(16, 14), (16, 3), (50, 34), (0, 0), (10**30, -5)]
    assert [GRID.locate(*point) for point in points] == [(0, MIDDLE), (0, 0), (1, 2), None, None]
    assert all(GRID.locate(*GRID.point(cell, way)) == (cell, way) for cell in (0, 33, 767) for way in range(7))


def test_one_vector_on_the_flat_drains_a_cell_at_the_known_rate():
    field, left = flat_field(), []
    station(field, 0, TARGET, 1000, vectors=1)
    for tick in range(1, 70):
        field.advance(tick)
        left.append(field.troops[0, TARGET])
    assert (left[:3], left[9], left[67] > 0, left[68]) == ([917, 841, 771], 422, True, 0)


@pytest.mark.parametrize(
    ("attackers", "level", "falls_at", "left"),
    [(1, 0, None, 872), (2, 0, 27, 0), (3, 0, 15, 0), (2, 2, None, 583), (3, 2, 18, 0)],
)
def test_an_attack_has_the_known_outcome(attackers, level, falls_at, left):
    field, fell_at = flat_field(level), None
    station(field, 0, TARGET, 1000)
    for direction in range(attackers):
        station(field, 1, GRID.neighbours[TARGET][direction], 1000, vectors=1 << (direction + 3) % 6)
    for tick in range(1, 200):
        field.advance(tick)
        fell_at = fell_at or (tick if field.owner[TARGET] == 1 else None)
    assert (fell_at, field.troops[0, TARGET]) == (falls_at, left)


@pytest.mark.parametrize("fog", [{}, {"exploring": True, "hidden": True, "towns": 2}])
def test_changes_add_up_to_the_view_and_a_snapshot_plays_on_the_same(fog):
    options, dice = BattleOptions(slots=(1, 2, 5), width=12, height=12, **fog), Dice(2)
    game, copy = Battle(3, options, 7), Battle(3, options, 7)
    board = {cell[0]: cell for cell in game.view(1)["cells"]}
    for tick in range(200):
        actions = [(seat, game.random_action(seat, dice)) for seat in game.to_act]
        for each in (game, copy)[: 1 + (tick > 100)]:
            for seat, action in actions:
                each.apply(seat, action)
        if tick == 100:
            copy.restore(game.snapshot())
        for each in (game, copy)[: 1 + (tick >= 100)]:
            each.tick()
        board |= {cell[0]: cell for cell in game.changes(1)["cells"]}
    assert sorted(board.values()) == game.view(1)["cells"] == copy.view(1)["cells"]
    assert [list(map(int, line.split())) for line in game.packed_view(1).splitlines()[2:]] == game.view(1)["cells"]


def test_the_clock_options_are_not_offered_but_those_of_a_stored_game_are_read():
    assert not BattleOptions.model_json_schema()["properties"].keys() & Options.model_fields.keys()
    stored = (
        '{"move_timeout_s":0.0,"clock_s":60.0,"increment_s":1.0,"extension_s":2.0,"max_extensions":3,'
        '"start_after":30.0,"slots":[0,1],"width":32,"height":24,"number_of_bases":3,"group_bases":true,'
        '"exploring":false,"hidden":false,"towns":0,"time_limit_s":1800.0}'
    )
    assert BattleOptions.model_validate_json(stored).model_dump_json() == stored
