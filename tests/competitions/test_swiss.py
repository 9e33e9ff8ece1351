"""Each round of a Swiss, against every way in which it could have been paired."""

from collections import defaultdict
from random import Random

import pytest

from gamehall_competitions.spec import plan
from gamehall_proto.errors import HallError
from gamehall_proto.tournament import Spec
from tests.competitions.scripted import pairings, play_out, play_round, repair, started


def most_rounds(size):
    return {2: 1, 3: 3, 4: 3}.get(size, (size + 1) // 2)


class Past:
    """What the rounds so far mean for the next, worked out from the games alone."""

    def __init__(self, swiss):
        self.field = [entrant.slot for entrant in swiss.head.entrants if not entrant.withdrawn]
        self.met = {frozenset(match.slots) for match in swiss.matches.values()}
        self.points, self.seats = defaultdict(float), defaultdict(str)
        for match in swiss.matches.values():
            if not match.bouts:
                self.points[match.slots[0]] += swiss.head.spec.games_per_pairing
            for bout in match.bouts:
                for entrant, points, seat in zip(bout.entrants, bout.points, "WB", strict=True):
                    self.points[entrant] += points
                    self.seats[entrant] += seat if bout.game else ""

    def all_rounds(self, left=None):
        left = [*self.field, *[None] * (len(self.field) % 2)] if left is None else left
        if not left:
            yield []
        for other in left[1:]:
            if frozenset((left[0], other)) not in self.met:
                for rest in self.all_rounds([each for each in left[1:] if each != other]):
                    yield [(left[0], other), *rest]

    def breaches(self, first, second):
        seats = [(self.seats[first] + "W", "W", "B"), (self.seats[second] + "B", "B", "W")]
        return sum(had.endswith(seat * 3) or had.count(seat) - had.count(other) >= 3 for had, seat, other in seats)

    def faults(self, pairs, may_swap):
        """The seats that are unfair, how high the bye went, and how far apart opponents are."""
        games = [pair for pair in pairs if None not in pair]
        unfair = sum(min(self.breaches(*pair), self.breaches(*pair[:: -1 if may_swap else 1])) for pair in games)
        bye = [(self.points[first], -first) for first, second in pairs if second is None]
        return unfair, bye, sum((self.points[first] - self.points[second]) ** 2 for first, second in games)


@pytest.mark.parametrize("size", range(3, 11))
def test_no_round_could_have_been_paired_better(size):
    for seed in range(60 if size < 9 else 25):
        dice, names = Random(f"{size} {seed}"), [f"p{number}" for number in range(size)]
        swiss = started(names, format="swiss", rounds=most_rounds(size), games_per_pairing=dice.choice([1, 1, 1, 2, 3]))
        results = dice.choice([[(1, 0)], [(0.5, 0.5)], [(1, 0), (0, 1)], [(1, 0), (0, 1), (0.5, 0.5)]])
        unrest = dice.choice([0, 0, 0.1, 0.25])
        while swiss.head.round < swiss.head.rounds:
            absent = [name for name in names if dice.random() < unrest / 2]
            play_round(swiss, lambda *_, dice=dice, results=results: dice.choice(results), absent)
            for entrant in swiss.head.entrants:
                entrant.withdrawn ^= dice.random() < unrest
            past = Past(swiss)
            possible = list(past.all_rounds()) if len(past.field) > 1 else []
            assert swiss.next_round() == bool(possible), seed
            if not possible:
                break
            pairs = [match.slots for match in swiss.current]
            assert set(map(frozenset, pairs)) in [set(map(frozenset, each)) for each in possible], seed
            assert past.faults(pairs, may_swap=False) == min(past.faults(each, True) for each in possible), seed


@pytest.mark.parametrize("size", [8, 16, 33, 64])
def test_seats_alternate_though_the_first_seat_always_wins(size):
    swiss = started([f"p{number}" for number in range(size)], format="swiss", rounds=min(9, size // 2))
    play_out(swiss, lambda *_: (1, 0))
    for seats in Past(swiss).seats.values():
        assert "WWW" not in seats and "BBB" not in seats and abs(seats.count("W") - seats.count("B")) <= 2


def test_in_the_first_round_the_top_half_meets_the_bottom_half_and_the_last_seed_rests():
    assert pairings(started("abcdefg", format="swiss"), 1) == ["ad", "be", "cf", "g"]


def test_a_latecomer_with_no_points_has_the_bye():
    swiss = started("abcd", format="swiss")
    repair(swiss, "admit", "admit", "e")
    play_round(swiss)
    swiss.next_round()
    assert pairings(swiss, 2) == ["ab", "cd", "e"]


@pytest.mark.parametrize("size", [*range(2, 14), 31, 64])
def test_the_longest_swiss_allowed_can_be_paired_and_a_longer_one_is_refused(size):
    dice, most = Random(size), most_rounds(size)
    swiss = started([f"p{number}" for number in range(size)], format="swiss", rounds=most)
    play_out(swiss, lambda *_: dice.choice([(1, 0), (0, 1), (0.5, 0.5)]))
    pairs = [frozenset(match.slots) for match in swiss.matches.values()]
    assert len(set(pairs)) == most * ((size + 1) // 2)
    with pytest.raises(HallError, match="play a league"):
        plan(Spec(game="go", format="swiss", size=size, rounds=most + 1), size)
