"""One who never played does not advance, or outrank one who did."""

from random import Random

import pytest

from gamehall_competitions.formats import FORMATS
from gamehall_competitions.rules import RULES
from gamehall_competitions.standings import standings
from tests.competitions.scripted import pairings, play_out, play_round, ranks, repair, started


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize("format_", FORMATS)
def test_those_who_never_came_share_the_last_rank_with_no_points(format_, rules):
    for seed in range(80):
        dice = Random(seed)
        names = [f"p{number}" for number in range(dice.randint(2, 11))]
        absent = dice.sample(names, dice.randint(1, len(names)))
        tournament = started(names, absent, seed, format=format_, rules=rules, games_per_pairing=dice.randint(1, 2))
        play_out(tournament, lambda *_, dice=dice: dice.choice([(1, 0), (0, 1), (0.5, 0.5)]), absent)
        rows = standings(tournament)
        last = len(rows) - len(absent) + 1
        assert {row.name for row in rows if row.no_show} == {row.name for row in rows if row.rank == last} == {*absent}
        assert not any(row.points or row.wins or row.played for row in rows if row.no_show)


@pytest.mark.parametrize("rules", RULES)
def test_a_cup_tie_that_neither_came_to_gives_the_next_opponent_a_bye(rules):
    cup = started("abcd", absent="ad", format="cup", rules=rules)
    assert play_out(cup, absent="ad") == {"b": 1, "c": 2, "a": 3, "d": 3}
    assert pairings(cup, 2) == ["b"]
    assert len(cup.matches[1, 1].bouts) == 1


def test_a_cup_tie_that_nobody_reached_is_empty_until_a_repair_fills_it():
    cup = started("abcdefgh", absent="adeh", format="cup")
    assert play_out(cup, absent="adeh") == {"b": 1, "c": 2, "f": 3, "g": 3, "a": 5, "d": 5, "e": 5, "h": 5}
    assert (pairings(cup, 2), pairings(cup, 3)) == (["", "bc"], ["b"])
    repair(cup, "replay", "replay", ["d", "e"])
    play_round(cup)
    assert (pairings(cup, 2), pairings(cup, 3)) == (["d", "bc"], ["bd"])
    repair(cup, "replay", "replay", ["a", "h"])
    play_round(cup)
    assert (pairings(cup, 2), pairings(cup, 3)) == (["ad", "bc"], ["ab"])
    assert ranks(cup) == {"a": 1, "b": 2, "c": 3, "d": 3, "e": 5, "f": 5, "g": 5, "h": 5}


def test_a_cup_tie_that_is_ruled_void_takes_its_winner_out_of_the_later_rounds():
    cup = started("abcd", format="cup")
    play_out(cup)
    final = cup.matches[2, 1].bouts[0].game
    repair(cup, "result", "set_result", ["a", "d"], [0, 0])
    assert (pairings(cup, 2), cup.interventions[-1].set_aside, cup.head.status) == (["b"], [final], "finished")
    assert ranks(cup) == {"b": 1, "a": 2, "c": 2, "d": 2}


def test_one_who_had_a_walkover_and_then_left_is_below_one_who_played():
    cup = started("abcd", absent="d", format="cup")
    play_round(cup, absent="d")
    assert play_out(cup, absent="ad") == {"b": 1, "c": 2, "a": 3, "d": 3}


def test_one_whose_opponents_never_came_wins():
    assert play_out(started("abc", absent="ab"), absent="ab") == {"c": 1, "a": 2, "b": 2}


def test_a_no_show_does_not_outrank_a_cheater_who_played():
    league = started("abcd", absent="d", rules="strict")
    play_out(league, absent="d")
    league.disqualify(league.named("c"), "an illegal move")
    assert ranks(league) == {"a": 1, "b": 2, "c": 3, "d": 3}


def test_a_result_that_the_organiser_sets_counts_as_played():
    league = started("abc", absent="bc")
    play_out(league, absent="bc")
    repair(league, "result", "set_result", ["b", "c"], [0, 1])
    assert [(row.name, row.rank, row.played) for row in standings(league)] == [("a", 1, 0), ("c", 2, 1), ("b", 3, 1)]


def test_a_stored_cup_in_which_a_coin_sent_on_a_no_show_keeps_its_bracket_and_its_winner():
    cup = started("abcdefgh", absent="ah", format="cup")
    play_round(cup, absent="ah")
    cup.matches[1, 1].bouts[0].points = (1, 0)
    cup.next_round()
    cup.matches[1, 1].bouts[0].points = (0, 0)
    assert play_out(cup, absent="ah") == {"b": 1, "d": 2, "c": 3, "e": 4, "f": 4, "g": 4, "a": 7, "h": 7}
    assert pairings(cup, 2) == ["ad", "bc"]


def test_a_cup_says_how_many_rounds_each_survived_and_a_no_shows_bye_is_not_one():
    cup = started("abcde", absent="a", format="cup")
    play_out(cup, absent="a")
    assert {row.name: row.merit for row in standings(cup)} == {"b": 3, "d": 2, "c": 1, "e": 0, "a": 0}
