from collections import Counter
from itertools import combinations
from random import Random

import pytest

from gamehall_competitions.spec import plan
from gamehall_competitions.standings import standings
from gamehall_proto.errors import HallError
from gamehall_proto.tournament import Spec
from tests.competitions.scripted import pairings, play_out, play_round, repair, started
from tests.competitions.tables.unrest import (
    assert_tables_are_full_and_seats_rotate,
    by_luck,
    disturb,
    entrants_at,
    field,
    house_by_table,
    restarted,
    tables_of,
)


def meetings(swiss):
    return Counter(pair for match in swiss.matches.values() for pair in combinations(entrants_at(swiss, match), 2))


def repeats(swiss):
    pairs = [frozenset(pair) for pair in meetings(swiss).elements()]
    return len(pairs) - len(set(pairs))


def assert_the_round_seats_all_with_few_house_players(swiss):
    names = [each.name for each in swiss.head.entrants if not (each.house or each.withdrawn)]
    assert sorted(name for match in swiss.current for name in entrants_at(swiss, match)) == sorted(names)
    house = house_by_table(swiss, swiss.head.round)
    assert sum(house) < swiss.head.spec.seats and max(house) - min(house) <= 1


@pytest.mark.parametrize("seats", range(3, 7))
def test_in_any_field_all_play_equally_often_in_each_seat_and_the_strongest_is_first(seats):
    for size in range(3, 65):
        # More rounds, which cost more to pair, have the tests below.
        swiss = started(Random(size).sample(field(size), size), format="swiss", seats=seats, rounds=2)
        play_out(swiss)
        assert_tables_are_full_and_seats_rotate(swiss)
        assert_the_round_seats_all_with_few_house_players(swiss)
        rows = standings(swiss)
        assert sorted(row.name for row in rows) == field(size)
        assert {row.played for row in rows} == {2 * seats}
        assert next(row.points for row in rows if row.name == "a000") == rows[0].points
        assert not repeats(swiss) or size < seats**2, size


@pytest.mark.parametrize(("size", "seats"), [(9, 3), (22, 3), (30, 4), (64, 4), (63, 5), (96, 6)])
def test_the_default_rounds_find_the_strongest_and_nobody_meets_twice(size, seats):
    swiss = started(Random(size).sample(field(size), size), format="swiss", seats=seats)
    assert [name for name, rank in play_out(swiss).items() if rank == 1] == ["a000"]
    assert not repeats(swiss)


@pytest.mark.parametrize("size", [45, 49])
def test_those_who_have_won_every_game_meet_in_the_end_though_repeats_are_hard_to_avoid(size):
    swiss = started(Random(size).sample(field(size), size), format="swiss", seats=6)
    play_out(swiss)
    first, second, *_ = standings(swiss)
    assert first.name == "a000" and first.points > second.points


def all_rounds(slots, seats):
    if not slots:
        yield []
    for others in combinations(slots[1:], seats - 1):
        for rest in all_rounds([slot for slot in slots[1:] if slot not in others], seats):
            yield [(slots[0], *others), *rest]


class Past:
    """What the rounds so far mean for the next, worked out from the games alone."""

    def __init__(self, swiss):
        self.points = {row.entrant: row.points for row in standings(swiss)}
        self.met, self.met_house = Counter(), Counter()
        for match in swiss.matches.values():
            self.met.update(combinations(sorted(match.slots), 2))
            self.met_house.update(dict.fromkeys(match.slots, self.house_at(match.slots)))

    def house_at(self, table):
        return sum(slot not in self.points for slot in table)

    def faults(self, tables):
        """House players together, repeats, house players met again, and how far apart in points."""
        pairs, last = [pair for table in tables for pair in combinations(sorted(table), 2)], min(self.points.values())
        return (
            sum(self.house_at(pair) == 2 for pair in pairs),
            sum(self.met[pair] for pair in pairs if not self.house_at(pair)),
            sum(self.met_house[pair[0]] for pair in pairs if self.house_at(pair) == 1),
            sum((self.points.get(one, last) - self.points.get(other, last)) ** 2 for one, other in pairs),
        )


@pytest.mark.parametrize(("size", "seats"), [(4, 3), (6, 3), (7, 3), (9, 3), (5, 4), (8, 4), (8, 5), (10, 6)])
def test_no_round_of_a_small_field_could_have_been_paired_better(size, seats):
    swiss, luck = started(field(size), format="swiss", seats=seats, rounds=6), by_luck(Random(size))
    while swiss.head.round < swiss.head.rounds:
        play_round(swiss, luck)
        past = Past(swiss)
        swiss.next_round()
        best = min(map(past.faults, all_rounds(range(swiss.slots), seats)))
        assert past.faults([match.slots for match in swiss.current]) == best


def test_the_top_seeds_start_apart_and_then_the_winners_meet():
    swiss = started("ABCDEFGHI", format="swiss", seats=3)
    play_round(swiss)
    swiss.next_round()
    assert pairings(swiss, 1) == ["ADG", "BEH", "CFI"]
    assert pairings(swiss, 2) == ["ABC", "DEF", "GHI"]


def test_house_players_sit_low_and_with_those_who_have_not_met_them():
    swiss = started(field(62), format="swiss", seats=4, rounds=4)
    play_out(swiss)
    with_house = [match for match in swiss.matches.values() if len(entrants_at(swiss, match)) < 4]
    assert len({name for match in with_house for name in entrants_at(swiss, match)}) == 4 * 2 * 3
    assert all(match.board > len(tables_of(swiss, 1)) / 2 for match in with_house)


def test_house_players_come_and_go_as_the_field_changes():
    swiss, house = started(field(8), format="swiss", seats=4, rounds=4), []
    for action, name in ("admit", "late"), ("withdraw", "a000"), ("withdraw", "a001"):
        repair(swiss, action, action, name)
        play_round(swiss)
        swiss.next_round()
        house.append(sum(house_by_table(swiss, swiss.head.round)))
    assert house == [3, 0, 1]
    assert sum(bool(entrant.house) for entrant in swiss.head.entrants) == 3
    with pytest.raises(HallError, match="the last round is already paired"):
        repair(swiss, "admit", "admit", "later")


def test_it_cannot_be_paired_with_one_entrant_left():
    swiss = started("AB", format="swiss", seats=3, rounds=2)
    play_round(swiss)
    repair(swiss, "withdraw", "withdraw", "A")
    assert not swiss.next_round()


@pytest.mark.parametrize("seed", range(24))
def test_repairs_and_withdrawals_keep_every_round_whole_and_a_restart_changes_no_pairing(seed):
    dice, pages = Random(seed), {}
    swiss = started(field(dice.randint(3, 40)), format="swiss", seats=3 + seed % 4, rounds=4)
    while swiss.head.round < swiss.head.rounds:
        for _ in range(3):
            disturb(swiss, dice)
            play_round(swiss, by_luck(dice))
        before, swiss = swiss, restarted(swiss, pages)
        assert swiss.next_round() == before.next_round()
        assert swiss.current == before.current
        assert_the_round_seats_all_with_few_house_players(swiss)
    play_round(swiss, by_luck(dice))
    assert_tables_are_full_and_seats_rotate(swiss)


@pytest.mark.parametrize(("size", "seats", "rounds"), [(2, 3, 1), (6, 6, 1), (12, 6, 3), (16, 4, 4), (256, 4, 8)])
def test_the_default_rounds_grow_with_the_field(size, seats, rounds):
    assert plan(Spec(game="go", format="swiss", size=size, seats=seats), size)[1] == rounds


def test_more_than_twenty_rounds_are_refused():
    assert started("ABC", format="swiss", seats=3, rounds=20).head.rounds == 20
    with pytest.raises(HallError, match="at most 20 rounds"):
        started("ABC", format="swiss", seats=3, rounds=21)
