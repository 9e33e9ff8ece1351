import pytest

from gamehall_games import Dice, Game, IllegalAction, Outcome
from gamehall_games.conformance.check import report_on
from gamehall_games.contract import GameFault

LOOKED = "Looked for leaks to {}, and found none."
UNCHANGED = "Could not look for leaks to {}: redeal never changed anything that showed in a view."
EVERYBODY = "a spectator or seats 0, 1"


class Secrets(Game):
    """Each seat knows a number of its own. Both pass in turn."""

    passes = 2

    def __init__(self, seats, options, seed):
        super().__init__(seats, options, seed)
        self.numbers, self.passed = Dice(seed).shuffled(range(100))[:seats], 0

    def legal_actions(self, seat):
        return ["pass"]

    def apply(self, seat, action):
        if action != "pass":
            raise IllegalAction("pass")
        self.passed, self.to_act = self.passed + 1, (1 - seat,)
        if self.passed == self.passes:
            self.outcome = Outcome((), "passed")

    def view(self, seat):
        return None if seat is None else self.numbers[seat]


def redeal(game, viewer, dice):
    game.numbers = [number if seat == viewer else dice.below(100) for seat, number in enumerate(game.numbers)]


def redeal_for_seats(game, viewer, dice):
    if viewer is None:
        raise NotImplementedError
    redeal(game, viewer, dice)


def redeal_before_the_end(game, viewer, dice):
    if game.outcome is None:
        game.numbers = [dice.below(100) for _ in game.numbers]


def shown_at_the_end(game, seat):
    return game.outcome and game.numbers


def said_of(**members):
    return report_on(type("Variant", (Secrets,), members), games=1).leaks.splitlines()


def test_it_says_that_it_could_not_look_without_a_redeal():
    [said] = said_of()
    assert said.startswith("Could not look for leaks: the game has no redeal.")


def test_it_says_that_it_looked_if_another_viewer_can_tell_the_redeal():
    assert said_of(redeal=redeal) == [LOOKED.format(EVERYBODY)]


@pytest.mark.parametrize("passes", [2, 1000])
def test_it_says_that_it_looked_if_only_the_end_of_the_game_tells_the_redeal(passes):
    assert said_of(redeal=redeal_before_the_end, view=shown_at_the_end, passes=passes) == [LOOKED.format(EVERYBODY)]


def test_a_redeal_that_changes_nothing_does_not_count():
    assert said_of(redeal=lambda game, viewer, dice: None) == [UNCHANGED.format(EVERYBODY)]


def test_it_names_the_viewers_for_which_the_redeal_changed_nothing():
    said = said_of(redeal=lambda game, viewer, dice: viewer == 1 or redeal(game, viewer, dice))
    assert said == [LOOKED.format("a spectator or seat 0"), UNCHANGED.format("seat 1")]


def test_it_names_the_viewers_for_which_the_game_cannot_redeal():
    assert said_of(redeal=redeal_for_seats) == [
        LOOKED.format("seats 0, 1"),
        "Could not look for leaks to a spectator: the game cannot redeal for them.",
    ]


def test_a_game_that_hides_nothing_is_confirmed_only_if_all_have_the_same_view():
    assert "every seat had the same view" in said_of(hides_nothing=True, view=lambda game, seat: game.numbers)[0]
    assert "not confirmed" in said_of(hides_nothing=True)[0]


def test_saying_that_it_hides_nothing_does_not_spare_a_game_its_redeal():
    with pytest.raises(GameFault, match="leaks to a spectator"):
        said_of(hides_nothing=True, view=lambda game, seat: game.numbers, redeal=redeal)


def test_a_leak_in_the_changes_of_a_real_time_game_is_found():
    real_time = {"tick_ms": 100, "tick": lambda game: None, "apply": lambda game, seat, action: None, "redeal": redeal}
    assert said_of(**real_time) == [LOOKED.format(EVERYBODY)]
    with pytest.raises(GameFault, match="leaks to a spectator"):
        said_of(**real_time, changes=lambda game, seat: game.numbers)
