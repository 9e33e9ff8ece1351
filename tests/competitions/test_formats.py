"""Whole tournaments with no hall, with random results and random cheaters."""

from collections import Counter
from random import Random

import pytest

from gamehall_competitions.standings import standings
from gamehall_competitions.tournament import Tournament
from gamehall_proto.tournament import Head, Spec

SIZES = [*range(2, 19), 31, 32, 33, 60, 64]
both_rules = pytest.mark.parametrize("rules", ["usual", "strict"])


def played(size, format_, rules, **spec):
    random = Random(f"{size} {format_} {rules}")
    spec.setdefault("games_per_pairing", random.choice([1, 2, 3]) if size <= 16 else 1)
    tournament = Tournament(
        Head(id=1, seed=size, spec=Spec(game="go", format=format_, rules=rules, size=size, **spec)), []
    )
    for number in range(size):
        tournament.enter(f"p{number}")
        tournament.head.entrants[-1].seen = True
    tournament.start()
    while not tournament.head.is_over:
        while due := tournament.due():
            for match, index in due:
                seated = match.bouts[index].entrants = tournament.line_up(match, index)
                assert not any(tournament.head.entrants[each].cheated for each in seated)
                points = random.choice([(1, 0), (0, 1), (0.5, 0.5)])
                match.bouts[index].game = 1
                tournament.decide(match, index, points, "")
                if random.random() < 1 / size:  # The winner can cheat too, once the game is decided.
                    tournament.disqualify(random.choice(seated), "an illegal move")
        tournament.next_round() if tournament.head.round < tournament.head.rounds else tournament.finish()
    return tournament


def bouts_of(tournament):
    return [bout for match in tournament.matches.values() for bout in match.bouts]


def seat_gaps(tournament):
    gaps = Counter()
    for bout in bouts_of(tournament):
        first, second = (tournament.head.entrants[each].slot for each in bout.entrants)
        gaps[first] += 1
        gaps[second] -= 1
    return [abs(gap) for gap in gaps.values()]


def check_ranks(rows, merit):
    """Ranks run 1, 2, 3, 3, 5 by merit, and cheaters share the last."""
    honest = [row for row in rows if not row.cheated]
    assert rows[: len(honest)] == honest
    for row in rows:
        assert row.rank == 1 + sum(bool(row.cheated) or merit(other) > merit(row) for other in honest)


def check_table(tournament):
    rows, entrants = standings(tournament), tournament.head.entrants
    pairs = [frozenset(match.slots) for match in tournament.matches.values()]
    assert len(pairs) == len(set(pairs)), "a pair met twice, or someone had two byes"
    for number in range(1, tournament.head.rounds + 1):
        slots = [slot for match in tournament.matches.values() if match.round == number for slot in match.slots]
        assert sorted(slot for slot in slots if slot is not None) == list(range(tournament.slots))
    at_stake = sum(not all(entrants[each].cheated for each in bout.entrants) for bout in bouts_of(tournament))
    if tournament.head.spec.format == "swiss":
        at_stake += sum(None in pair for pair in pairs) * tournament.head.spec.games_per_pairing
    assert sum(row.points for row in rows) == at_stake
    assert not any(row.points for row in rows if row.cheated)
    if tournament.head.spec.rules == "strict":
        assert not any(row.draws or row.tie_breaks for row in rows)
    else:
        assert len(rows) == tournament.head.spec.size and not any(row.cheated for row in rows)
    check_ranks(rows, lambda row: (row.points, *row.tie_breaks.values()))


@both_rules
def test_in_a_league_every_pair_meets_once_with_balanced_seats(rules):
    for size in SIZES:
        league = played(size, "league", rules)
        check_table(league)
        slots = league.slots
        assert len(bouts_of(league)) == slots * (slots - 1) // 2 * league.head.spec.games_per_pairing
        assert max(seat_gaps(league)) <= 1


@both_rules
def test_a_swiss_repeats_no_pair_and_keeps_seats_near_balance(rules):
    for size in SIZES:
        swiss = played(size, "swiss", rules)
        check_table(swiss)
        assert max(seat_gaps(swiss)) <= 2


@both_rules
def test_in_a_cup_those_out_in_the_same_round_share_a_rank(rules):
    for size in SIZES:
        cup = played(size, "cup", rules)
        ties = [match for match in cup.matches.values() if match.bouts]
        assert len(ties) == cup.slots - 1
        out_in = {}
        for match in ties:
            assert not out_in.keys() & set(match.slots)
            winner = match.slots.index(cup.format.winner_of(match))
            assert match.points()[winner] >= match.points()[1 - winner]
            out_in[match.slots[1 - winner]] = match.round
        reached = [out_in.get(entrant.slot, 99) for entrant in cup.head.entrants]
        rows = standings(cup)
        check_ranks(rows, lambda row, reached=reached: reached[row.entrant])
        assert [row.rank for row in rows].count(1) == 1
