import itertools

import pytest

from gamehall_games.catalog import load_game
from gamehall_games.conformance import check_game
from gamehall_games.contract import GameFault

pytestmark = pytest.mark.usefixtures("installed")

_calls = itertools.count()


def plays_the_move(game, seat, action):
    game.apply(seat, action)


def changes_what_shows_later(game, seat, action):
    game.bids = dict.fromkeys(game.bids, 1)


def check(**members):
    return check_game(type("Noted", (load_game("sealed_bids"),), members), games=2)


@pytest.mark.parametrize(
    ("notation", "complaint"),
    [
        (lambda game, seat, action: 1 / 0, "the notation: the game raises ZeroDivisionError"),
        (lambda game, seat, action: action, "1 to 40 printable characters"),
        (lambda game, seat, action: str(next(_calls)), "for the same move"),
        (plays_the_move, "changes the game"),
        (changes_what_shows_later, "changes the game"),
        (lambda game, seat, action: str(action), "a secret action leaks to a spectator"),
        (lambda game, seat, action: str(min(game.hands[seat - 1], default=0)), "a redeal turns"),
    ],
)
def test_a_flawed_notation_is_caught(notation, complaint):
    with pytest.raises(GameFault, match=complaint):
        check(public_notation=notation)


def test_a_flawed_number_or_book_is_caught():
    with pytest.raises(GameFault, match="a move's number"):
        check(public_move_number=lambda game: "1")
    with pytest.raises(GameFault, match="the seat of a book move"):
        check(public_book_moves=lambda game: [(3, "bid", None)])


def test_a_notation_that_tells_no_secret_passes_and_counts_towards_the_digest():
    assert check(public_notation=lambda game, seat, action: "bids") != check()
