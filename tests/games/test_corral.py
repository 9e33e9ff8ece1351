from itertools import product
from random import Random

import pytest
from pydantic import ValidationError

from gamehall_games.corral import Corral, CorralOptions
from gamehall_games.corral.board import board_of, pack, unpack
from gamehall_games.game import Dice, IllegalAction, MalformedAction, Outcome


def squares(*pairs):
    return unpack(bytes(coordinate for pair in pairs for coordinate in pair))


def new_game(seed=1, **options):
    return Corral(2, CorralOptions(**options), seed)


def accepts(check, *arguments):
    try:
        check(*arguments)
    except IllegalAction:
        return False
    return True


@pytest.mark.parametrize("size", [3, 4, 7, 30])
def test_a_knight_may_make_any_jump_that_leads_no_further_from_the_corner(size):
    board = board_of(size)
    jumps = [(dx, dy) for dx, dy in product(range(-2, 3), repeat=2) if abs(dx * dy) == 2]
    assert len(board.field) == size * size - 4
    for square in board.field:
        x, y = divmod(square, 256)
        on_board = [(x + dx, y + dy) for dx, dy in jumps if 0 <= x + dx < size and 0 <= y + dy < size]
        legal = [(a, b) for a, b in on_board if a + size - 1 - b <= x + size - 1 - y]
        assert legal
        assert set(board.moves[square]) == set(squares(*legal))


@pytest.mark.parametrize("targets", [((3, 6), (2, 5)), ((2, 5), (3, 6))])
def test_a_move_that_a_greedy_match_would_refuse_is_legal(targets):
    assert accepts(board_of(10).check_move, squares((4, 4), (5, 5)), squares(*targets))


def test_moves_and_sequels_are_accepted_exactly_when_some_assignment_gives_them():
    rng, board = Random(1), board_of(5)
    verdicts = []
    for _ in range(1500):
        knights = rng.choices(board.field, k=rng.randint(1, 5))
        possible = {tuple(sorted(move)) for move in product(*(board.moves[knight] for knight in knights))}
        targets = [rng.choice(board.moves[knight if rng.random() < 0.7 else rng.choice(knights)]) for knight in knights]
        rng.shuffle(targets)
        verdicts.append(tuple(sorted(targets)) in possible)
        assert accepts(board.check_move, knights, targets) == verdicts[-1]
        if after := board.outside_barn(targets):
            follows = sorted(after) in [board.outside_barn(move) for move in possible]
            assert accepts(board.check_sequel, knights, after) == follows
    assert set(verdicts) == {True, False}


@pytest.mark.parametrize("size", [3, 8, 16, 30])
def test_255_knights_play_to_the_end_in_any_order(size):
    game, dice, rng = new_game(size=size, knights=255), Dice(2), Random(3)
    while not game.outcome:
        [seat] = game.to_act
        action = game.random_action(seat, dice)
        rng.shuffle(action)
        game.apply(seat, action)
    assert game.outcome == Outcome((1 - seat,), "last_knight")
    assert (game.to_act, game.packed_view(0), game.packed_view(1)) == ((), b"", b"")


@pytest.mark.parametrize(
    ("targets", "cause"),
    [
        (((3, 6), (10, 5)), r"\(10,5\) is off the 10 x 10 board"),
        (((3, 6), (5, 5)), r"no knight can reach \(5,5\)"),
        (((2, 5), (2, 3)), r"no knight is left to reach \(2,3\)"),
    ],
)
def test_an_illegal_move_is_refused_with_its_cause(targets, cause):
    with pytest.raises(IllegalAction, match=cause):
        board_of(10).check_move(squares((4, 4), (5, 5)), squares(*targets))


@pytest.mark.parametrize("action", [b"", b"\1", b"\1\1", b"\xff" * 4, b"\1" * 600])
def test_a_refused_move_changes_nothing(action):
    game = new_game(knights=2)
    before = game.to_act, game.packed_view(0), game.packed_view(1), game.view(None)
    with pytest.raises(IllegalAction, match=r"wrong number of knights|off the"):
        game.apply_packed(game.to_act[0], action)
    assert (game.to_act, game.packed_view(0), game.packed_view(1), game.view(None)) == before


@pytest.mark.parametrize(
    "action", [None, "ab", {}, [1, 2], ["ab"], [[1]], [[1, 2, 3]], [[True, 1]], [[1.0, 1]], [[-1, 1]], [[10**99, 1]]]
)
def test_an_action_of_the_wrong_shape_is_malformed(action):
    game = new_game(knights=1)
    with pytest.raises(MalformedAction):
        game.apply(game.to_act[0], action)


def test_the_waiting_seat_learns_the_size_once_and_the_mover_sees_the_knights():
    game = new_game(size=30, knights=4)
    [first] = game.to_act
    assert game.packed_view(1 - first) == b"\x1e"
    assert game.packed_view(first) == b"\x1e" + pack(squares(*game.view(first)["knights"]))
    action = game.random_action(first, Dice(1))
    game.apply(first, action)
    assert game.packed_view(first) == b""
    assert game.packed_view(1 - first) == b"\x1e" + pack(board_of(30).outside_barn(squares(*action)))


def test_the_seed_decides_the_size_the_knights_and_the_first_mover():
    games = [new_game(seed) for seed in range(400)]
    views = [game.view(None) for game in games]
    assert views == [new_game(seed).view(None) for seed in range(400)]
    assert {view["size"] for view in views} == set(range(3, 31))
    assert {len(view["knights"]) for view in views} == set(range(1, 17))
    assert {game.to_act for game in games} == {(0,), (1,)}
    assert all(x > 1 or y < view["size"] - 2 for view in views for x, y in view["knights"])


@pytest.mark.parametrize(
    ("size", "span"),
    [(30, (30, 30)), ("30", (30, 30)), ("5-9", (5, 9)), (" 5 \N{EN DASH} 9", (5, 9)), ("5..9", (5, 9))],
)
def test_a_size_is_a_number_or_a_range_and_survives_json(size, span):
    options = CorralOptions(size=size)
    assert options.size == span
    assert CorralOptions.model_validate_json(options.model_dump_json()) == options


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"size": 2}, "from 3 to 30"),
        ({"size": "9-5"}, "write 5-9"),
        ({"knights": "1-256"}, "from 1 to 255"),
        ({"knights": True}, "must be a number"),
    ],
)
def test_a_wrong_option_is_refused_with_its_cause(options, cause):
    with pytest.raises(ValidationError, match=cause):
        CorralOptions(**options)
