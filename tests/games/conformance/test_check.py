import itertools

import pytest

from gamehall_games import IllegalAction
from gamehall_games.catalog import game_names, load_game
from gamehall_games.conformance import check_game
from gamehall_games.contract import GameFault
from tests.support.halls import gamehall

pytestmark = pytest.mark.usefixtures("installed")

_calls = itertools.count()

NOTHING_HIDDEN = "The game says that it hides nothing, and every seat had the same view as a spectator."
ON_LEAKS = {
    "battle": "Could not look for leaks: the game has no redeal. Write one, or set hides_nothing if that is so.",
    "sealed_bids": "Looked for leaks to a spectator or seats 0, 1, 2, and found none.",
}


@pytest.mark.parametrize("name", sorted({*game_names(), "sealed_bids"}))
def test_every_game_conforms(name):
    run = gamehall("check-game", name, "--games", 2)
    assert (run.stdout, run.stderr) == (f"{name} conforms\n{ON_LEAKS.get(name, NOTHING_HIDDEN)}\n", "")


@pytest.mark.parametrize(
    ("name", "complaint"),
    [
        ("hash_ordered", "plays differently in another process"),
        ("unimportable", "No module named 'no_such_module'"),
        ("draughts", "there is no game called 'draughts'"),
    ],
)
def test_the_command_fails_with_the_cause(name, complaint):
    run = gamehall("check-game", name, "--games", 1)
    assert run.returncode == 1
    assert complaint in run.stderr


def scores_for_trying(game, seat, action):
    if action not in game.hands[seat]:
        game.scores[seat] += 1
        raise IllegalAction("no")
    load_game("sealed_bids").apply(game, seat, action)


def trusts_the_shape(game, seat, action):
    load_game("sealed_bids").apply(game, seat, action + 0)


@pytest.mark.parametrize(
    ("flaw", "complaint"),
    [
        ({"view": lambda game, seat: game.bids if seat is None else None}, "leaks to a spectator"),
        ({"view": lambda game, seat: None if seat is None else game.hands[0]}, "leaks to seat 1"),
        ({"view": lambda game, seat: next(_calls)}, "give a different game"),
        ({"view": lambda game, seat: object()}, "the view is not JSON"),
        ({"apply": scores_for_trying}, "refused, but changes the game"),
        ({"apply": trusts_the_shape}, "the action None: the game raises TypeError"),
        ({"apply": lambda game, seat, action: None}, "does not end"),
        ({"legal_actions": lambda game, seat: [99]}, "offers the action 99, but refuses it"),
        ({"forfeit": lambda game, seat, reason: None}, "a seat that has forfeited"),
    ],
)
def test_a_flawed_game_is_caught(flaw, complaint):
    with pytest.raises(GameFault, match=complaint):
        check_game(type("Flawed", (load_game("sealed_bids"),), flaw))


@pytest.mark.parametrize(
    ("flaw", "complaint"),
    [
        ({"restore": lambda game, snapshot: None}, "plays on differently"),
        ({"apply": lambda game, seat, action: game.tick()}, "changes a view before the next tick"),
        ({"changes": lambda game, seat: object()}, "changes is not JSON"),
    ],
)
def test_a_flawed_real_time_game_is_caught(flaw, complaint):
    with pytest.raises(GameFault, match=complaint):
        check_game(type("Flawed", (load_game("battle"),), flaw))
