from random import Random

import pytest

from gamehall_competitions.points import points_for
from gamehall_competitions.standings import standings
from gamehall_proto.errors import HallError
from tests.competitions.scripted import pairings, play_out, play_round, ranks, repair, started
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

SIXTEEN = "ABCDEFGHIJKLMNOP"


def in_round(cup, round_):
    return {name for match in tables_of(cup, round_) for name in entrants_at(cup, match)}


def in_the_order(order):
    """A result. Those who are not named are last, by the alphabet."""

    def result(*names):
        best_first = sorted(names, key=lambda name: (order.index(name) if name in list(order) else len(order), name))
        return points_for([1 + best_first.index(name) for name in names])

    return result


def all_level(*names):
    return points_for([1] * len(names))


def replay(cup, names, round_, result):
    repair(cup, "replay", "replay", list(names), round_)
    play_round(cup, result)


def games_of(cup):
    return {place: [bout.game for bout in match.bouts] for place, match in cup.matches.items()}


def played_again(cup, games_before):
    return [place for place, games in games_of(cup).items() if games != games_before[place]]


@pytest.mark.parametrize("seats", range(3, 7))
def test_any_field_shrinks_to_a_final_of_the_best_seeds_with_few_house_players(seats):
    for size in range(3, 65):
        cup = started(field(size), format="cup", seats=seats)
        rank_of = play_out(cup)
        assert_tables_are_full_and_seats_rotate(cup)
        assert sorted(rank_of) == field(size)
        [final] = cup.current
        finalists = entrants_at(cup, final)
        assert finalists == field(len(finalists)) and len(finalists) > 1
        assert [rank_of[name] for name in finalists] == list(range(1, len(finalists) + 1))
        for round_ in range(1, cup.head.rounds + 1):
            house = house_by_table(cup, round_)
            assert sum(house) < seats and max(house) - min(house) <= 1
        assert len(cup.matches) == cup.format.pairings(cup.head.spec, cup.head.rounds, size + -size % seats)


def test_the_better_half_go_on_to_different_tables_and_the_rest_rank_by_their_last():
    cup = started(SIXTEEN, format="cup", seats=4)
    assert list(play_out(cup).values()) == [1, 2, 3, 4, 5, 5, 7, 7, *[9] * 4, *[13] * 4]
    assert [pairings(cup, each) for each in (1, 2, 3)] == [["AHLP", "BGKO", "CFJN", "DEIM"], ["ADFG", "BCEH"], ["ABCD"]]
    assert [row.merit for row in standings(cup)] == [3, 2, 2, 2, *[1] * 4, *[0] * 8]


def test_a_house_player_does_not_go_on_though_it_wins():
    cup = started("ABCDEFG", format="cup", seats=4)
    assert next(iter(play_out(cup, in_the_order(["default-1"])))) == "A"
    assert pairings(cup, 2) == ["ABCD"]


def test_one_who_is_last_behind_a_house_player_ranks_with_the_last_of_another_table():
    cup = started("ABCDE", format="cup", seats=3)
    assert play_out(cup, in_the_order(["A", "default-1"])) == {"A": 1, "B": 2, "C": 3, "D": 4, "E": 4}


def test_the_next_best_goes_on_for_one_who_is_withdrawn_and_a_house_player_for_want_of_anybody():
    cup = started("ABCDEFGH", format="cup", seats=4)
    play_round(cup, absent="BCE")
    repair(cup, "withdraw", "withdraw", "A")
    cup.next_round()
    assert pairings(cup, 1) == ["ADFH", "BCEG"] and pairings(cup, 2) == ["DFGdefault-1"]


def test_a_cup_to_which_nobody_comes_ends_without_a_winner():
    cup = started(SIXTEEN, format="cup", seats=4, absent=SIXTEEN)
    play_out(cup, absent=list(SIXTEEN))
    assert {(row.merit, row.no_show) for row in standings(cup)} == {(0, True)}


@pytest.mark.parametrize(
    ("places", "scores", "winner"),
    [
        ([(1, 2, 3), (2, 1, 3), (1, 1, 3)], [(5, 4, 0), (1, 9, 0), (3, 3, 0)], "B"),
        ([(1, 1, 3)] * 3, [(-5, -5, -9), (-1, None, -9), (-3, -3, -9)], "A"),
        ([(1, 2, 3), (1, 2, 3), (3, 1, 2)], [(9, 8, 0), (), (0, 99, 1)], "A"),
        ([(1, 2, 3), (1, 2, 3), (3, 1, 2)], [(9, 8, 0), (9, 8, 0), (0, 99, 1)], "B"),
        ([(1, 2, 3), (1, 2, 3), (3, 1, 2)], [(1, 0, -1), (2, 0, -2), (-3, 0, -1)], "A"),
        ([(1, 2, 3), (1, 2, 3), (3, 1, 2)], [(0.3, 0, -1), (0.6, 0.1, -1), (-0.9, -0.1, -0.5)], "A"),
    ],
)
def test_level_entrants_are_separated_by_scores_if_every_game_has_them_and_then_by_first_places(places, scores, winner):
    for seed in range(6):
        cup = started("ABC", format="cup", seats=3, seed=seed)
        [final] = cup.current
        for index, bout in enumerate(final.bouts):
            bout.entrants, bout.game = cup.line_up(final, index), 1 + index
            bout.scores = tuple(scores[index][each] for each in bout.entrants if scores[index])
            cup.decide(final, index, points_for([places[index][each] for each in bout.entrants]), "")
        assert sorted(ranks(cup).values()) == [1, 2, 3] and ranks(cup)[winner] == 1


@pytest.mark.parametrize(
    ("scores", "text"),
    [((1, 2, 0), "B is above A by mean score."), ((2, 2, 0), "{} is above {} by the coin.")],
)
def test_the_cup_says_what_broke_a_tie(scores, text):
    cup = started("ABC", format="cup", seats=3)
    [final] = cup.current
    for index, bout in enumerate(final.bouts):
        assert not cup.format.broken_ties()
        bout.entrants, bout.game = cup.line_up(final, index), 1 + index
        bout.scores = tuple(scores[each] for each in bout.entrants)
        cup.decide(final, index, points_for([(1, 1, 3)[each] for each in bout.entrants]), "")
    [tie] = cup.format.broken_ties()
    assert (["ABC"[slot] for slot in tie.order], tie.text) == (list(ranks(cup)), text.format(*ranks(cup)))


def test_a_cup_for_two_says_how_the_coin_fell():
    for seed in range(6):
        rank_of = play_out(cup := started("AB", format="cup", seed=seed), all_level)
        assert [["AB"[slot] for slot in tie.order] for tie in cup.format.broken_ties()] == [list(rank_of)]


def test_a_repair_lists_only_the_game_that_it_changes_and_by_places():
    play_round(cup := started("ABC", format="cup", seats=3))
    repair(cup, "result", "set_result", list("ABC"), (0.5, 2, 0.5), 1, 2)
    [change] = cup.interventions[-1].changes
    game = cup.current[0].bouts[1].game
    assert change.what == "round 1, table 1, leg 2"
    assert (change.before, change.after) == (f"1. A, 2. B, 3. C (game {game})", f"1. B, 2. A, 2. C (game {game})")


def test_the_coin_picks_a_winner_from_those_who_are_still_level_and_the_others_share_a_rank():
    results = [play_out(started("ABC", format="cup", seats=3, seed=seed), all_level) for seed in [*range(12), 0]]
    assert {next(iter(each)) for each in results} == set("ABC")
    assert all(list(each.values()) == [1, 2, 2] for each in results) and results[0] == results[-1]


def test_a_replay_that_sends_on_the_same_entrants_in_another_order_changes_nothing_else():
    cup = started(SIXTEEN, format="cup", seats=4)
    play_out(cup)
    before = games_of(cup)
    replay(cup, "AH", 1, in_the_order("HA"))
    assert played_again(cup, before) == [(1, 1)]


def test_a_replay_that_sends_on_another_entrant_changes_only_the_tables_that_it_reaches():
    cup = started(SIXTEEN, format="cup", seats=4)
    play_out(cup)
    before = games_of(cup)
    replay(cup, "AH", 1, in_the_order("PA"))
    assert pairings(cup, 2) == ["ADFG", "BCEP"] and pairings(cup, 3) == ["ABDP"]
    assert played_again(cup, before) == [(1, 1), (2, 2), (3, 1)]
    assert ranks(cup)["P"] == 1


def test_while_a_table_is_played_again_the_tables_after_it_rank_nobody():
    cup = started("ABCDEFGH", format="cup", seats=4)
    play_out(cup)
    repair(cup, "replay", "replay", ["A", "D"], 1)
    assert {row.name: row.merit for row in standings(cup) if row.merit} == {"B": 1, "C": 1}
    assert [entrant.name for entrant in cup.still_playing()] == list("ABCDFH")


def test_one_who_went_on_stays_so_after_a_withdrawal():
    cup = started("ABCDEFGH", format="cup", seats=4)
    before = play_out(cup)
    repair(cup, "withdraw", "withdraw", "A")
    repair(cup, "result", "set_result", list("ADFH"), (3, 2, 1, 0), 1, 1)
    assert pairings(cup, 2) == ["ABCD"] and ranks(cup) == before


def test_a_latecomer_takes_a_house_players_place_in_the_first_round_only():
    cup = started("BCDEFG", format="cup", seats=4)
    play_round(cup)
    repair(cup, "admit", "admit", "A")
    assert play_out(cup)["A"] == 1
    cup.head.status = "running"
    with pytest.raises(HallError, match="first round is over"):
        repair(cup, "admit", "admit", "late")
    with pytest.raises(HallError, match="this cup has none"):
        repair(started("ABCD", format="cup", seats=4), "admit", "admit", "late")


def assert_the_best_of_each_table_went_on(cup, ever_withdrawn):
    for match in cup.matches.values():
        if match.round == cup.head.round:
            continue
        points = {cup.head.holder_of(slot).name: its for slot, its in zip(match.slots, match.points(), strict=True)}
        missed_all = set.intersection(*({cup.head.entrants[each].name for each in b.missing} for b in match.bouts))
        came = set(entrants_at(cup, match)) - missed_all
        went_on = set(points) & in_round(cup, match.round + 1)
        beaten = came - went_on - ever_withdrawn
        assert went_on <= came and len(went_on) <= len(match.slots) // 2
        assert not beaten or len(went_on) == len(match.slots) // 2
        assert all(points[winner] >= points[loser] for winner in went_on for loser in beaten)
        assert in_round(cup, match.round + 1) <= in_round(cup, match.round)


@pytest.mark.parametrize("seed", range(32))
def test_the_bracket_follows_the_results_through_repairs_withdrawals_and_restarts(seed):
    dice, pages, ever_withdrawn = Random(seed), {}, set()
    cup = started(field(dice.randint(3, 64 if seed < 8 else 24)), format="cup", seats=3 + seed % 4)
    for step in range(cup.head.rounds + 4):
        for _ in range(4):
            disturb(cup, dice)
            ever_withdrawn |= {entrant.name for entrant in cup.head.entrants if entrant.withdrawn}
        before, cup = standings(cup), restarted(cup, pages)
        assert standings(cup) == before
        play_round(cup, by_luck(dice), absent=[name for name in field(64) if dice.random() < 0.15])
        assert_tables_are_full_and_seats_rotate(cup)
        assert_the_best_of_each_table_went_on(cup, ever_withdrawn)
        assert step + 1 >= cup.head.rounds or cup.next_round()
    for row in standings(cup):
        reached = sum(row.name in in_round(cup, round_) for round_ in range(2, cup.head.rounds + 1))
        assert row.no_show or row.merit == reached + (row.merit == cup.head.rounds)
