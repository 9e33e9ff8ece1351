import pytest

from gamehall_competitions.earlier_standings import standings_after
from gamehall_competitions.standings import standings
from gamehall_proto.errors import HallError
from tests.competitions.scripted import play_out, play_round, repair, started


def rows_after(tournament, round_):
    return {row.name: row for row in standings_after(tournament, round_)}


@pytest.mark.parametrize(
    "spec",
    [
        {"format": "league"},
        {"format": "swiss"},
        {"format": "gauntlet"},
        {"format": "cup"},
        {"format": "swiss", "seats": 3},
        {"format": "cup", "seats": 4},
    ],
    ids=str,
)
def test_they_are_what_the_table_said_at_the_time(spec):
    tournament = started("KCAJEGBIDHF", **spec)
    at_the_time = []
    while True:
        play_round(tournament)
        at_the_time.append(standings(tournament))
        if tournament.head.round == tournament.head.rounds or not tournament.next_round():
            break
    tournament.finish()
    assert len(at_the_time) > 2
    assert [standings_after(tournament, 1 + each) for each in range(len(at_the_time))] == at_the_time
    assert {(row.rank, row.points, row.no_show) for row in standings_after(tournament, 0)} == {(1, 0, False)}


def test_a_cheater_and_its_replacement_do_not_show_before_its_last_round():
    tournament = started("ABCD", rules="strict")
    play_round(tournament)
    tournament.next_round()
    play_round(tournament)
    tournament.disqualify(0, "moved twice")
    play_out(tournament)
    first, second = rows_after(tournament, 1), rows_after(tournament, 2)
    assert (sorted(first), first["A"].cheated, first["A"].points) == (list("ABCD"), "", 1)
    assert (sorted(second), second["A"].cheated, second["A"].points) == (list("ABCD"), "moved twice", 0)
    assert "default-1" in rows_after(tournament, 3)


@pytest.mark.parametrize(
    ("format_", "change"),
    [
        ("swiss", ("admit", "Z")),
        ("swiss", ("withdraw", "G")),
        ("league", ("withdraw", "A")),
        ("gauntlet", ("withdraw", "F")),
    ],
    ids=str,
)
def test_a_latecomer_or_a_withdrawal_does_not_show_in_earlier_rounds(format_, change):
    """In round 1, G has the Swiss's bye, A has the league's, and C is absent."""
    tournament = started("ABCDEFG", format=format_)
    play_round(tournament, absent="C")
    at_the_time = standings(tournament)
    tournament.next_round()
    repair(tournament, change[0], *change)
    play_out(tournament)
    assert standings_after(tournament, 1) == at_the_time
    assert standings_after(tournament, tournament.head.round) == standings(tournament)


def test_nor_does_a_latecomer_for_whom_house_players_fill_a_new_table():
    swiss = started("ABCDEF", format="swiss", seats=3, rounds=3)
    play_round(swiss)
    at_the_time = standings(swiss)
    swiss.next_round()
    repair(swiss, "admit", "admit", "Z")
    play_out(swiss)
    assert standings_after(swiss, 1) == at_the_time
    assert "Z" in rows_after(swiss, 2)


def test_one_who_is_withdrawn_after_going_on_from_a_table_still_went_on():
    cup = started("ABCDEFGH", format="cup", seats=4)
    play_round(cup)
    at_the_time = standings(cup)
    cup.next_round()
    repair(cup, "withdraw", "withdraw", "A")
    play_out(cup)
    assert standings_after(cup, 1) == at_the_time
    assert rows_after(cup, 2)["A"].withdrawn


@pytest.mark.parametrize("round_", [2, 3])
def test_a_round_that_is_not_decided_has_none(round_):
    tournament = started("ABCD")
    play_round(tournament)
    tournament.next_round()
    with pytest.raises(HallError, match=f"round {round_} is not decided"):
        standings_after(tournament, round_)
