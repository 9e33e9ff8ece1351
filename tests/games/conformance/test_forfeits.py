import pytest

from gamehall_games import Game, IllegalAction, Outcome
from gamehall_games.conformance import check_game
from gamehall_games.contract import GameFault


class Laps(Game):
    """Three seats pass in turn, twelve times in all."""

    min_seats = max_seats = 3
    passed = 0
    gone = ()

    def legal_actions(self, seat):
        return ["pass"]

    def apply(self, seat, action):
        if action != "pass":
            raise IllegalAction("pass")
        self.passed += 1
        self.to_act = (self.after(seat),)
        if self.passed == 12:
            self.outcome = Outcome.by_score(range(self.seats), "passed")

    def view(self, seat):
        return self.passed

    def after(self, seat):
        return (seat + 1) % self.seats


class LapsWithForfeits(Laps):
    def forfeit(self, seat, reason):
        self.gone += (seat,)
        if len(self.gone) == self.seats - 1:
            self.outcome = Outcome((self.after(seat),), reason)
        elif seat in self.to_act:
            self.to_act = (self.after(seat),)

    def after(self, seat):
        return next(each % 3 for each in range(seat + 1, seat + 4) if each % 3 not in self.gone)


@pytest.mark.parametrize("rules", [Laps, LapsWithForfeits])
def test_a_game_may_leave_forfeits_to_the_hall_or_handle_them(rules):
    assert check_game(rules, games=2)


def test_a_game_that_later_gives_the_turn_to_a_seat_that_left_is_caught():
    class Forgetful(LapsWithForfeits):
        def apply(self, seat, action):
            super().apply(seat, action)
            self.to_act = ((seat + 1) % self.seats,)

    with pytest.raises(GameFault, match=r"a forfeit of seat \d: to_act holds a seat that has forfeited"):
        check_game(Forgetful, games=2)


def test_a_game_that_cannot_end_after_a_forfeit_is_caught(monkeypatch):
    class Endless(LapsWithForfeits):
        def forfeit(self, seat, reason):
            super().forfeit(seat, reason)
            self.passed = 12

    monkeypatch.setattr("gamehall_games.conformance.random_game.MAX_ACTIONS", 100)
    with pytest.raises(GameFault, match=r"a forfeit of seat \d: random play does not end"):
        check_game(Endless, games=1)


def test_the_moves_of_a_stand_in_are_checked(monkeypatch):
    class Unlucky(Laps):
        def random_action(self, seat, dice):
            return "pass" if dice else "resign"

    monkeypatch.setattr("gamehall_games.stand_ins.hashed_dice", lambda *occasion: None)
    with pytest.raises(GameFault, match=r'a forfeit of seat \d: the game offers the action "resign"'):
        check_game(Unlucky, games=1)
