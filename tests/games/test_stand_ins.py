"""A game for three or more goes on after a forfeit, and its ending has everybody's place."""

import pytest

from gamehall_games import Game, IllegalAction, Options, Outcome
from gamehall_games.battle import Battle
from gamehall_games.chess import Chess
from gamehall_games.contract import GameFault
from gamehall_games.play import Play
from gamehall_games.stand_ins import takes_stand_ins
from gamehall_proto.endings import describe, result_for
from gamehall_proto.journal import HEADER, LEAVE, MOVE, UNNUMBERED, parting
from gamehall_proto.journal_pb2 import Ending, Opening, Seat
from gamehall_proto.places import places_of
from tests.support.table_games import Picks


def begin(rules=Picks, seats=4, seed=5, stand_ins=True):
    opening = Opening(kind="picks", seed=seed, seats=[Seat()] * seats, stand_ins=stand_ins)
    return Play(opening, rules(seats, Options(), seed), Options())


def leave(play, seat):
    return play.apply(HEADER.pack(LEAVE, seat, UNNUMBERED, 0) + parting("resigned", ""))


def play_out(play, picks):
    while play.game.outcome is None:
        [seat] = play.game.to_act
        play.apply(HEADER.pack(MOVE, seat, play.numbers[seat] + 1, 0) + b"%d" % picks[seat])
    return Ending.FromString(play.ending())


def results(ending):
    return [result_for(ending, seat) for seat in range(len(ending.places))]


def test_places_follow_from_scores_and_level_seats_share_the_better_one():
    ending = play_out(begin(), [2, 9, 2, 1])
    assert (ending.scores, ending.places, ending.winners) == ([4, 18, 4, 2], [2, 1, 2, 4], [1])


def test_a_game_in_which_all_are_level_is_a_draw():
    assert results(play_out(begin(), [3] * 4)) == ["draw"] * 4


@pytest.mark.parametrize(("winners", "places"), [([], [1, 1, 1]), ([1], [2, 1, 2]), ([0, 2], [1, 3, 1])])
def test_an_ending_with_only_winners_has_places_too(winners, places):
    assert places_of(Ending(winners=winners), 3) == places


def test_a_seat_that_forfeits_is_last_however_well_its_stand_in_does():
    play = begin()
    assert leave(play, 0) == (1,)
    ending = play_out(play, {1: 1, 2: 1, 3: 2})
    assert ending.scores[0] > ending.scores[1]
    assert (ending.places, results(ending)) == ([4, 2, 2, 1], ["loss", "loss", "loss", "win"])
    assert describe(ending, "abcd") == "highest sum; a resigned"


def test_a_forfeit_out_of_turn_begins_nobodys_turn():
    assert leave(begin(), 2) == ()


def test_those_who_stay_and_end_level_have_drawn_and_the_leaver_has_lost():
    leave(play := begin(), 1)
    assert results(play_out(play, {0: 1, 2: 1, 3: 1})) == ["draw", "loss", "draw", "draw"]


def test_partners_who_beat_a_stand_in_have_won():
    class OneAgainstTwo(Picks):
        def apply(self, seat, action):
            super().apply(seat, action)
            self.outcome = self.outcome and Outcome.by_score([-2, 1, 1], "partners_won")

    leave(play := begin(OneAgainstTwo, seats=3), 0)
    assert results(play_out(play, [1] * 3)) == ["loss", "win", "win"]


def test_the_last_seat_left_wins_alone():
    play = begin()
    for seat in (3, 0, 1):
        leave(play, seat)
    ending = Ending.FromString(play.ending())
    assert (ending.winners, ending.places, ending.forfeited, ending.scores) == ([2], [2, 2, 1, 2], 1, [])


def test_a_stand_ins_moves_follow_from_the_seed():
    def picks(seed):
        leave(play := begin(seed=seed, seats=6), 0)
        leave(play, 1)
        play_out(play, [1] * 6)
        return play.game.picks

    assert picks(1) == picks(1) != picks(2)


def test_a_game_that_was_stored_without_stand_ins_ends_at_its_forfeit():
    leave(play := begin(stand_ins=False), 0)
    assert (Ending.FromString(play.ending()).winners, play.game.picks) == ([1, 2, 3], [])


def test_a_game_that_refuses_its_own_random_action_is_at_fault():
    class Fickle(Picks):
        def apply(self, seat, action):
            raise IllegalAction("no")

    with pytest.raises(GameFault, match="but refuses it"):
        leave(begin(Fickle), 0)


def test_only_a_game_that_leaves_forfeits_to_the_hall_and_has_moves_to_make_takes_stand_ins():
    class OwnForfeit(Picks):
        def forfeit(self, seat, reason):
            self.outcome = Outcome((), reason)

    class NoMoves(Picks):
        legal_actions = Game.legal_actions

    assert [takes_stand_ins(each) for each in (Picks, OwnForfeit, NoMoves, Battle, Chess)] == [True] + [False] * 4
