from collections import Counter
from functools import cache
from itertools import combinations
from math import ceil

import numpy as np
import pytest

from gamehall_competitions.formats.tables.schedule import MAX_TAILORED_FIELD, schedule_for, stored
from gamehall_competitions.spec import plan, read_spec
from gamehall_competitions.tournament import Tournament
from gamehall_proto.errors import HallError
from gamehall_proto.tournament import MAX_ENTRANTS, Head, Match
from tests.competitions.scripted import play_out, play_round, repair, started

every_number_of_seats = pytest.mark.parametrize("seats", range(3, 7))
TAILORED = range(2, MAX_TAILORED_FIELD + 1)
LARGE = range(MAX_TAILORED_FIELD + 1, MAX_ENTRANTS + 1)


def rounds_of(seats, entrants):
    schedule = schedule_for(seats, entrants)
    return np.array([schedule.tables(round_) for round_ in range(1, schedule.rounds + 1)])


@cache
def meetings(seats, entrants):
    """Of each two slots. It checks that every slot plays once in every round."""
    slots = entrants + -entrants % seats
    if MAX_TAILORED_FIELD < entrants < slots:
        assert schedule_for(seats, entrants) is schedule_for(seats, slots)
        return meetings(seats, slots)
    rounds = rounds_of(seats, entrants)
    assert rounds.shape[1:] == (slots // seats, seats)
    assert (np.sort(rounds.reshape(len(rounds), slots)) == range(slots)).all()
    pairs = rounds[..., :, None] * slots + rounds[..., None, :]
    return np.bincount(pairs.ravel(), minlength=slots**2).reshape(slots, slots).astype(np.int16)


def among(met, entrants):
    return met[np.tril_indices(min(entrants, len(met)), -1)]


def with_house_players(met, entrants):
    return met[:entrants, entrants:].sum(axis=1)


def league(entrants, seats):
    return started([f"p{number:02}" for number in range(entrants)], seats=seats)


def tables_of(tournament):
    return {place: match.slots for place, match in tournament.matches.items()}


@every_number_of_seats
def test_all_entrants_meet_and_so_would_the_first_latecomer(seats):
    for entrants in (*TAILORED, *LARGE):
        assert among(meetings(seats, entrants), entrants + 1).min() >= 1, entrants


@every_number_of_seats
def test_no_pair_meets_twice_more_than_another_in_a_field_of_up_to_64(seats):
    for entrants in TAILORED:
        assert np.ptp(among(meetings(seats, entrants), entrants)) <= 1, entrants


@every_number_of_seats
def test_nobody_meets_house_players_twice_more_than_another_in_a_field_of_up_to_64(seats):
    for entrants in TAILORED:
        assert np.ptp(with_house_players(meetings(seats, entrants), entrants)) <= 1, entrants


@pytest.mark.parametrize(("seats", "spread", "house_spread"), [(3, 1, 2), (4, 1, 3), (5, 2, 5), (6, 2, 6)])
def test_a_larger_field_is_nearly_as_even(seats, spread, house_spread):
    for entrants in LARGE:
        met = meetings(seats, entrants)
        assert np.ptp(among(met, len(met))) <= spread, entrants
        assert np.ptp(with_house_players(met, entrants)) <= house_spread, entrants


@pytest.mark.parametrize(
    ("entrants", "seats", "rounds", "times"),
    [(9, 3, 4, 1), (15, 3, 7, 1), (8, 4, 7, 3), (9, 4, 4, 1), (16, 4, 5, 1), (25, 5, 6, 1), (12, 6, 11, 5)],
)
def test_all_pairs_meet_equally_often_where_a_small_design_allows_it(entrants, seats, rounds, times):
    assert schedule_for(seats, entrants).rounds == rounds
    assert set(among(meetings(seats, entrants), entrants)) == {times}


@every_number_of_seats
def test_most_leagues_are_short_and_none_has_many_more_rounds_than_slots(seats):
    times_the_fewest = []
    for entrants in (*TAILORED, *LARGE):
        slots, rounds = len(meetings(seats, entrants)), schedule_for(seats, entrants).rounds
        assert rounds <= slots + 8, entrants
        times_the_fewest.append(rounds / ceil((slots - 1) / (seats - 1)))
    assert np.quantile(times_the_fewest, 0.8) <= 2


@pytest.mark.parametrize(("entrants", "seats"), [(20, 4), (32, 4), (40, 5), (60, 6)])
def test_nobody_sits_right_after_the_same_entrant_when_they_meet_again(entrants, seats):
    tables = rounds_of(seats, entrants).reshape(-1, seats).tolist()
    follows = Counter((table[seat - 1], table[seat]) for table in tables for seat in range(seats))
    assert (among(meetings(seats, entrants), entrants).max(), max(follows.values())) == (2, 1)


@every_number_of_seats
def test_every_field_is_within_the_limit_of_games(seats):
    spec = read_spec({"game": "go", "size": 2, "seats": seats}, lambda _: range(2, 7))
    for entrants in (*TAILORED, *LARGE):
        assert plan(spec, entrants) == (len(meetings(seats, entrants)), schedule_for(seats, entrants).rounds)


@every_number_of_seats
def test_every_stored_schedule_is_used(seats):
    used = {id(schedule_for(seats, entrants)) for entrants in (*TAILORED, *LARGE)}
    assert used.issuperset(map(id, stored(seats).values()))


@pytest.mark.parametrize(("entrants", "seats"), [(2, 3), (7, 3), (9, 4), (14, 4), (18, 5), (8, 6)])
def test_a_played_league_gives_everybody_each_seat_equally_often_and_even_opposition(entrants, seats):
    tournament = league(entrants, seats)

    ranks = play_out(tournament)

    games = [bout.entrants for match in tournament.matches.values() for bout in match.bouts]
    seatings = Counter((each, seat) for game in games for seat, each in enumerate(game) if each < entrants)
    assert list(seatings.values()) == [tournament.head.rounds] * entrants * seats
    met = Counter(pair for game in games for pair in combinations(sorted(game), 2))
    counts = [met[pair] for pair in combinations(range(entrants), 2)]
    assert seats <= min(counts) <= max(counts) <= min(counts) + seats
    assert len(ranks) == entrants


@pytest.mark.parametrize(("entrants", "seats"), [(9, 3), (9, 4), (8, 4), (16, 4), (25, 5)])
def test_an_exactly_even_league_ranks_by_strength_alone(entrants, seats):
    assert play_out(league(entrants, seats)) == {f"p{number:02}": number + 1 for number in range(entrants)}


@pytest.mark.parametrize(("entrants", "seats"), [(7, 3), (9, 4), (13, 5)])
def test_latecomers_and_restarts_change_no_table(entrants, seats):
    undisturbed, tournament = league(entrants, seats), league(entrants, seats)
    play_out(undisturbed)

    for number in range(-entrants % seats):
        play_round(tournament)
        repair(tournament, "admit", "admit", f"late{number}")
        head = Head.model_validate_json(tournament.head.model_dump_json())
        tournament = Tournament(head, [Match(**match.model_dump()) for match in tournament.matches.values()])
        play_round(tournament)
        tournament.next_round()
    with pytest.raises(HallError, match="this league has none"):
        repair(tournament, "admit", "admit", "last")
    play_out(tournament)

    assert tables_of(tournament) == tables_of(undisturbed)
    games = Counter(each for match in tournament.matches.values() for bout in match.bouts for each in bout.entrants)
    assert list(games.values()) == [tournament.head.rounds * seats] * tournament.slots


def test_latecomer_is_admitted_although_a_league_that_had_begun_with_it_would_be_too_large():
    names = [f"p{number}" for number in range(57)]
    tournament = started(names, seats=5, games_per_pairing=100)
    with pytest.raises(HallError, match="a tournament has at most"):
        plan(tournament.head.spec, 58)
    repair(tournament, "admit", "admit", "late")
    assert tournament.named("late") is not None


def test_a_league_takes_no_number_of_rounds():
    with pytest.raises(HallError, match="its field decides that"):
        started("abcdef", seats=3, rounds=5)
